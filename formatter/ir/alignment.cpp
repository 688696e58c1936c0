#include "formatter/ir/alignment.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "formatter/ir/tables.h"

namespace oplens::formatter {
namespace {

/// A line that is indented less than this from the one above may meet a token there by chance.
constexpr unsigned kBeyondHanging = 7;
// These two keep contrived input from costing quadratic time and space.
constexpr unsigned kLastAlignedColumn = 1000;
constexpr unsigned kMostAnchorsTried = 64;

bool opensClause(const Pieces& pieces, PieceId id) {
  if (pieces[id].role == Role::Dictionary) return true;
  const Tok next = pieces.kind(id + 1);
  return pieces.kind(id) == Tok::BareId && pieces[id].role != Role::OpName &&
         (next == Tok::LParen || next == Tok::LSquare || next == Tok::LBrace || next == Tok::Equal);
}

/// Whether an author would line the two up: two clauses, `:` and `->`, or anything with the first
/// operand or the first type.
bool mayLineUp(const Pieces& pieces, PieceId id, PieceId anchor) {
  const auto leadsToTypes = [&](PieceId at) {
    return pieces.kind(at) == Tok::Colon || pieces.kind(at) == Tok::Arrow;
  };
  return pieces[anchor - 1].role == Role::OpName || leadsToTypes(anchor - 1) ||
         (leadsToTypes(id) && leadsToTypes(anchor)) ||
         (opensClause(pieces, id) && opensClause(pieces, anchor));
}

}  // namespace

const Line& Alignment::lineOf(PieceId id) const {
  return *std::prev(
      llvm::partition_point(lines_, [&](const Line& line) { return line.first <= id; }));
}

unsigned Alignment::formattedColumn(PieceId id) const {
  if (directives_.isVerbatim(pieces_.range(id).begin)) return pieces_.writtenColumn(id);
  unsigned column = 0;
  for (; !pieces_[id].startsLine; --id) {
    column += pieces_.blanksBefore(id);
    const StringRef before = pieces_.spelling(id - 1);
    // A dialect's body may span lines, and its last one does not move.
    const size_t lineBreak = before.find_last_of("\r\n");
    if (lineBreak != StringRef::npos) return column + widthOf(before.drop_front(lineBreak + 1));
    column += pieces_.width(id - 1);
  }
  return column + lineOf(id).indent;
}

bool Alignment::mayBeAligned(PieceId id) const {
  return pieces_.tokens()[id].startsLine && !directives_.isVerbatim(pieces_.range(id).begin);
}

std::optional<unsigned> Alignment::under(PieceId id, PieceId anchor, unsigned offset,
                                         unsigned leastDepth) const {
  if (pieces_[anchor].startsLine || !mayBeAligned(id)) return std::nullopt;
  const unsigned indent = pieces_.writtenColumn(id);
  if (indent > kLastAlignedColumn || pieces_.writtenColumn(anchor, indent) + offset != indent) {
    return std::nullopt;
  }
  const unsigned column = formattedColumn(anchor) + offset;
  if (column > kLastAlignedColumn || column < lineOf(anchor).indent + leastDepth) {
    return std::nullopt;
  }
  return column;
}

std::optional<unsigned> Alignment::ofItems(PieceId opener) const {
  if (pieces_[opener].alignsNothing) return std::nullopt;
  for (PieceId id = opener + 1; id < pieces_.partner(opener); id = pieces_.after(id)) {
    if (!pieces_[id].startsLine || continuesItem(pieces_, id)) continue;
    if (const auto column = under(id, opener + 1, 0, 0)) return column;
    if (const auto column = under(id, opener, 1, kBeyondHanging)) return column;
    if (const auto column = under(id, opener, 0, kBeyondHanging)) return column;
  }
  return std::nullopt;
}

std::optional<unsigned> Alignment::ofType(PieceId id, PieceId opener) const {
  if (pieces_[opener].role != Role::Operands || pieces_[opener].alignsNothing) return std::nullopt;
  const PieceId end = std::min(id - 1, opener + kMostAnchorsTried);
  for (PieceId at = opener + 1; at < end && !pieces_[at].startsLine; ++at) {
    if (pieces_.kind(at) == Tok::Colon) return under(id, at + 1, 0, kBeyondHanging);
  }
  return std::nullopt;
}

std::optional<unsigned> Alignment::ofCloser(PieceId opener) const {
  if (pieces_[opener].alignsNothing) return std::nullopt;
  return under(pieces_.partner(opener), opener, 0, kBeyondHanging);
}

std::optional<unsigned> Alignment::ofClause(PieceId id, PieceId head, PieceId above) const {
  if (pieces_[head].alignsNothing || !mayBeAligned(id)) return std::nullopt;
  const unsigned indent = pieces_.writtenColumn(id);
  if (indent < pieces_.writtenColumn(head, indent) + kBeyondHanging) return std::nullopt;
  if (lineOf(above).alignedIn == head && pieces_.writtenColumn(above) == indent) {
    return lineOf(above).indent;
  }
  PieceId anchor = pieces_.after(head);
  for (unsigned tried = 0; anchor < id && tried < kMostAnchorsTried; ++tried) {
    if (pieces_[anchor].spaced && mayLineUp(pieces_, id, anchor)) {
      const std::optional<unsigned> column = under(id, anchor, 0, 0);
      if (column && *column >= formattedColumn(head) + kBeyondHanging) return column;
    }
    anchor = pieces_.after(anchor);
  }
  return std::nullopt;
}

int Alignment::shiftOfTable(PieceId opener, unsigned hang) const {
  if (!hangsBelowItsBracket(pieces_, opener)) {
    return static_cast<int>(formattedColumn(opener) - pieces_.writtenColumn(opener));
  }
  unsigned leftmost = std::numeric_limits<unsigned>::max();
  for (PieceId id = opener + 1; id < pieces_.partner(opener); ++id) {
    if (pieces_[id].startsLine && !pieces_.closes(id)) {
      leftmost = std::min(leftmost, pieces_.writtenColumn(id));
    }
  }
  return static_cast<int>(hang - leftmost);
}

}  // namespace oplens::formatter
