// MLIR's tokens. Every byte of a text is in exactly one token or is white space.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/source/range.h"

namespace oplens::ir {

enum class Tok : uint8_t {
  End,
  Comment,  ///< Without its line break.

  BareId,    ///< Also the `xf32` of `4xf32`: only context tells a dimension list apart.
  ValueId,   ///< `%x`. In `%x#1`, `#1` is a `HashId`.
  BlockId,   ///< `^bb0`.
  SymbolId,  ///< `@f` or `@"any text"`.
  HashId,    ///< `#map`, `#d.a`, or `#d.a<...>` with its whole body.
  BangId,    ///< `!t`, `!d.t`, or `!d.t<...>` with its whole body.
  Integer,   ///< Unsigned; decimal or `0x`.
  Float,
  String,

  LParen,
  RParen,
  LSquare,
  RSquare,
  LBrace,
  RBrace,
  Less,
  Greater,
  Comma,
  Colon,
  Equal,
  Arrow,
  Minus,
  Plus,
  Star,
  Question,
  Bar,
  Slash,
  Ellipsis,
  MetadataBegin,  ///< `{-#`.
  MetadataEnd,    ///< `#-}`.

  // Only `ShapeLexer` gives these.
  Dimensions,  ///< `4x?x`.
  ShapedType,  ///< All of `tensor<4x?xf32>`, if it holds only dimensions and one word.

  // No valid text has these.
  UnclosedString,  ///< To the end of its line.
  UnclosedBody,    ///< `#d.a<` or `!d.t<`, when the brackets after it do not balance.
  Stray,           ///< One character, or a run of non-ASCII bytes such as a byte order mark.
};

struct Token {
  Tok kind = Tok::End;
  /// A line break lies between the previous token and this one.
  bool startsLine = false;
  Range range;
};

class Lexer {
 public:
  explicit Lexer(StringRef text) : Lexer(text, Range::at(0, text.size())) {}
  /// Reads only a part of the text; ranges still count from the start of the whole.
  Lexer(StringRef text, Range part) : text_(text.data()), at_(part.begin), end_(part.end) {}

  /// At the end of the text, every call gives an empty `Tok::End`.
  Token next();
  /// Takes the next `<...>` as one piece, like a dialect body, if its brackets balance.
  std::optional<Range> body();
  /// At a `{`: where its `}` ends, if it has one. Far faster than taking each token.
  std::optional<Offset> endOfBraces();
  void seek(Offset offset) { at_ = offset; }

 private:
  char peek(Offset ahead = 0) const { return at_ + ahead < end_ ? text_[at_ + ahead] : '\0'; }
  bool eat(StringRef rest);
  void skipWhile(uint8_t characterClass);
  Tok scan(char first);
  Tok scanNumber(char first);
  Tok scanString();
  Tok scanName(Tok kind);
  Tok scanDialectName(Tok kind);
  bool skipBody(size_t mostLevels);

  const char* text_;
  Offset at_;
  Offset end_;
  Offset unbalancedEnd_ = 0;  ///< How far the search for the end of a body has gone in vain.
};

/// The text of a punctuation token; empty for other kinds.
StringRef spellingOf(Tok kind);
/// Whether the text is one `Tok::BareId`.
bool isBareId(StringRef text);
/// What a string token, quotes included, stands for. A bad escape stands for itself.
std::string unescape(StringRef quoted);
/// Where the first escape that MLIR refuses starts in a string token, or `StringRef::npos`.
size_t findBadEscape(StringRef quoted);

}  // namespace oplens::ir
