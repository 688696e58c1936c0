#include "core/ir/brackets.h"

#include <string>
#include <utility>

#include <llvm/ADT/StringSwitch.h>

#include "core/source/limits.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// A region in generic form takes two brackets for one level.
constexpr size_t kMaxOpenBrackets = 2 * size_t{kMaxNesting};

TokenRole roleOfAngleAfter(StringRef word) {
  using enum TokenRole;
  return llvm::StringSwitch<TokenRole>(word)
      .Cases("tensor", "memref", "vector", "complex", "tuple", Parameters)
      .Cases("dense", "dense_resource", "sparse", "opaque", "array", "strided", Parameters)
      .Cases("affine_map", "affine_set", Affine)
      .Default(Plain);
}

Tok closerOf(Tok opener) {
  switch (opener) {
    case Tok::LParen:
      return Tok::RParen;
    case Tok::LSquare:
      return Tok::RSquare;
    case Tok::LBrace:
      return Tok::RBrace;
    case Tok::Less:
      return Tok::Greater;
    default:
      return Tok::MetadataEnd;
  }
}

/// `<` and `>` are also operators (`>=`, `=>`), so only the `<` of a built-in keyword has to close.
class BracketMatcher {
 public:
  BracketMatcher(MutableArrayRef<FileToken> tokens, StringRef text)
      : tokens_(tokens), text_(text) {}

  std::optional<Problem> run() && {
    for (TokenId id = Tokens::kFirst; id < tokens_.size(); ++id) add(id);
    return std::move(problem_);
  }

 private:
  Tok kind(TokenId id) const { return tokens_[id].kind; }

  void add(TokenId id) {
    switch (kind(id)) {
      case Tok::Less:
        if (opensConflict(id)) fail(id, "this is a merge conflict; resolve it first");
        if (isComparison(id)) return;
        tokens_[id].role = roleOfAngleAfter(tokens_[id - 1].range.in(text_));
        return open(id);
      case Tok::LParen:
      case Tok::LSquare:
      case Tok::LBrace:
      case Tok::MetadataBegin:
        return open(id);
      case Tok::Equal:
        if (!open_.empty() && open_.back() == id - 1 && mayBeOperator(id - 1)) open_.pop_back();
        return;
      case Tok::Greater:
        if (!open_.empty() && kind(open_.back()) == Tok::Less && kind(id - 1) != Tok::Equal)
          pair(id);
        return;
      case Tok::RParen:
      case Tok::RSquare:
      case Tok::RBrace:
      case Tok::MetadataEnd:
      case Tok::End:
        return close(id);
      case Tok::UnclosedString:
        return fail(id, "this string does not close on its line");
      case Tok::UnclosedBody:
        return fail(id, "the brackets and strings after this '<' do not close");
      default:
        return;
    }
  }

  /// A `<` after a number or a value compares, unless it opens a list such as `%a <{...}>`.
  bool isComparison(TokenId less) const {
    if (kind(less - 1) != Tok::ValueId && kind(less - 1) != Tok::Integer) return false;
    const StringRef rest = text_.drop_front(tokens_[less].range.end);
    // Formatting turns one kind of gap into another, so all kinds must count alike.
    return rest.empty() || StringRef(" \t\r\n/%\0", 7).contains(rest.front());
  }

  /// Git's marks would pair as brackets, and git would no longer know them once they are indented.
  bool opensConflict(TokenId less) const {
    return tokens_[less].startsLine &&
           text_.substr(tokens_[less].range.begin).starts_with("<<<<<<< ");
  }

  bool mayBeOperator(TokenId id) const {
    return kind(id) == Tok::Less && tokens_[id].role == TokenRole::Plain;
  }

  void fail(TokenId id, std::string message) {
    if (!problem_) problem_ = Problem{tokens_[id].range, std::move(message)};
  }

  void open(TokenId id) {
    if (open_.size() < kMaxOpenBrackets) return open_.push_back(id);
    if (!problem_) fail(id, formatted("brackets are nested more than {0} deep", kMaxOpenBrackets));
  }

  void pair(TokenId closer) {
    const TokenId opener = open_.pop_back_val();
    tokens_[opener].partner = closer;
    tokens_[closer].partner = opener;
    tokens_[closer].role = tokens_[opener].role;
  }

  void close(TokenId id) {
    while (!open_.empty() && mayBeOperator(open_.back())) open_.pop_back();
    const auto awaits = [&](TokenId opener) { return closerOf(kind(opener)) == kind(id); };
    if (kind(id) != Tok::End && llvm::none_of(llvm::reverse(open_), awaits)) {
      if (!problem_) fail(id, formatted("this '{0}' closes nothing", spellingOf(kind(id))));
      return;
    }
    for (; !open_.empty() && !awaits(open_.back()); open_.pop_back()) {
      if (problem_) continue;
      const Tok opener = kind(open_.back());
      fail(open_.back(),
           formatted("this '{0}' has no '{1}'", spellingOf(opener), spellingOf(closerOf(opener))));
    }
    if (!open_.empty()) pair(id);
  }

  MutableArrayRef<FileToken> tokens_;
  StringRef text_;
  SmallVector<TokenId, 32> open_;
  std::optional<Problem> problem_;
};

}  // namespace

std::optional<Problem> pairBrackets(MutableArrayRef<FileToken> tokens, StringRef text) {
  return BracketMatcher(tokens, text).run();
}

}  // namespace oplens::ir
