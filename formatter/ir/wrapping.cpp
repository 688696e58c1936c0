// Breaks long lines in rounds. Each round breaks every long line at its best kind of place, and the
// lines are indented anew. It ends when no line can be broken, so a second pass changes nothing.
// An aligned line that is still too long then loses its alignment, and the rounds go on.

#include <algorithm>
#include <tuple>

#include "core/ir/parse/statements.h"
#include "formatter/ir/passes.h"
#include "formatter/ir/tables.h"

namespace oplens::formatter {
namespace {

/// Real ops take under ten. The bound keeps a contrived line from costing quadratic time.
constexpr unsigned kMaxRounds = 100;
/// A break after less text than a hanging indent gains nothing.
constexpr unsigned kLeastGain = 4;

/// Best first.
enum class BreakKind : uint8_t { Statement, Clause, Arrow, Types, Conversion, FirstItem, Item };

struct Break {
  PieceId before = 0;
  PieceId group = 0;  ///< The opener around it; 0 outside any.
  uint16_t depth = 0;
  BreakKind kind = BreakKind::Item;

  auto rank() const { return std::tie(depth, kind, group); }
};

class BreakFinder {
 public:
  explicit BreakFinder(const Pieces& pieces) : pieces_(pieces) {}

  /// In the order of the text.
  std::vector<Break> run() && {
    find(0, Pieces::kFirst, pieces_.end(), 0);
    return std::move(breaks_);
  }

 private:
  void find(PieceId group, PieceId begin, PieceId end, uint16_t depth) {
    const bool isBlock = group == 0 || pieces_[group].role == Role::Region;
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      if (const std::optional<BreakKind> kind = isBlock ? inOp(id) : inGroup(id, group)) {
        breaks_.push_back({id, group, depth, *kind});
      }
      if (pieces_.opens(id) && isBreakable(id)) find(id, id + 1, pieces_.partner(id), depth + 1);
    }
    if (isBlock && group != 0 && begin < end) {
      breaks_.push_back({end, group, depth, BreakKind::Statement});
    }
  }

  /// A type, a map and a location each read as one word.
  bool isBreakable(PieceId opener) const {
    const Role role = pieces_[opener].role;
    if (role != Role::Parameters) return role != Role::Affine && role != Role::Location;
    const StringRef word = pieces_.word(opener - 1);
    return word == "dense" || word == "sparse" || word == "array";
  }

  bool startsClause(PieceId id) const {
    if (ir::startsMainClause(pieces_.word(id), pieces_.kind(id + 1))) return true;
    const bool isProperties = pieces_.kind(id) == Tok::Less && pieces_.opens(id) &&
                              pieces_[id + 1].role == Role::Dictionary && pieces_[id].spaced;
    return (pieces_[id].role == Role::Dictionary || isProperties) &&
           pieces_.kind(id - 1) != Tok::Equal && pieces_.word(id - 1) != "attributes";
  }

  bool startsTypes(PieceId id) const {
    return pieces_.kind(id) == Tok::Colon && pieces_[id].spaced;
  }

  std::optional<BreakKind> inOp(PieceId id) const {
    if (pieces_[id].startsStatement) return BreakKind::Statement;
    if (startsClause(id)) return BreakKind::Clause;
    if (pieces_.kind(id) == Tok::Arrow) return BreakKind::Arrow;
    if (startsTypes(id)) return BreakKind::Types;
    if (ir::leadsToTarget(pieces_.word(id))) return BreakKind::Conversion;
    if (pieces_.kind(id - 1) == Tok::Comma && pieces_[id].role != Role::Result) {
      return BreakKind::Item;
    }
    return startsLesserClause(id) ? std::optional(BreakKind::Item) : std::nullopt;
  }

  /// `inner_tiles = [8]`, `padding_value(%x)`, or the sizes after a slice's offsets.
  bool startsLesserClause(PieceId id) const {
    if (!pieces_[id].spaced || pieces_[id - 1].role == Role::OpName) return false;
    if (pieces_.kind(id) == Tok::LSquare) return pieces_.kind(id - 1) == Tok::RSquare;
    const Tok next = pieces_.kind(id + 1);
    const bool followsOperand = pieces_.closes(id - 1) || pieces_.kind(id - 1) == Tok::ValueId;
    return followsOperand && pieces_.kind(id) == Tok::BareId &&
           (next == Tok::Equal || next == Tok::LParen || next == Tok::LSquare);
  }

  std::optional<BreakKind> inGroup(PieceId id, PieceId group) const {
    const Role role = pieces_[group].role;
    if (role == Role::Arguments && id == group + 1) return BreakKind::FirstItem;
    if (role == Role::Operands && startsTypes(id)) return BreakKind::Types;
    if (pieces_.kind(id - 1) != Tok::Comma || pieces_[id].role == Role::Region) return std::nullopt;
    return role == Role::Dictionary ? BreakKind::Clause : BreakKind::Item;
  }

  const Pieces& pieces_;
  std::vector<Break> breaks_;
};

class LineBreaker {
 public:
  LineBreaker(Pieces& pieces, unsigned maxWidth) : pieces_(pieces), maxWidth_(maxWidth) {}

  bool isTooLong(const Line& line, PieceId end) {
    return measure(line, end) && endColumn(end - 1) > maxWidth_;
  }

