#include "formatter/ir/directives.h"

#include <algorithm>
#include <optional>

#include <llvm/ADT/StringExtras.h>

#include "core/source/line_index.h"
#include "formatter/off_regions.h"

namespace oplens::formatter {
namespace {

void merge(std::vector<Range>& ranges) {
  llvm::sort(ranges);
  std::vector<Range> merged;
  for (const Range range : ranges) {
    if (!merged.empty() && range.begin <= merged.back().end) {
      merged.back() = merged.back().through(range);
    } else {
      merged.push_back(range);
    }
  }
  ranges = std::move(merged);
}

/// Reads `+2` or `-1`; 0 if the text opens with neither.
int64_t consumeDistance(StringRef& text) {
  text = text.ltrim();
  const bool isBack = text.consume_front("-");
  if (!isBack && !text.consume_front("+")) return 0;
  text = text.ltrim();
  uint32_t distance = 0;
  if (text.consumeInteger(10, distance)) return 0;
  return isBack ? -int64_t{distance} : distance;
}

/// Finds the lines that comments point at by their distance.
class LineCounter {
 public:
  LineCounter(StringRef text, std::vector<Range>& counted, std::vector<Range>& verbatim)
      : text_(text), lines_(text), counted_(counted), verbatim_(verbatim) {}

  static bool mayCount(StringRef comment) {
    return comment.contains("expected-") || comment.contains("@LINE") || asks(comment, "ignore");
  }

  void read(Range comment) {
    const StringRef words = comment.in(text_);
    const int64_t line = lines_.lineOf(comment.begin);
    pin(line, line);
    if (words.contains("expected-")) readExpectation(words.split("{{").first, line);
    for (StringRef rest = words; rest.contains("@LINE");) {
      rest = rest.split("@LINE").second;
      const int64_t target = line + consumeDistance(rest);
      pin(line, target);
      // `[[@LINE+1]]:5` counts columns too.
      if (rest.consume_front("]]:") && !rest.empty() && llvm::isDigit(rest.front())) {
        verbatim_.push_back(rangeOf(target));
      }
    }
  }

 private:
  void readExpectation(StringRef head, int64_t line) {
    StringRef where = head.split('@').second;
    const int64_t direction = where.starts_with("below") ? 1 : where.starts_with("above") ? -1 : 0;
    if (direction == 0) return pin(line, line + consumeDistance(where));
    // These skip other expectations, each of which pins its own neighbour in turn.
    pin(line, line + direction);
  }

  Range rangeOf(int64_t line) const {
    return lines_.lineRange(std::clamp<int64_t>(line, 0, lines_.lineCount() - 1));
  }
  void pin(int64_t from, int64_t to) { counted_.push_back(rangeOf(from).through(rangeOf(to))); }

  StringRef text_;
  LineIndex lines_;
  std::vector<Range>& counted_;
  std::vector<Range>& verbatim_;
};

}  // namespace

Directives::Directives(StringRef text, ArrayRef<Range> comments)
    : tests_(text, comments), verbatim_(offRegions(text, comments)) {
  std::optional<LineCounter> counter;
  for (const Range comment : comments) {
    const StringRef words = comment.in(text);
    if (!LineCounter::mayCount(words)) continue;
    if (!counter) counter.emplace(text, counted_, verbatim_);
    counter->read(comment);
  }
  merge(verbatim_);
  merge(counted_);
}

bool Directives::covers(ArrayRef<Range> ranges, Offset offset) {
  const auto* found = llvm::partition_point(ranges, [&](Range r) { return r.end < offset; });
  return found != ranges.end() && found->touches(offset);
}

}  // namespace oplens::formatter
