#pragma once

#include <vector>

#include "core/ir/file.h"
#include "core/ir/tokens.h"

namespace oplens::lsp {

/// The op, block label or alias that is being typed, as far as the cursor. The tree says where it
/// starts; the rest is read from its tokens, since an unfinished op has little in the tree.
struct Statement {
  struct Bracket {
    ir::Tok kind = ir::Tok::LParen;
    ir::TokenId id = 0;  ///< Among the file's tokens.
    /// The word before it (`ins`, `tensor`), or the key whose value it opens.
    StringRef label;
    size_t firstToken = 0;  ///< The first inside it.
  };

  StringRef text;                     ///< Of the whole file.
  std::vector<ir::FileToken> tokens;  ///< Without comments, and without what its regions hold.
  std::vector<Bracket> open;          ///< The innermost last.
  const ir::Op* op = nullptr;         ///< Null until its name has been written.

  /// The statement that the last token before the cursor belongs to; empty at the start of a block.
  static Statement before(const ir::File& file, Offset cursor);

  /// Null if the op has none.
  const ir::OpDefinition* definition() const { return op != nullptr ? op->definition : nullptr; }
  bool has(ir::Trait trait) const { return op != nullptr && op->has(trait); }

  /// Counting back from the cursor; `End` if there are not so many.
  ir::Tok kindBack(size_t distance = 0) const;
  StringRef spellingBack(size_t distance = 0) const;
  ArrayRef<ir::FileToken> afterName() const;
  /// The tokens in the innermost bracket, or all after the op's name if none is open.
  ArrayRef<ir::FileToken> innerTokens() const;
  bool isInside(ir::Tok bracket) const { return !open.empty() && open.back().kind == bracket; }
  bool isAnywhereInside(ir::Tok bracket) const;
  /// The `label` of the innermost open bracket.
  StringRef label() const { return open.empty() ? "" : open.back().label; }
  bool hasWord(StringRef word) const;
  /// How many results it names, if it is no more than `%a, %b:2 =`; else 0.
  unsigned namedResults() const;
};

/// 1 for an opening bracket, -1 for a closing one, else 0.
int nestingChange(ir::Tok kind);
/// Which item of `%a, %b : A, B` the tokens end in, among the values or among their types.
unsigned itemAtEnd(ArrayRef<ir::FileToken> tokens);

}  // namespace oplens::lsp
