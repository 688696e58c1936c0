// Reads text whose grammar is not known: an unknown op in custom form, or the rest of a broken one.
//
// Nothing marks the end of such an op, so it runs until something looks like the start of the next.
// Every guess errs towards silence: taking two ops for one only loses checks.
#include <optional>
#include <utility>

#include <llvm/ADT/DenseSet.h>

#include "core/ir/parse/forms/forms.h"
#include "core/ir/parse/op_parser.h"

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

/// With the lookahead on a token: whether that is the name of an op.
bool isOpName(Lookahead ahead, bool anyName) {
  const StringRef word = ahead.spelling();
  if (ahead.token().kind == Tok::String) return ahead.next() == Tok::LParen;
  return ahead.token().kind == Tok::BareId &&
         (anyName || word.contains('.') || OpNames::isShortName(word));
}

/// The ops that have no result and may be written without a dialect.
bool isShortStatement(StringRef word) {
  constexpr StringRef kWords[] = {"return", "call",    "call_indirect", "module", "func",
                                  "br",     "cond_br", "assert",        "switch"};
  return llvm::is_contained(kWords, word);
}

/// Whether it may be named, and not applied, by a foreign op: `acme.map { arith.addf } ...`.
bool isPayload(StringRef word) {
  const OpInfo* info = findOp(word);
  return info != nullptr && (info->kind == OpKind::Scalar || info->kind == OpKind::FuncCall);
}

/// Whether the name alone is a whole op, and so no key of a dictionary.
bool isBareTerminator(StringRef word) {
  return (word.ends_with(".yield") || word.ends_with(".return")) && findOp(word) != nullptr;
}

/// What follows a key in a dictionary, or in some dialect's list of settings.
bool followsKey(Tok kind) {
  using enum Tok;
  return llvm::is_contained({Equal, Comma, Colon, RBrace, RParen, RSquare, Greater}, kind);
}

/// The blanks before the offset, if they open its line and are not absurdly many.
std::optional<size_t> indentBefore(StringRef text, Offset offset) {
  constexpr size_t kDeepest = 1024;
  const StringRef before = text.take_front(offset).take_back(kDeepest);
  const StringRef rest = before.rtrim(" \t");
  if (rest.empty() ? before.size() == kDeepest : !rest.ends_with("\n")) return std::nullopt;
  return before.size() - rest.size();
}

/// Whether the token is laid out as a part of the op being read: in its line, or indented under it.
bool looksLikeContinuation(const Cursor& in) {
  if (!in.token().startsLine) return true;
  const std::optional<size_t> own = indentBefore(in.text(), in.op->range.begin);
  return own && indentBefore(in.text(), in.here()) > own;
}

/// With the cursor on the name of a known op that no `=` precedes: whether that op may stand here,
/// as opposed to being named by a foreign one.
bool mayStartStatement(const Cursor& in, const OpMeaning& meaning) {
  const ArrayRef<GroupInfo> results = meaning.form.results();
  if (!results.empty() && results.front().arity == Arity::One) return false;
  constexpr StringRef kWords[] = {
      "ins",    "outs",     "indexing_maps", "kind",      "dimension",  "private", "public",
      "nested", "constant", "unsigned",      "no_inline", "attributes", "str",     "punctuation"};
  Lookahead ahead = in.ahead();
  using enum Tok;
  switch (ahead.next()) {
    case BareId:
      return llvm::is_contained(kWords, ahead.spelling());
    case LParen:
      return meaning.kind != OpKind::LinalgNamed || forms::hasCallStyle(meaning.name);
    case RBrace:
      return isBareTerminator(meaning.name) || meaning.kind == OpKind::ScfReduce;
    default:
      return llvm::is_contained({ValueId, SymbolId, BlockId, HashId, String, LBrace, Less},
                                ahead.token().kind);
  }
}

/// With the cursor after `%x`: whether `: T` follows as in a list of arguments, with another type
/// than the `%x` in scope has.
bool declaresAnew(const Cursor& in, const Value& outer) {
  if (!in.at(Tok::Colon) || in.here() != in.lastEnd() || !outer.type) return false;
  const StringRef written = in.rest().drop_front().ltrim();
  return !written.starts_with(outer.type.str()) &&
         (outer.typeRange.empty() || !written.starts_with(outer.typeRange.in(in.text())));
}

/// The brackets that are open. `<` and `>` do not count, since a dialect may use them unpaired.
class Brackets {
 public:
  explicit Brackets(size_t braces) : open_(braces, Tok::LBrace), braces_(braces) {}

  bool any() const { return !open_.empty(); }
  bool anyBrace() const { return braces_ != 0; }

  void pass(Tok kind) {
    if (kind == Tok::LBrace || kind == Tok::LParen || kind == Tok::LSquare) {
      open_.push_back(kind);
      braces_ += kind == Tok::LBrace ? 1 : 0;
    } else if (kind == Tok::RBrace && anyBrace()) {
      while (open_.back() != Tok::LBrace) open_.pop_back();
      open_.pop_back();
      --braces_;
    } else if ((kind == Tok::RParen || kind == Tok::RSquare) && any() &&
               open_.back() != Tok::LBrace) {
      open_.pop_back();  // Either closes either, as in the interval `[0, 1)`.
    }
  }

 private:
  SmallVector<Tok, 8> open_;
  size_t braces_;
};

}  // namespace

bool OpParser::atResultsAndName(bool anyName, unsigned mostResults) const {
  Lookahead ahead = in.ahead();
  if (!skipResults(ahead, mostResults)) return false;
  ahead.next();
  return isOpName(ahead, anyName);
}

