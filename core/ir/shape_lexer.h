#pragma once

#include "core/ir/lexer.h"

namespace oplens::ir {

/// Gives the lexer's tokens, but a dimension list as one, so that `4 x f32` and `4xf32` read alike.
/// Plain shaped types are half of the tokens of real IR, so each of those is one token too.
///
///   tensor<4x?xf32>       ShapedType
///   memref<4 x f32, 1>    BareId Less Dimensions BareId Comma Integer Greater
class ShapeLexer {
 public:
  /// Skips a byte order mark at the start of the text.
  ShapeLexer(StringRef text, Range part);

  Token next() {
    const Token token = lexer_.next();
    return token.kind == Tok::BareId || state_ != State::Elsewhere ? joinShape(token) : token;
  }

 private:
  enum class State : uint8_t { Elsewhere, AfterKeyword, BeforeDimensions };

  Token joinShape(Token token);

  StringRef text_;  ///< To the end of the part.
  Lexer lexer_;
  State state_ = State::Elsewhere;
};

}  // namespace oplens::ir
