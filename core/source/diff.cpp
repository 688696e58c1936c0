#include "core/source/diff.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace oplens {
namespace {

using Lines = std::vector<StringRef>;

/// Each line keeps its break.
Lines splitLines(StringRef text) {
  Lines lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.take_front(length));
    text = text.drop_front(length);
  }
  return lines;
}

/// Lines `before` give way to lines `after`.
struct Change {
  Range before;
  Range after;
};

/// Myers' search for the fewest changes. It gives up on the optimum after `kMaxCost` steps and
/// goes on from the furthest point reached, so that its time stays linear in the length.
class LineDiff {
 public:
  LineDiff(const Lines& before, const Lines& after) : before_(before), after_(after) {}

  std::vector<Change> run() && {
    while (x_ < before_.size() || y_ < after_.size()) advance();
    return std::move(changes_);
  }

 private:
  static constexpr int kMaxCost = 400;
  static constexpr int kUnreached = -1;

  /// `frontiers_[cost][diagonal + cost]` is the furthest x, counted from `x_`.
  int reached(int cost, int diagonal) const {
    return std::abs(diagonal) > cost ? kUnreached : frontiers_[cost][diagonal + cost];
  }

  struct Step {
    int x = kUnreached;
    bool inserts = false;
  };

  Step stepInto(int cost, int diagonal) const {
    const int inserted = reached(cost - 1, diagonal + 1);
    const int deleted = reached(cost - 1, diagonal - 1);
    const bool canInsert = inserted != kUnreached && y_ + (inserted - diagonal) <= after_.size();
    const bool canDelete = deleted != kUnreached && x_ + deleted < before_.size();
    if (canInsert && (!canDelete || inserted > deleted)) return {inserted, true};
    return canDelete ? Step{deleted + 1, false} : Step{};
  }

  int slide(int x, int diagonal) const {
    while (x_ + x < before_.size() && y_ + (x - diagonal) < after_.size() &&
           before_[x_ + x] == after_[y_ + (x - diagonal)]) {
      ++x;
    }
    return x;
  }

  void advance() {
    const auto total = static_cast<int>(before_.size() - x_ + after_.size() - y_);
    frontiers_ = {{slide(0, 0)}};
    int cost = 0;
    int best = 0;
    int progress = 2 * frontiers_[0][0];
    while (progress < total && cost < kMaxCost) {
      ++cost;
      progress = 0;
      frontiers_.emplace_back(2 * cost + 1, kUnreached);
      for (int diagonal = -cost; diagonal <= cost; diagonal += 2) {
        const Step step = stepInto(cost, diagonal);
        if (step.x == kUnreached) continue;
        const int x = frontiers_[cost][diagonal + cost] = slide(step.x, diagonal);
        const int lines = 2 * x - diagonal;
        if (lines > progress || (lines == progress && std::abs(diagonal) < std::abs(best))) {
          progress = lines;
          best = diagonal;
        }
      }
    }
    commit(cost, best);
  }

  void commit(int cost, int diagonal) {
    const int endX = reached(cost, diagonal);
    const int endY = endX - diagonal;
    std::vector<Change> steps;
    for (; cost > 0; --cost) {
      const Step step = stepInto(cost, diagonal);
      const Offset x = x_ + step.x;
      const Offset y = y_ + (step.x - diagonal);
      steps.push_back(step.inserts ? Change{{x, x}, {y - 1, y}} : Change{{x - 1, x}, {y, y}});
      diagonal += step.inserts ? 1 : -1;
    }
    for (const Change& step : llvm::reverse(steps)) {
      if (!changes_.empty() && changes_.back().before.end == step.before.begin) {
        changes_.back().before.end = step.before.end;
        changes_.back().after.end = step.after.end;
      } else {
        changes_.push_back(step);
      }
    }
    x_ += endX;
    y_ += endY;
  }

  const Lines& before_;
  const Lines& after_;
  size_t x_ = 0;
  size_t y_ = 0;
  std::vector<std::vector<int>> frontiers_;
  std::vector<Change> changes_;
};

StringRef textOf(Range span, const Lines& lines, StringRef text) {
  const auto startOf = [&](Offset line) {
    return line < lines.size() ? Range::of(lines[line], text).begin : text.size();
  };
  return text.slice(startOf(span.begin), startOf(span.end));
}

bool splitsSomething(StringRef text, size_t at) {
  if (at == 0 || at >= text.size()) return false;
  return (text[at] & 0xC0) == 0x80 || (text[at - 1] == '\r' && text[at] == '\n');
}

