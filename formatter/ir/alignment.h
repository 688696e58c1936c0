// Lines that the author lined up with a token above them move with that token.
//
//   f( %a,         f(%a,
//      %b)    ->     %b)
//
// The distance between the two is kept, so text that is already formatted never moves.
#pragma once

#include <optional>
#include <vector>

#include "formatter/ir/passes.h"

namespace oplens::formatter {

/// Each function gives an indent in the formatted text, or nothing if the line is not aligned.
class Alignment {
 public:
  /// `lines` grows as they are placed, and holds those above the line that is asked about.
  Alignment(const Pieces& pieces, const Directives& directives, const std::vector<Line>& lines)
      : pieces_(pieces), directives_(directives), lines_(lines) {}

  /// For all the lines directly in a group, if one is under its bracket or its first item.
  std::optional<unsigned> ofItems(PieceId opener) const;
  /// For a line of `ins(%a, %b : T, U)` that is under the first type.
  std::optional<unsigned> ofType(PieceId id, PieceId opener) const;
  std::optional<unsigned> ofCloser(PieceId opener) const;
  /// For a line that continues the statement at `head`, as `outs(...)` does under `ins(...)`.
  /// `above` starts the statement's line before this one, or is `head`.
  std::optional<unsigned> ofClause(PieceId id, PieceId head, PieceId above) const;
  /// How far the lines of a table move. If it opens at the end of a line, they hang at `hang`.
  int shiftOfTable(PieceId opener, unsigned hang) const;

 private:
  const Line& lineOf(PieceId id) const;
  unsigned formattedColumn(PieceId id) const;
  /// False for a line that `--max-width` broke off, or that is left alone.
  bool mayBeAligned(PieceId id) const;
  /// If the line is written `offset` columns to the right of the anchor, and ends up at least
  /// `leastDepth` columns deeper than the anchor's line.
  std::optional<unsigned> under(PieceId id, PieceId anchor, unsigned offset,
                                unsigned leastDepth) const;

  const Pieces& pieces_;
  const Directives& directives_;
  const std::vector<Line>& lines_;
};

}  // namespace oplens::formatter
