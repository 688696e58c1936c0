#include "core/ir/parse/statements.h"

#include <optional>

#include "core/ir/parse/forms/forms.h"
#include "core/types/scalar_type.h"

namespace oplens::ir {
namespace {

/// After these, the same op must go on.
bool needsMore(Tok kind) {
  using enum Tok;
  return llvm::is_contained({Comma, Colon, Arrow, Equal, Less, LParen, LSquare}, kind);
}

/// With the lookahead on a value: moves it past `%a, %b:2 =`, if that is what stands there.
bool skipResults(Lookahead& ahead, unsigned mostResults) {
  for (unsigned count = 0; count < mostResults; ++count) {
    Tok next = ahead.next();
    if (next == Tok::Colon && ahead.next() == Tok::Integer) next = ahead.next();
    if (next != Tok::Comma) return next == Tok::Equal;
    if (ahead.next() != Tok::ValueId) return false;
  }
  return false;
}

/// What follows a key in a dictionary, or in some dialect's list of settings.
bool followsKey(Tok kind) {
  using enum Tok;
  return llvm::is_contained({Equal, Comma, Colon, RBrace, RParen, RSquare, Greater}, kind);
}

/// Whether the token is laid out as a part of the op being read: in its line, or indented under it.
bool looksLikeContinuation(const Cursor& in) {
  if (!in.token().startsLine) return true;
  const std::optional<size_t> own = columnOf(in.text(), in.op->range.begin);
  return own && columnOf(in.text(), in.here()) > own;
}

/// With the cursor on a `{` and the lookahead on its `}`: false where only a dictionary can stand,
/// as in `attributes {my.yield}` and `(f32 {my.return})`.
bool mayBeWholeRegion(const Cursor& in, Lookahead ahead) {
  using enum Tok;
  const Tok before = in.previous().kind;
  if (before == Equal || in.previous().range.in(in.text()) == "attributes") return false;
  const Tok after = ahead.next();
  const bool endsItem = after == RParen || after == Comma;
  return !endsItem || before == LParen || before == Comma || ahead.next() == LBrace;
}

bool needsResult(const OpDefinition& op) {
  return !op.results().empty() && op.results().front().arity == Arity::One;
}

}  // namespace

bool leadsToRegion(StringRef word) {
  return word == "else" || word == "do" || word == "case" || word == "default";
}

bool startsMainClause(StringRef word, Tok next) {
  if (leadsToTypedOperands(word) || word == "iter_args" || word == "shared_outs") {
    return next == Tok::LParen;
  }
  return word == "attributes" || word == "attrs" || (word == "indexing_maps" && next == Tok::Equal);
}

bool leadsToTypedOperands(StringRef word) { return word == "ins" || word == "outs"; }

bool leadsToTarget(StringRef word) { return word == "to" || word == "into"; }

bool isCommonLabel(StringRef word) {
  return word == "offset" || word == "sizes" || word == "strides";
}

bool looksLikeFunction(const Op& op) {
  if (op.has(Trait::FunctionLike)) return true;
  return op.name == "func" || op.name.ends_with(".func") || op.name.ends_with(".named_sequence");
}

bool mayBeShortOpName(StringRef word, Tok next) {
  using enum Tok;
  static constexpr StringRef kCommonKeywords[] = {
      "attributes", "to", "into", "in", "step", "true", "false", "private", "public", "nested"};
  return !llvm::is_contained({LParen, LSquare, Less, Comma, Equal}, next) && !leadsToRegion(word) &&
         !llvm::is_contained(kCommonKeywords, word) && !ScalarType::parse(word);
}

/// With the cursor on a word with no dot: whether it names an op of the dialect that the op around
/// it implies, as `erase` does in `pdl.rewrite`.
bool Statements::atNameOfImpliedDialect(Tok next) const {
  const Op* parent = in_.enclosingOp;
  if (!in_.token().startsLine || in_.op == nullptr || parent == nullptr || in_.op == parent ||
      parent->kind != OpKind::None || !mayBeShortOpName(in_.spelling(), next)) {
    return false;
  }
  if (const OpDefinition* around = parent->definition) {
    const OpDefinition* current = in_.op->definition;
    return names_.find((around->defaultDialect + "." + in_.spelling()).str()) != nullptr &&
           (current == nullptr || !hasKeyword(*current, in_.spelling()));
  }
  // An op that lacks its dialect shows that one is implied.
  return !in_.op->name.contains('.') && !looksLikeContinuation(in_);
}

/// With the lookahead on a token: whether that is the name of an op.
bool Statements::isOpName(Lookahead ahead, bool anyName) const {
  const StringRef word = ahead.spelling();
  if (ahead.token().kind == Tok::String) return ahead.next() == Tok::LParen;
  return ahead.token().kind == Tok::BareId &&
         (anyName || word.contains('.') || names_.findShort(word) != nullptr);
}

/// Whether it is an op that needs neither a result nor its dialect: `return`, `module`.
bool Statements::isShortStatement(StringRef word) const {
  const OpDefinition* op = word.contains('.') ? nullptr : names_.findShort(word);
  return op != nullptr && !needsResult(*op);
}

/// Whether it may be named, and not applied, by a foreign op: `acme.map { arith.addf } ...`.
bool Statements::isPayload(StringRef word) const {
  const OpDefinition* op = names_.find(word);
  return op != nullptr && op->kind != OpKind::None &&
         (op->has(Trait::Elementwise) || op->has(Trait::CallLike));
}

/// Whether the name alone is a whole op, and so no key of a dictionary.
bool Statements::isBareTerminator(StringRef word) const {
  const OpDefinition* op = names_.find(word);
  return op != nullptr && op->has(Trait::Terminator) && op->successors.empty();
}

/// The same for an op of a dialect that is not known, by the way such ops are named.
bool Statements::isForeignTerminator(StringRef word) const {
  const StringRef last = word.substr(word.find_last_of("._") + 1);
  if (last != "return" && last != "yield" && last != "terminator") return false;
  return word.contains('.') ? !names_.knowsDialect(dialectOf(word))
                            : in_.op != nullptr && in_.op->kind == OpKind::None;
}

/// With the cursor on the name of a known op that no `=` precedes: whether that op may stand here,
/// as opposed to being named by a foreign one.
bool Statements::mayStartStatement(const OpDefinition& op) const {
  if (needsResult(op)) return false;
  Lookahead ahead = in_.ahead();
  using enum Tok;
  switch (ahead.next()) {
    case BareId:
      return hasKeyword(op, ahead.spelling());
    case LParen:
      return op.kind != OpKind::LinalgNamed || forms::hasCallStyle(op.name);
    case RBrace:
      return isBareTerminator(op.name);
    default:
      return llvm::is_contained({ValueId, SymbolId, BlockId, HashId, String, LBrace, Less},
                                ahead.token().kind);
  }
}

std::optional<size_t> columnOf(StringRef text, Offset offset) {
  constexpr size_t kDeepest = 1024;
  const StringRef before = text.take_front(offset).take_back(kDeepest);
  StringRef rest = before;
  while (rest.ends_with(" ") || rest.ends_with("\t")) rest = rest.drop_back();
  if (rest.empty() ? before.size() == kDeepest : !rest.ends_with("\n")) return std::nullopt;
  return before.size() - rest.size();
}

bool Statements::atEndOfOp() const {
  if (in_.at(Tok::End) || in_.at(Tok::RBrace) || in_.atWord("loc")) return true;
  return atNextItem(/*isNested=*/false, /*isRecovering=*/false);
}

bool Statements::atResultsAndName(bool anyName, unsigned mostResults) const {
  Lookahead ahead = in_.ahead();
  if (!skipResults(ahead, mostResults)) return false;
  ahead.next();
  return isOpName(ahead, anyName);
}

bool Statements::atTopLevelItem() const {
  if (in_.enclosingOp != nullptr) return false;
  return in_.at(Tok::MetadataBegin) ||
         ((in_.at(Tok::HashId) || in_.at(Tok::BangId)) && in_.ahead().next() == Tok::Equal);
}

bool Statements::atBlockLabel() const {
  Lookahead ahead = in_.ahead();
  if (ahead.next() == Tok::LParen) {
    for (int depth = 1; depth > 0;) {
      const Tok next = ahead.next();
      if (next == Tok::End || next == Tok::BlockId) return false;
      depth += next == Tok::LParen ? 1 : next == Tok::RParen ? -1 : 0;
    }
    ahead.next();
  }
  if (ahead.token().kind != Tok::Colon) return false;
  // Within a line it may be a successor, with a type after the colon.
  return in_.token().startsLine || ahead.next() == Tok::ValueId || isOpName(ahead, false);
}

bool Statements::atNextItem(bool isNested, bool isRecovering) const {
  const bool startsLine = in_.token().startsLine;
  const Tok previous = in_.previous().kind;
  // In a broken op, an open bracket or a trailing comma may be just where the author stopped.
  const bool mayEnd = isRecovering ? startsLine : !isNested && !needsMore(previous);
  if (in_.at(Tok::ValueId)) {
    if (previous == Tok::Comma) return isRecovering && startsLine && atResultsAndName(false, 2);
    const bool isForeign = in_.enclosingOp != nullptr && in_.enclosingOp->kind == OpKind::None;
    return mayEnd && atResultsAndName(isRecovering || (startsLine && isForeign));
  }
  if (!mayEnd) return false;
  if (atTopLevelItem()) return true;
  if (in_.at(Tok::BlockId)) return atBlockLabel();
  if (in_.at(Tok::String)) {
    return startsLine && in_.ahead().next() == Tok::LParen &&
           (in_.spelling().contains('.') || in_.op == nullptr || !looksLikeContinuation(in_));
  }
  if (!in_.at(Tok::BareId)) return false;
  const StringRef word = in_.spelling();
  const Tok next = in_.ahead().next();
  if (next == Tok::Equal || next == Tok::Comma) return false;
  if (isNested && word != "return" && followsKey(next)) return false;
  if (isShortStatement(word)) return startsLine && next != Tok::LParen && next != Tok::Colon;
  if (!word.contains('.')) return atNameOfImpliedDialect(next);
  if (!isRecovering && next != Tok::ValueId && next != Tok::SymbolId && isPayload(word))
    return false;
  if (!startsLine && names_.find(word) == nullptr) return false;
  if (isRecovering || !looksLikeContinuation(in_)) return true;
  const OpDefinition* op = names_.find(word);
  return op == nullptr || mayStartStatement(*op);
}

bool Statements::atRegion(bool isRecovering) const {
  Lookahead ahead = in_.ahead();
  switch (ahead.next()) {
    case Tok::BlockId:
      return true;
    case Tok::ValueId:
      if (!skipResults(ahead, UINT32_MAX)) return false;
      ahead.next();
      return isOpName(ahead, ahead.token().kind == Tok::BareId);
    case Tok::String:
      return isOpName(ahead, false);
    case Tok::BareId: {
      const StringRef word = ahead.spelling();
      const bool startsLine = ahead.token().startsLine;
      if (ahead.next() == Tok::LBrace) return !isPayload(word);
      if (ahead.token().kind != Tok::RBrace) return !followsKey(ahead.token().kind);
      if (isBareTerminator(word) || (word == "return" && (startsLine || isRecovering))) return true;
      return isForeignTerminator(word) && mayBeWholeRegion(in_, ahead);
    }
    default:
      return false;
  }
}

}  // namespace oplens::ir
