// The passes that decide the layout of IR, in the order in which they run.
#pragma once

#include <cstdint>
#include <vector>

#include "formatter/ir/directives.h"
#include "formatter/ir/pieces.h"

namespace oplens::formatter {

/// Gives pieces their roles, and marks those that are laid out as the start of a statement.
void findStructure(Pieces& pieces);

/// Sets `Piece::spaced`.
void chooseSpacing(Pieces& pieces);

struct Line {
  PieceId first = 0;
  uint16_t indent = 0;
  uint16_t commentIndent = 0;  ///< For the comments on the lines just above it.
};

/// One for each piece that starts a line, `Pieces::end()` included.
std::vector<Line> indentLines(const Pieces& pieces);

/// Sets `Piece::startsLine` on further pieces, until the lines fit or no place to break is left.
void breakLongLines(Pieces& pieces, const Directives& directives, unsigned maxWidth);

}  // namespace oplens::formatter
