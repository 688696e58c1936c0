// A table is a list of numbers over several lines, padded so that its columns line up:
//
//   [[ 1,  0, -1],
//    [12,  0, -2]]
//
// It keeps its blanks, and moves as a whole.
#pragma once

#include "formatter/ir/directives.h"
#include "formatter/ir/pieces.h"

namespace oplens::formatter {

/// Sets `Piece::inTable`.
void findTables(Pieces& pieces, const Directives& directives);

/// Whether the first number of the list is on a later line than its `[`.
bool hangsBelowItsBracket(const Pieces& pieces, PieceId opener);

/// Has the table that holds the piece laid out as any other list.
void dissolveTable(Pieces& pieces, PieceId id);

}  // namespace oplens::formatter
