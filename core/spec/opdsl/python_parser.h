// The Python expressions that OpDSL is written in. All of this throws `Refusal`.
#pragma once

#include <cstdint>
#include <vector>

#include "core/spec/opdsl/python_lexer.h"

namespace oplens::spec::python {

struct Expression {
  enum class Kind : uint8_t {
    Name,
    Number,
    Strings,    ///< Adjacent literals; each is a part with no parts of its own.
    Tuple,      ///< Of its parts.
    List,       ///< Likewise.
    Member,     ///< `parts[0].text`.
    Call,       ///< `parts[0](parts[1], ...)`.
    Subscript,  ///< `parts[0][parts[1]]`.
    Unary,      ///< `text parts[0]`.
    Binary,     ///< `parts[0] text parts[1]`.
    Starred,    ///< `*parts[0]`.
    Keyword,    ///< The argument `text=parts[0]`.
  };

  Kind kind = Kind::Name;
  StringRef text;
  Range textRange;
  Range range;
  std::vector<Expression> parts;
  unsigned depth = 0;
};

/// All the tokens as one expression, or as a tuple without brackets. There must be some.
Expression parseExpression(ArrayRef<Token> tokens);

/// The runs between the separators that stand at this bracket depth. A run may be empty.
SmallVector<ArrayRef<Token>> splitAt(ArrayRef<Token> tokens, StringRef separator, unsigned depth);

}  // namespace oplens::spec::python
