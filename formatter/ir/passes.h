// The passes that decide the layout of IR, in the order in which they run.
#pragma once

#include <vector>

#include "formatter/ir/directives.h"
#include "formatter/ir/op_layout.h"
#include "formatter/ir/pieces.h"

namespace oplens::formatter {

/// Gives pieces their roles, and marks those that are laid out as the start of a statement.
void findStructure(Pieces& pieces);

/// Sets `Piece::spaced`.
void chooseSpacing(Pieces& pieces, OpLayouts& layouts);

struct Line {
  PieceId first = 0;
  unsigned indent = 0;
  unsigned commentIndent = 0;  ///< For the comments on the lines just above it.
  PieceId alignedIn = 0;  ///< The bracket or the statement in which it is aligned; 0 if it is not.
};

/// Whether a line in a group goes on with the item of the line above.
inline bool continuesItem(const Pieces& pieces, PieceId id) {
  return pieces.kind(id - 1) == Tok::Equal || pieces.kind(id) == Tok::Arrow;
}

/// One for each piece that starts a line, `Pieces::end()` included.
std::vector<Line> indentLines(const Pieces& pieces, const Directives& directives);

/// Sets `Piece::startsLine` on further pieces, until the lines fit or no place to break is left.
void breakLongLines(Pieces& pieces, const Directives& directives, unsigned maxWidth);

}  // namespace oplens::formatter