bool OpParser::atTopLevelItem() const {
  if (in.enclosingOp != nullptr) return false;
  return in.at(Tok::MetadataBegin) ||
         ((in.at(Tok::HashId) || in.at(Tok::BangId)) && in.ahead().next() == Tok::Equal);
}

bool OpParser::atBlockLabel() const {
  Lookahead ahead = in.ahead();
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
  return in.token().startsLine || ahead.next() == Tok::ValueId || isOpName(ahead, false);
}

bool OpParser::atNextItem(bool isNested, bool isRecovering) const {
  const bool startsLine = in.token().startsLine;
  const Tok previous = in.previous().kind;
  // In a broken op, an open bracket or a trailing comma may be just where the author stopped.
  const bool mayEnd = isRecovering ? startsLine : !isNested && !needsMore(previous);
  if (in.at(Tok::ValueId)) {
    if (previous == Tok::Comma) return isRecovering && startsLine && atResultsAndName(false, 2);
    const bool isForeign = in.enclosingOp != nullptr && in.enclosingOp->kind == OpKind::Unknown;
    return mayEnd && atResultsAndName(isRecovering || (startsLine && isForeign));
  }
  if (!mayEnd) return false;
  if (atTopLevelItem()) return true;
  if (in.at(Tok::BlockId)) return atBlockLabel();
  if (in.at(Tok::String)) {
    return startsLine && in.ahead().next() == Tok::LParen &&
           (in.spelling().contains('.') || in.op == nullptr || !looksLikeContinuation(in));
  }
  if (!in.at(Tok::BareId)) return false;
  const StringRef word = in.spelling();
  const Tok next = in.ahead().next();
  if (next == Tok::Equal || next == Tok::Comma) return false;
  if (isNested && word != "return" && followsKey(next)) return false;
  if (isShortStatement(word)) return startsLine && next != Tok::LParen && next != Tok::Colon;
  if (!isRecovering && next != Tok::ValueId && next != Tok::SymbolId && isPayload(word))
    return false;
  if (!word.contains('.') || (!startsLine && findOp(word) == nullptr)) return false;
  if (isRecovering || !looksLikeContinuation(in)) return true;
  const OpMeaning& meaning = file_.opNames.find(word);
  return meaning.kind == OpKind::Unknown || mayStartStatement(in, meaning);
}

bool OpParser::atRegion(bool isRecovering) const {
  Lookahead ahead = in.ahead();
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
      return isBareTerminator(word) || (word == "return" && (startsLine || isRecovering));
    }
    default:
      return false;
  }
}

void OpParser::skim(Draft& draft, bool isRecovering) {
  Brackets brackets(in.openBraces);
  SmallVector<ValueRef, 8> unbound;
  while (!in.at(Tok::End) && !atNextItem(brackets.any(), isRecovering)) {
    if (in.at(Tok::RBrace) && !brackets.anyBrace() &&
        (in.enclosingOp != nullptr || !isRecovering)) {
      break;
    }
    if (std::optional<std::string> error = in.lexicalError(); error && !isRecovering) {
      in.report(FaultKind::SyntaxError, in.token().range, std::move(*error));
      isRecovering = draft.op->isBroken = true;
    }
    if (in.at(Tok::ValueId)) {
      skimValue(draft, unbound);
    } else if (in.at(Tok::SymbolId)) {
      terms.symbolName();
    } else if (in.at(Tok::LBrace) && atRegion(isRecovering)) {
      bindSkimmedNames(draft, unbound);
      region(draft);
    } else {
      const Token token = in.token();
      in.bump();
      brackets.pass(token.kind);
      if (token.kind == Tok::BlockId) {
        draft.branches.push_back({.label = token.range, .certainty = Certainty::Guessed});
      } else if (token.kind == Tok::HashId || token.kind == Tok::BangId) {
        file_.tables.aliases.mentionAllIn(in, token.range);
      }
    }
  }
  // With no region to bind them for, they can only be uses.
  draft.mentions.append(unbound);
}

void OpParser::skimValue(Draft& draft, SmallVectorImpl<ValueRef>& unbound) {
  const bool opensItem = in.previous().kind == Tok::LParen || in.previous().kind == Tok::Comma;
  const ValueRef ref = valueRef();
  const MutableArrayRef<Value> outer = file_.names.lookUp(ref.name());
  const bool isAssigned = in.at(Tok::Equal);
  if (outer.empty() || isAssigned || (opensItem && declaresAnew(in, outer.front()))) {
    unbound.push_back(ref);
    if (isAssigned || draft.op->isBroken) file_.names.excuse(ref.name());
    return;
  }
  draft.mentions.push_back(ref);
  // It may still be declared anew for a region, with a type that we cannot know.
  draft.guessedValues.push_back(outer);
}

void OpParser::bindSkimmedNames(Draft& draft, SmallVectorImpl<ValueRef>& unbound) {
  llvm::SmallDenseSet<StringRef, 8> bound;
  for (const Argument& argument : draft.arguments) bound.insert(argument.name.in(in.text()));
  for (const ValueRef& ref : unbound) {
    const bool isNew = ref.range == ref.name() && bound.insert(ref.name().in(in.text())).second;
    if (isNew) draft.arguments.push_back({ref.name(), {}, Certainty::Guessed});
    // If the guess is wrong, the outer value must not look unused.
    const bool isAssigned = in.text().substr(ref.range.end).ltrim().starts_with("=");
    if (!isNew || (!isAssigned && !file_.names.lookUp(ref.name()).empty())) {
      draft.mentions.push_back(ref);
    }
  }
  unbound.clear();
}

}  // namespace oplens::ir
