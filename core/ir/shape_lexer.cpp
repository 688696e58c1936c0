#include "core/ir/shape_lexer.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool isBlankInLine(char c) { return c == ' ' || c == '\t' || c == '\0'; }

/// The end of the last `x` of the dimension list at `begin`, or `begin` if there is no list.
Offset endOfDimensions(StringRef text, Offset begin) {
  Offset at = begin;
  const auto eat = [&](char c) {
    while (at < text.size() && isBlankInLine(text[at])) ++at;
    if (at == text.size() || text[at] != c) return false;
    ++at;
    return true;
  };
  Offset end = begin;
  for (bool scalable = false;;) {
    scalable |= eat('[');
    if (!eat('?') && !eat('*')) {
      const Offset digits = at;
      while (at < text.size() && llvm::isDigit(text[at])) ++at;
      if (at == digits) return end;
    }
    if (scalable && eat(']')) scalable = false;
    if (!eat('x')) return end;
    if (!scalable) end = at;
  }
}

/// The end of `<4x?xf32>` at `begin`, or `begin` if the brackets hold more than that.
Offset endOfPlainShape(StringRef text, Offset begin) {
  Offset at = begin;
  const auto skip = [&](auto belongs) {
    while (at < text.size() && belongs(text[at])) ++at;
  };
  skip(isBlankInLine);
  if (at == text.size() || text[at] != '<') return begin;
  at = endOfDimensions(text, at + 1);
  skip(isBlankInLine);
  if (at == text.size() || !llvm::isAlpha(text[at])) return begin;
  skip([](char c) { return llvm::isAlnum(c); });
  skip(isBlankInLine);
  return at < text.size() && text[at] == '>' ? at + 1 : begin;
}

}  // namespace

ShapeLexer::ShapeLexer(StringRef text, Range part)
    : text_(text.take_front(part.end)), lexer_(text, part) {
  if (part.begin == 0 && text_.starts_with(kByteOrderMark)) lexer_.seek(kByteOrderMark.size());
}

Token ShapeLexer::joinShape(Token token) {
  const auto extend = [&](Offset end, Tok kind) {
    lexer_.seek(end);
    return Token{kind, token.startsLine, {token.range.begin, end}};
  };
  const State before = std::exchange(state_, State::Elsewhere);
  if (before == State::AfterKeyword && token.kind == Tok::Less) state_ = State::BeforeDimensions;
  if (before == State::BeforeDimensions) {
    const Offset end = endOfDimensions(text_, token.range.begin);
    if (end != token.range.begin) return extend(end, Tok::Dimensions);
  }
  const StringRef word = token.range.in(text_);
  if (word != "tensor" && word != "memref" && word != "vector") return token;
  const Offset end = endOfPlainShape(text_, token.range.end);
  if (end != token.range.end) return extend(end, Tok::ShapedType);
  state_ = State::AfterKeyword;
  return token;
}

}  // namespace oplens::ir