  /// `breaks` are those within the line. False if it fits or nothing can be done.
  bool shorten(const Line& line, PieceId end, ArrayRef<Break> breaks) {
    if (breaks.empty() || !isTooLong(line, end)) return false;
    const Break* best = nullptr;
    for (const Break& place : breaks) {
      if (helps(place) && (best == nullptr || place.rank() < best->rank())) best = &place;
    }
    if (best == nullptr) return false;
    if (best->kind == BreakKind::Arrow && endColumn(best->before - 1) > maxWidth_) {
      // The line must break earlier anyway, and then the types may well fit on one.
      const Break* types = llvm::find_if(breaks, [&](const Break& place) {
        return place.kind == BreakKind::Types && place.group == best->group && helps(place);
      });
      if (types != breaks.end() && types->before < best->before) best = types;
    }
    SmallVector<PieceId, 16> places;
    for (const Break& place : breaks) {
      if (place.rank() == best->rank() && helps(place)) places.push_back(place.before);
    }
    if (best->kind == BreakKind::Item) {
      fill(places, /*knowsIndent=*/pieces_.kind(line.first - 1) == Tok::Comma ||
                       line.first == best->group + 1);
    } else {
      for (const PieceId id : places) breakBefore(id);
    }
    return true;
  }

 private:
  void breakBefore(PieceId id) {
    pieces_[id].startsLine = true;
    if (pieces_[id].inTable) dissolveTable(pieces_, id);
  }

  /// False if a dialect body in the line spans several, which must stay as they are.
  bool measure(const Line& line, PieceId end) {
    line_ = line;
    ends_.clear();
    size_t column = line.indent;
    for (PieceId id = line.first; id < end; ++id) {
      if (pieces_.spelling(id).find_first_of("\r\n") != StringRef::npos) return false;
      if (id > line.first) column += pieces_.blanksBefore(id);
      column += pieces_.width(id);
      ends_.push_back(column);
    }
    lastGroup_ = 0;
    return true;
  }

  PieceId lineEnd() const { return line_.first + static_cast<PieceId>(ends_.size()); }
  size_t endColumn(PieceId id) const { return ends_[std::min(id, lineEnd() - 1) - line_.first]; }

  /// Whether the group reaches past the width, with the punctuation that clings to its end.
  bool overflows(PieceId group) {
    if (group != lastGroup_) {
      PieceId last = pieces_.partner(group);
      while (last + 1 < lineEnd() && (!pieces_[last + 1].spaced || last + 2 == lineEnd())) ++last;
      lastGroup_ = group;
      lastGroupOverflows_ = endColumn(last) > maxWidth_;
    }
    return lastGroupOverflows_;
  }

  bool helps(const Break& place) {
    if (place.group != 0 && !overflows(place.group)) return false;
    return place.kind == BreakKind::Statement || place.kind == BreakKind::Item ||
           endColumn(place.before - 1) > line_.indent + kLeastGain;
  }

  /// Breaks before each item that does not fit. Where the next line's indent is not yet known, it
  /// stops at the first.
  void fill(ArrayRef<PieceId> items, bool knowsIndent) {
    size_t shift = 0;
    for (size_t i = 0; i < items.size(); ++i) {
      const PieceId last = (i + 1 < items.size() ? items[i + 1] : lineEnd()) - 1;
      if (endColumn(last) - shift <= maxWidth_) continue;
      breakBefore(items[i]);
      if (!knowsIndent) return;
      shift = endColumn(items[i] - 1) + 1 - line_.indent;
    }
  }

  Pieces& pieces_;
  const size_t maxWidth_;
  Line line_;
  std::vector<size_t> ends_;  ///< The column after each piece of the line.
  PieceId lastGroup_ = 0;
  bool lastGroupOverflows_ = false;
};

/// Where what is aligned in the line ends. Before that, it is better to hang than to break.
PieceId endOfAligned(const Pieces& pieces, const Line& line, PieceId lineEnd) {
  if (line.alignedIn == 0) return line.first;
  return pieces[line.alignedIn].startsStatement ? lineEnd : pieces.partner(line.alignedIn);
}

bool hangLongAlignedLines(Pieces& pieces, ArrayRef<Line> lines, LineBreaker& breaker) {
  bool changed = false;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const Line& line = lines[i];
    if (line.alignedIn == 0 || !breaker.isTooLong(line, lines[i + 1].first)) continue;
    if (pieces[line.first].inTable) dissolveTable(pieces, line.first);
    pieces[line.alignedIn].alignsNothing = changed = true;
  }
  return changed;
}

}  // namespace

void breakLongLines(Pieces& pieces, const Directives& directives, unsigned maxWidth) {
  std::vector<Break> all = BreakFinder(pieces).run();
  std::erase_if(all, [&](const Break& place) {
    return !directives.mayBreakAt(pieces.range(place.before).begin);
  });
  LineBreaker breaker(pieces, maxWidth);
  bool changed = true;
  for (unsigned round = 0; changed && round < kMaxRounds; ++round) {
    changed = false;
    const std::vector<Line> lines = indentLines(pieces, directives);
    ArrayRef<Break> rest = all;
    for (size_t i = 0; i + 1 < lines.size(); ++i) {
      const PieceId end = lines[i + 1].first;
      const PieceId kept = std::min(endOfAligned(pieces, lines[i], end), end - 1);
      rest = rest.drop_while([&](const Break& place) { return place.before <= kept; });
      const auto within = rest.take_while([&](const Break& place) { return place.before < end; });
      changed |= breaker.shorten(lines[i], end, within);
    }
    changed = changed || hangLongAlignedLines(pieces, lines, breaker);
  }
}

}  // namespace oplens::formatter
