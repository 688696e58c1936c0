#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens {

std::ostream& operator<<(std::ostream& out, Range range);

namespace test {

/// A text in which `‸` marks a position and `«...»` a range. Ranges may nest.
struct MarkedText {
  explicit MarkedText(StringRef marked);

  std::string text;  ///< Without the marks.
  std::vector<Offset> points;
  std::vector<Range> ranges;  ///< In the order in which they open.
};

/// The text with these ranges marked, so that a failure shows where they really are.
std::string withMarks(StringRef text, std::vector<Range> ranges);

}  // namespace test
}  // namespace oplens
