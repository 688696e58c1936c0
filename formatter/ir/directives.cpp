#include "formatter/ir/directives.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/ir/lit/expectations.h"
#include "core/ir/lit/pattern.h"
#include "core/source/line_index.h"
#include "formatter/off_regions.h"

namespace oplens::formatter {
namespace {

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
    for (const ir::lit::LineReference reference : ir::lit::lineReferencesIn(words)) {
      pin(line, line + reference.distance);
      if (reference.hasColumn) verbatim_.push_back(rangeOf(line + reference.distance));
    }
  }

  void read(const ir::lit::Expectation& expectation) {
    if (expectation.line) pin(lines_.lineOf(expectation.comment.begin), *expectation.line);
  }

 private:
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
    : script_(text), checkers_(ir::lit::findCheckers(script_, text)) {
  std::vector<Range> verbatim = offRegions(text, comments);
  std::vector<Range> counted;
  std::optional<LineCounter> counter;
  for (const Range comment : comments) {
    const StringRef words = comment.in(text);
    if (!LineCounter::mayCount(words)) continue;
    if (!counter) counter.emplace(text, counted, verbatim);
    counter->read(comment);
  }
  if (counter) {
    for (const ir::lit::Expectation& expectation : ir::lit::readExpectations(text, comments)) {
      counter->read(expectation);
    }
  }
  verbatim_ = RangeSet(std::move(verbatim));
  counted_ = RangeSet(std::move(counted));
}

}  // namespace oplens::formatter
