#include "core/ir/tokens.h"

#include <algorithm>
#include <utility>

#include "core/ir/brackets.h"
#include "core/ir/shape_lexer.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// The statement itself or the innermost one around it that reaches the token.
const Statement* holderOf(TokenId id, const Statement* earlier) {
  while (earlier != nullptr && earlier->end <= id) earlier = earlier->outer;
  return earlier;
}

ArrayRef<Unit> unitsIn(const File& file, Range part) {
  return {&file.unitAt(part.begin), &file.unitAt(part.end) + 1};
}

/// Marks the tokens with what the tree says of them.
class StatementMarker {
 public:
  explicit StatementMarker(MutableArrayRef<FileToken> tokens) : tokens_(tokens) {}

  std::vector<Statement> run(const File& file, Range part) && {
    for (const Unit& unit : unitsIn(file, part)) {
      const ArrayRef<AliasDef> aliases = unit.aliases;
      const auto liesBefore = [&](const AliasDef& alias) { return alias.range.begin < part.begin; };
      for (const AliasDef& alias :
           ArrayRef(llvm::partition_point(aliases, liesBefore), aliases.end())) {
        if (alias.range.begin >= part.end) break;
        markItem(alias.range);
      }
      for (const Range metadata : unit.metadata) {
        if (part.contains(metadata.begin)) markItem(metadata);
      }
      const auto isEarlier = [&](const Op* op) { return op->range.begin < part.begin; };
      const ArrayRef<Op*> ops = unit.body->ops;
      for (const Op* op : ArrayRef(llvm::partition_point(ops, isEarlier), ops.end())) {
        if (op->range.begin >= part.end) break;
        markOp(*op);
      }
    }
    const auto isBefore = [](const Statement& a, const Statement& b) { return a.first < b.first; };
    if (!llvm::is_sorted(statements_, isBefore)) llvm::sort(statements_, isBefore);
    for (size_t i = 1; i < statements_.size(); ++i) {
      statements_[i].outer = holderOf(statements_[i].first, &statements_[i - 1]);
    }
    return std::move(statements_);
  }

 private:
  /// As `Tokens::firstFrom`. The tree is nearly in the order of the text, so the way is short.
  TokenId seek(Offset offset) {
    while (tokens_[at_].range.begin < offset) ++at_;
    while (at_ > Tokens::kFirst && tokens_[at_ - 1].range.begin >= offset) --at_;
    return at_;
  }

  void add(TokenId first, TokenId end, const Op* op = nullptr) {
    if (first == end) return;
    tokens_[first].startsStatement = true;
    statements_.push_back({first, end, op});
  }

  void markItem(Range range) {
    const TokenId first = seek(range.begin);
    add(first, seek(range.end));
  }

  void markOp(const Op& op) {
    const TokenId first = seek(op.range.begin);
    if (tokens_[first].range.begin >= op.range.end) return;
    const size_t place = statements_.size();
    add(first, first + 1, &op);
    const TokenId name = seek(op.nameRange.begin);
    for (TokenId id = first; id < name && tokens_[id].kind != Tok::Equal; ++id) {
      tokens_[id].role = TokenRole::Result;
    }
    if (!op.nameRange.empty()) tokens_[name].role = TokenRole::OpName;
    for (const Region& region : op.regions) markRegion(op, region);
    statements_[place].end = seek(op.range.end);
  }

  void markRegion(const Op& op, const Region& region) {
    if (region.range.empty()) return;
    const TokenId brace = seek(region.range.begin);
    if (tokens_[brace].kind != Tok::LBrace) return;
    const bool isPayload = (op.kind == OpKind::LinalgMap || op.kind == OpKind::LinalgReduce) &&
                           tokens_[brace - 1].role == TokenRole::OpName;
    tokens_[brace].role = isPayload ? TokenRole::Payload : TokenRole::Region;
    if (const TokenId closer = tokens_[brace].partner) tokens_[closer].role = tokens_[brace].role;
    if (isPayload) return;
    for (const Block* block : region.blocks) {
      // The tree of a large file is far larger than the cache.
      for (const Op* inner : block->ops) {
        __builtin_prefetch(inner);
        __builtin_prefetch(&inner->regions);
      }
      if (!block->labelRange.empty()) markLabel(*block);
      for (const Op* inner : block->ops) markOp(*inner);
    }
  }

  void markLabel(const Block& block) {
    const TokenId first = seek(block.labelRange.begin);
    const TokenId end = seek(block.ops.empty() ? block.range.end : block.ops.front()->range.begin);
    add(first, end);
    if (tokens_[end - 1].kind == Tok::Colon) tokens_[end - 1].role = TokenRole::LabelEnd;
  }

  MutableArrayRef<FileToken> tokens_;
  std::vector<Statement> statements_;
  TokenId at_ = Tokens::kFirst;
};

bool holdsAttributes(const Tokens& tokens, TokenId brace) {
  const Tok first = tokens.kind(brace + 1);
  if (first != Tok::BareId && first != Tok::String) return first == Tok::RBrace;
  return llvm::is_contained({Tok::Equal, Tok::Comma, Tok::RBrace}, tokens.kind(brace + 2));
}

}  // namespace

Tokens::Tokens(const File& file, Range part) : text_(file.text()) {
  constexpr size_t kUsualBytesPerToken = 3;
  tokens_.reserve(part.size() / kUsualBytesPerToken + 2);
  const bool hasMark = part.begin == 0 && text_.starts_with(kByteOrderMark);
  tokens_.push_back({Range::at(hasMark ? kByteOrderMark.size() : part.begin)});
  for (const Unit& unit : unitsIn(file, part)) {
    const Range code{std::max(unit.code().begin, part.begin), std::min(unit.range.end, part.end)};
    if (code.begin >= code.end) continue;
    ShapeLexer lexer(text_, code);
    const size_t first = tokens_.size();
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      if (token.kind == Tok::Comment) {
        comments_.push_back(token.range);
        continue;
      }
      // Filled in place: copying a struct whose fields were just written stalls the processor.
      FileToken& added = tokens_.emplace_back();
      added.range = {token.range.begin, token.range.end};
      added.kind = token.kind;
      added.startsLine = token.startsLine;
    }
    if (first < tokens_.size()) tokens_[first].startsLine = true;
  }
  tokens_.push_back({.range = Range::at(part.end), .startsLine = true});

  unbalanced_ = pairBrackets(tokens_, text_);
  statements_ = StatementMarker(tokens_).run(file, part);
  for (TokenId id = kFirst; id < end(); ++id) {
    FileToken& token = tokens_[id];
    if (token.kind != Tok::LBrace || token.role != TokenRole::Plain) continue;
    if (!holdsAttributes(*this, id)) continue;
    token.role = TokenRole::Dictionary;
    if (opens(id)) tokens_[token.partner].role = token.role;
  }
}

TokenId Tokens::firstFrom(Offset offset) const {
  const auto isBefore = [&](const FileToken& token) { return token.range.begin < offset; };
  return std::partition_point(tokens_.begin() + kFirst, tokens_.end() - 1, isBefore) -
         tokens_.begin();
}

ArrayRef<FileToken> Tokens::in(Range range) const {
  const TokenId first = firstFrom(range.begin);
  return ArrayRef(tokens_).slice(first, firstFrom(range.end) - first);
}

const Statement* Tokens::statementOf(TokenId id) const {
  const Statement* next = llvm::partition_point(
      statements(), [&](const Statement& statement) { return statement.first <= id; });
  return next == statements().begin() ? nullptr : holderOf(id, next - 1);
}

}  // namespace oplens::ir
