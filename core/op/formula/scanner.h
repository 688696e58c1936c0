#pragma once

#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_parser.h"
#include "core/source/result.h"

namespace oplens::op {

/// The tokens of a formula. It keeps the first problem and then stands at the end of the text, so
/// a parser runs out by itself and checks once.
class Scanner {
 public:
  explicit Scanner(StringRef text) : text_(text) {}

  const std::optional<Problem>& problem() const { return problem_; }
  void fail(Range range, std::string message) {
    if (!problem_) problem_ = Problem{range, std::move(message)};
    position_ = text_.size();
  }
  void fail(StringRef token, std::string message) {
    fail(Range::of(token, text_), std::move(message));
  }
  void failExpecting(StringRef what) { fail(rest().take_front(), "expected " + what.str()); }

  /// The text from the next token on.
  StringRef rest() const { return text_.drop_front(position_).ltrim(); }
  Offset nextOffset() const { return text_.size() - rest().size(); }
  Range rangeFrom(Offset begin) const { return {begin, std::max(begin, position_)}; }
  bool atEnd() const { return rest().empty(); }
  bool at(StringRef token) const { return rest().starts_with(token); }

  StringRef take(size_t length) {
    const StringRef token = rest().take_front(length);
    position_ = nextOffset() + token.size();
    return token;
  }
  bool eat(StringRef token) { return at(token) && !take(token.size()).empty(); }
  void expect(StringRef token) {
    if (!eat(token)) failExpecting("'" + token.str() + "'");
  }

  StringRef name(StringRef what) {
    const StringRef word = take(leadingName(rest()).size());
    if (word.empty()) failExpecting(what);
    return word;
  }
  /// A keyword is one only before a name, so an operand may be called `with`.
  bool eatKeyword(StringRef keyword) {
    return leadingName(rest()) == keyword &&
           !leadingName(rest().drop_front(keyword.size()).ltrim()).empty() && eat(keyword);
  }

  /// Items between commas, up to and including `closer`.
  void list(StringRef closer, function_ref<void()> item) {
    if (eat(closer)) return;
    do {
      item();
    } while (eat(","));
    expect(closer);
  }

  AffineExpr affine(AffineResolver resolve) {
    const Result<AffineExpr> expr = parseAffineExpr(text_, position_, resolve);
    if (expr) return *expr;
    fail(expr.error().range, expr.error().message);
    return {};
  }

 private:
  static StringRef leadingName(StringRef text) {
    const StringRef word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    return word.take_front(word.empty() || llvm::isDigit(word.front()) ? 0 : word.size());
  }

  StringRef text_;
  Offset position_ = 0;
  std::optional<Problem> problem_;
};

}  // namespace oplens::op
