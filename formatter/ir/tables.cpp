#include "formatter/ir/tables.h"

#include <utility>
#include <vector>

namespace oplens::formatter {
namespace {

bool isCell(const Pieces& pieces, PieceId id) {
  return pieces.kind(id) == Tok::Integer || pieces.kind(id) == Tok::Float ||
         pieces.word(id) == "true" || pieces.word(id) == "false";
}

bool mayBeInTable(const Pieces& pieces, PieceId id) {
  const Tok kind = pieces.kind(id);
  return kind == Tok::Comma || kind == Tok::LSquare || kind == Tok::RSquare || kind == Tok::Minus ||
         kind == Tok::LParen || kind == Tok::RParen || isCell(pieces, id);
}

/// A number with its sign, by the columns where it is written.
struct Cell {
  unsigned begin = 0;
  unsigned point = 0;  ///< Of the decimal point; `end` if there is none.
  unsigned end = 0;
  bool isPadded = false;  ///< More blanks come before it than `fmt` would write.
};

/// Compares the numbers of each line with those of the line above.
class ColumnCounter {
 public:
  void add(Cell cell) {
    row_.push_back(cell);
    isPadded_ |= cell.isPadded;
  }

  void endRow() {
    if (row_.empty()) return;
    for (const auto& [upper, lower] : llvm::zip(above_, row_)) {
      ++pairs_;
      if (upper.begin != lower.begin && upper.point != lower.point && upper.end != lower.end) {
        continue;
      }
      ++linedUp_;
      isUneven_ |= upper.begin != lower.begin || upper.end != lower.end;
    }
    above_ = std::exchange(row_, {});
  }

  /// A row or two may have slipped.
  bool sawTable() const { return isPadded_ && isUneven_ && 4 * linedUp_ >= 3 * pairs_; }

 private:
  std::vector<Cell> above_;
  std::vector<Cell> row_;
  size_t pairs_ = 0;
  size_t linedUp_ = 0;
  bool isPadded_ = false;
  bool isUneven_ = false;  ///< Numbers of one width line up with no padding.
};

bool isTable(const Pieces& pieces, const Directives& directives, PieceId opener) {
  if (directives.isVerbatim(pieces.range(opener).begin)) return false;
  unsigned column = pieces.writtenColumn(opener);
  const unsigned leastIndent = hangsBelowItsBracket(pieces, opener) ? 0 : column;
  ColumnCounter counter;
  bool followsCloser = false;  // On a line that starts with one, which may move on its own.
  for (PieceId id = opener + 1; id <= pieces.partner(opener); ++id) {
    if (pieces[id].startsLine) {
      counter.endRow();
      column = pieces.writtenColumn(id);
      followsCloser = pieces.closes(id);
      if (column < leastIndent && !followsCloser) return false;
      if (directives.isVerbatim(pieces.range(id).begin)) return false;
    } else {
      if (!pieces.gapBefore(id).in(pieces.text()).ltrim(' ').empty()) return false;
      column += pieces.range(id).begin - pieces.range(id - 1).begin;
    }
    if (!isCell(pieces, id)) continue;
    if (followsCloser) return false;
    const PieceId first = pieces.kind(id - 1) == Tok::Minus && !pieces[id].startsLine ? id - 1 : id;
    const StringRef digits = pieces.spelling(id);
    const unsigned usualBlanks = pieces.opens(first - 1) ? 0 : 1;
    counter.add(
        {.begin = column - (pieces.range(id).begin - pieces.range(first).begin),
         .point = column + static_cast<unsigned>(digits.split('.').first.size()),
         .end = column + pieces.range(id).size(),
         .isPadded = !pieces[first].startsLine && pieces.gapBefore(first).size() > usualBlanks});
  }
  counter.endRow();
  return counter.sawTable();
}

}  // namespace

bool hangsBelowItsBracket(const Pieces& pieces, PieceId opener) {
  for (PieceId id = opener + 1; id < pieces.partner(opener); ++id) {
    if (pieces[id].startsLine) return true;
    if (isCell(pieces, id)) break;
  }
  return false;
}

void findTables(Pieces& pieces, const Directives& directives) {
  for (PieceId id = Pieces::kFirst; id < pieces.end(); ++id) {
    if (pieces.kind(id) != Tok::LSquare) continue;
    const PieceId opener = id;
    const PieceId closer = pieces.partner(opener);
    bool spansLines = false;
    while (id < closer && mayBeInTable(pieces, id + 1)) spansLines |= pieces[++id].startsLine;
    if (id < closer || !spansLines || !isTable(pieces, directives, opener)) continue;
    for (PieceId inner = opener + 1; inner <= closer; ++inner) pieces[inner].inTable = true;
  }
}

void dissolveTable(Pieces& pieces, PieceId id) {
  while (pieces[id - 1].inTable) --id;
  for (; pieces[id].inTable; ++id) pieces[id].inTable = false;
}

}  // namespace oplens::formatter
