#include "formatter/ir/directives.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/source/line_index.h"
#include "formatter/off_regions.h"

namespace oplens::formatter {
namespace {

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

Directives::Directives(StringRef text, ArrayRef<Range> comments) : tests_(text, comments) {
  std::vector<Range> verbatim = offRegions(text, comments);
  std::vector<Range> counted;
  std::optional<LineCounter> counter;
  for (const Range comment : comments) {
    const StringRef words = comment.in(text);
    if (!LineCounter::mayCount(words)) continue;
    if (!counter) counter.emplace(text, counted, verbatim);
    counter->read(comment);
  }
  verbatim_ = RangeSet(std::move(verbatim));
  counted_ = RangeSet(std::move(counted));
}

}  // namespace oplens::formatter
