#include "tests/support/marked_text.h"

#include <gtest/gtest.h>

#include "core/source/edit.h"

namespace oplens {

std::ostream& operator<<(std::ostream& out, Range range) {
  return out << '[' << range.begin << ", " << range.end << ')';
}

namespace test {

MarkedText::MarkedText(StringRef marked) {
  std::vector<size_t> open;
  while (!marked.empty()) {
    const auto here = static_cast<Offset>(text.size());
    if (marked.consume_front("‸")) {
      points.push_back(here);
    } else if (marked.consume_front("«")) {
      open.push_back(ranges.size());
      ranges.push_back({here, here});
    } else if (!open.empty() && marked.consume_front("»")) {
      ranges[open.back()].end = here;
      open.pop_back();
    } else {
      text += marked.front();
      marked = marked.drop_front();
    }
  }
  EXPECT_TRUE(open.empty()) << "a « is never closed";
}

std::string withMarks(StringRef text, std::vector<Range> ranges) {
  llvm::sort(ranges);
  std::vector<Edit> marks;
  for (const Range range : ranges) {
    marks.push_back(Edit::insert(range.begin, "«"));
    marks.push_back(Edit::insert(range.end, "»"));
  }
  return applyEdits(text, std::move(marks));
}

}  // namespace test
}  // namespace oplens
