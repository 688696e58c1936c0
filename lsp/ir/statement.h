#pragma once

#include <vector>

#include "core/ir/lexer.h"

namespace oplens::lsp {

/// The op that is being typed, as far as the cursor. It is read from tokens, since an unfinished
/// op has little in the tree.
struct Statement {
  struct Bracket {
    ir::Tok kind = ir::Tok::LParen;
    /// The word before it (`ins`, `tensor`), or the key whose value it opens.
    StringRef label;
    size_t firstToken = 0;  ///< The first inside it.
  };

  StringRef text;                 ///< Of the whole file.
  std::vector<ir::Token> tokens;  ///< Without comments, and without what its regions hold.
  std::vector<Bracket> open;      ///< The innermost last.
  StringRef opName;               ///< Empty until it has been written.
  std::vector<ir::Token> holder;  ///< The tokens of the op in whose region it is.

  /// `scope` ends at the cursor, and starts where an op may.
  static Statement before(StringRef text, Range scope);

  StringRef spelling(size_t token) const { return tokens[token].range.in(text); }
  /// Counting back from the cursor; `End` if there are not so many.
  ir::Tok kindBack(size_t distance = 0) const;
  StringRef spellingBack(size_t distance = 0) const;
  /// Those in the innermost bracket, or all if none is open.
  ArrayRef<ir::Token> innerTokens() const;
  bool hasWord(StringRef word) const;
  /// Whether an op's name may come next.
  bool expectsOpName() const;
};

/// Which item of `%a, %b : A, B` the tokens end in, among the values or among their types.
unsigned itemAtEnd(ArrayRef<ir::Token> tokens);

}  // namespace oplens::lsp
