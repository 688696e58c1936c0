#include <algorithm>
#include <optional>
#include <utility>

#include "formatter/ir/alignment.h"
#include "formatter/ir/passes.h"

namespace oplens::formatter {
namespace {

constexpr unsigned kStep = 2;

class Indenter {
 public:
  Indenter(const Pieces& pieces, const Directives& directives)
      : pieces_(pieces), alignment_(pieces, directives, lines_) {}

  std::vector<Line> run() && {
    indentBlock(Pieces::kFirst, pieces_.end(), 0);
    place(pieces_.end(), 0);
    return std::move(lines_);
  }

 private:
  void place(PieceId id, unsigned indent, unsigned commentOffset = 0, PieceId alignedIn = 0) {
    if (pieces_[id].startsLine) lines_.push_back({id, indent, indent + commentOffset, alignedIn});
  }

  bool opensRegion(PieceId id) const {
    return pieces_[id].role == Role::Region && pieces_.opens(id);
  }

  /// `(%in: f32) {` on a line of its own carries its region with it, as MLIR prints `linalg.map`.
  bool hangsFromItsLine(PieceId region) const {
    if (pieces_[region].hangs) return true;
    const PieceId arguments = pieces_.partner(region - 1);
    return pieces_[region - 1].role == Role::Arguments && pieces_[arguments].startsLine &&
           pieces_.kind(arguments - 1) != Tok::SymbolId;
  }

  /// A signature, or a header with ops right below it, hangs twice as far so as to stand apart.
  unsigned hangOf(PieceId head, PieceId end) const {
    for (PieceId id = head; id < end; id = pieces_.after(id)) {
      if (id > head && pieces_[id].startsStatement) break;
      if (pieces_[id].role == Role::Arguments && pieces_.kind(id - 1) == Tok::SymbolId) {
        return 2 * kStep;
      }
      if (!opensRegion(id)) continue;
      const bool hasOpsBelow = pieces_[id + 1].startsLine && pieces_.kind(id + 1) != Tok::BlockId;
      return hasOpsBelow && !hangsFromItsLine(id) ? 2 * kStep : kStep;
    }
    return kStep;
  }

  void indentBlock(PieceId begin, PieceId end, unsigned indent) {
    unsigned column = indent;   // Of the statement.
    unsigned current = indent;  // Of its latest line.
    unsigned hang = kStep;
    PieceId head = begin;
    PieceId above = begin;
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      const Piece& piece = pieces_[id];
      if (piece.startsStatement) {
        const bool isLabel = pieces_.kind(id) == Tok::BlockId && indent > 0;
        current = column = isLabel ? indent - kStep : indent;
        hang = isLabel ? 2 * kStep : hangOf(id, end);
        head = above = id;
        place(id, current);
      } else if (piece.startsLine && (opensRegion(id) || piece.role == Role::Alternative)) {
        current = column;
        place(id, current);
      } else if (piece.startsLine) {
        const std::optional<unsigned> aligned =
            alignment_.ofClause(id, head, std::exchange(above, id));
        current = aligned.value_or(column + hang);
        place(id, current, 0, aligned ? head : 0);
      }
      if (opensRegion(id)) {
        if (!hangsFromItsLine(id)) current = column;
        indentRegion(id, current);
        hang = kStep;
      } else if (pieces_.opens(id)) {
        const bool hangs = current == column && pieces_.kind(id) == Tok::LParen &&
                           !pieces_[pieces_.partner(id)].startsLine;
        indentGroup(id, current, hangs ? hang : kStep);
      }
    }
  }

  void indentRegion(PieceId opener, unsigned base) {
    indentBlock(opener + 1, pieces_.partner(opener), base + kStep);
    place(pieces_.partner(opener), base, kStep);
  }

  bool holdsLines(PieceId opener) const {
    for (PieceId id = opener + 1; id < pieces_.partner(opener); id = pieces_.after(id)) {
      if (pieces_[id].startsLine && !opensRegion(id)) return true;
    }
    return false;
  }

  void indentTable(PieceId opener, unsigned base) {
    const int shift = alignment_.shiftOfTable(opener, base + kStep);
    for (PieceId id = opener + 1; id <= pieces_.partner(opener); ++id) {
      if (!pieces_[id].startsLine) continue;
      const int shifted = static_cast<int>(pieces_.writtenColumn(id)) + shift;
      place(id, std::max(shifted, static_cast<int>(base)), pieces_.closes(id) ? kStep : 0, opener);
    }
  }

  /// A group adds a level only if a line starts directly in it, so `({` and `<{` count once.
  void indentGroup(PieceId opener, unsigned base, unsigned step) {
    if (pieces_[opener + 1].inTable) return indentTable(opener, base);
    const PieceId closer = pieces_.partner(opener);
    const bool isLevel = holdsLines(opener);
    // Below a bracket that opens its line, items line up with the first instead of one past it.
    const Piece& first = pieces_[opener + 1];
    const bool linesUp = pieces_[opener].startsLine && !first.startsLine;
    const unsigned depth = !linesUp ? step : first.spaced ? 2 : 1;
    const std::optional<unsigned> aligned = isLevel ? alignment_.ofItems(opener) : std::nullopt;
    const unsigned inner = aligned.value_or(isLevel ? base + depth : base);
    unsigned current = inner;
    for (PieceId id = opener + 1; id < closer; id = pieces_.after(id)) {
      if (pieces_[id].startsLine) {
        const std::optional<unsigned> underType = alignment_.ofType(id, opener);
        current = underType.value_or(continuesItem(pieces_, id) ? inner + kStep : inner);
        place(id, current, 0, aligned || underType ? opener : 0);
      }
      if (opensRegion(id)) {
        indentRegion(id, current);
      } else if (pieces_.opens(id)) {
        indentGroup(id, current, isLevel || pieces_[pieces_.partner(id)].startsLine ? kStep : step);
      }
    }
    if (!pieces_[closer].startsLine) return;
    const std::optional<unsigned> underOpener = alignment_.ofCloser(opener);
    place(closer, underOpener.value_or(base), kStep, underOpener ? opener : 0);
  }

  const Pieces& pieces_;
  std::vector<Line> lines_;
  Alignment alignment_;
};

}  // namespace

std::vector<Line> indentLines(const Pieces& pieces, const Directives& directives) {
  return Indenter(pieces, directives).run();
}

}  // namespace oplens::formatter
