#include <utility>

#include "formatter/ir/passes.h"

namespace oplens::formatter {
namespace {

constexpr unsigned kStep = 2;

class Indenter {
 public:
  explicit Indenter(const Pieces& pieces) : pieces_(pieces) {}

  std::vector<Line> run() && {
    indentBlock(Pieces::kFirst, pieces_.end(), 0);
    place(pieces_.end(), 0);
    return std::move(lines_);
  }

 private:
  void place(PieceId id, unsigned indent, unsigned commentOffset = 0) {
    if (!pieces_[id].startsLine) return;
    lines_.push_back(
        {id, static_cast<uint16_t>(indent), static_cast<uint16_t>(indent + commentOffset)});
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
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      const Piece& piece = pieces_[id];
      if (piece.startsStatement) {
        const bool isLabel = pieces_.kind(id) == Tok::BlockId && indent > 0;
        current = column = isLabel ? indent - kStep : indent;
        hang = isLabel ? 2 * kStep : hangOf(id, end);
      } else if (piece.startsLine) {
        current = opensRegion(id) || piece.role == Role::Alternative ? column : column + hang;
      }
      place(id, current);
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

  /// A group adds a level only if a line starts directly in it, so `({` and `<{` count once.
  void indentGroup(PieceId opener, unsigned base, unsigned step) {
    const PieceId closer = pieces_.partner(opener);
    const bool isLevel = holdsLines(opener);
    // Below a bracket that opens its line, items line up with the first instead of one past it.
    const Piece& first = pieces_[opener + 1];
    const bool linesUp = pieces_[opener].startsLine && !first.startsLine;
    const unsigned depth = !linesUp ? step : first.spaced ? 2 : 1;
    const unsigned inner = isLevel ? base + depth : base;
    unsigned current = inner;
    for (PieceId id = opener + 1; id < closer; id = pieces_.after(id)) {
      if (pieces_[id].startsLine) {
        const bool continuesItem =
            pieces_.kind(id - 1) == Tok::Equal || pieces_.kind(id) == Tok::Arrow;
        current = continuesItem ? inner + kStep : inner;
        place(id, current);
      }
      if (opensRegion(id)) {
        indentRegion(id, current);
      } else if (pieces_.opens(id)) {
        indentGroup(id, current, isLevel || pieces_[pieces_.partner(id)].startsLine ? kStep : step);
      }
    }
    place(closer, base, kStep);
  }

  const Pieces& pieces_;
  std::vector<Line> lines_;
};

}  // namespace

std::vector<Line> indentLines(const Pieces& pieces) { return Indenter(pieces).run(); }

}  // namespace oplens::formatter