void addTrimmedEdit(StringRef from, StringRef to, StringRef text, std::vector<Edit>& edits) {
  size_t head = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin();
  while (splitsSomething(from, head) || splitsSomething(to, head)) --head;
  from = from.drop_front(head);
  to = to.drop_front(head);
  size_t tail = 0;
  while (tail < std::min(from.size(), to.size()) &&
         from.drop_back(tail).back() == to.drop_back(tail).back()) {
    ++tail;
  }
  while (splitsSomething(from, from.size() - tail) || splitsSomething(to, to.size() - tail)) --tail;
  from = from.drop_back(tail);
  to = to.drop_back(tail);
  if (from != to) edits.push_back(Edit::replace(Range::of(from, text), to));
}

void printLines(std::string& out, char mark, const Lines& lines, Range span) {
  for (Offset line = span.begin; line < span.end; ++line) {
    out += mark;
    out += lines[line];
    if (!lines[line].ends_with("\n")) out += "\n\\ No newline at end of file\n";
  }
}

constexpr Offset kContextLines = 3;

void printHunk(std::string& out, ArrayRef<Change> changes, const Lines& before,
               const Lines& after) {
  const Offset lead = std::min(kContextLines, changes.front().before.begin);
  const Offset trail = std::min<Offset>(kContextLines, before.size() - changes.back().before.end);
  const auto header = [&](Range first, Range last) {
    const Range span{first.begin - lead, last.end + trail};
    return formatted("{0},{1}", span.empty() ? span.begin : span.begin + 1, span.size());
  };
  out += formatted("@@ -{0} +{1} @@\n", header(changes.front().before, changes.back().before),
                   header(changes.front().after, changes.back().after));
  Offset line = changes.front().before.begin - lead;
  for (const Change& change : changes) {
    printLines(out, ' ', before, {line, change.before.begin});
    printLines(out, '-', before, change.before);
    printLines(out, '+', after, change.after);
    line = change.before.end;
  }
  printLines(out, ' ', before, {line, line + trail});
}

/// As git writes it: a tab ends a name that has a space, and an odder name is a C string.
std::string nameInHeader(StringRef path) {
  const auto isOdd = [](char c) {
    return c == '"' || c == '\\' || (llvm::isASCII(c) && !llvm::isPrint(c));
  };
  if (llvm::none_of(path, isOdd) && path == path.trim()) {
    return path.str() + (path.contains(' ') ? "\t" : "");
  }
  std::string quoted = "\"";
  llvm::raw_string_ostream out(quoted);
  out.write_escaped(path) << '"';
  return quoted;
}

}  // namespace

std::vector<Edit> editsBetween(StringRef before, StringRef after) {
  const Lines from = splitLines(before);
  const Lines to = splitLines(after);
  std::vector<Edit> edits;
  for (const Change& change : LineDiff(from, to).run()) {
    if (change.before.size() != change.after.size()) {
      addTrimmedEdit(textOf(change.before, from, before), textOf(change.after, to, after), before,
                     edits);
      continue;
    }
    for (Offset i = 0; i < change.before.size(); ++i) {
      addTrimmedEdit(from[change.before.begin + i], to[change.after.begin + i], before, edits);
    }
  }
  return edits;
}

RangeSet changedLines(StringRef before, StringRef after) {
  const auto bareLinesOf = [](StringRef text) {
    Lines lines = splitLines(text);
    for (StringRef& line : lines) line = line.rtrim("\r\n");
    return lines;
  };
  const Lines from = bareLinesOf(before);
  const Lines to = bareLinesOf(after);
  std::vector<Range> changed;
  for (const Change& change : LineDiff(from, to).run()) {
    if (change.after.empty()) continue;
    changed.push_back(Range::of(to[change.after.begin], after)
                          .through(Range::of(to[change.after.end - 1], after)));
  }
  return RangeSet(std::move(changed));
}

std::string unifiedDiff(StringRef path, StringRef before, StringRef after) {
  if (before == after) return {};
  const Lines from = splitLines(before);
  const Lines to = splitLines(after);
  const std::vector<Change> changes = LineDiff(from, to).run();
  std::string out = formatted("--- {0}\n+++ {0}\n", nameInHeader(path));
  for (ArrayRef<Change> rest = changes; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() &&
           rest[count].before.begin - rest[count - 1].before.end <= 2 * kContextLines) {
      ++count;
    }
    printHunk(out, rest.take_front(count), from, to);
    rest = rest.drop_front(count);
  }
  return out;
}

}  // namespace oplens
