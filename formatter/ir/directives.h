// What a file's comments ask of the formatter, and of the tools that test it.
#pragma once

#include <vector>

#include "core/ir/test_comments.h"
#include "core/source/range.h"

namespace oplens::formatter {

class Directives {
 public:
  Directives(StringRef text, ArrayRef<Range> comments);

  /// Whether the comment is a FileCheck, `RUN` or split line, which stays exactly as it is.
  bool isForTools(StringRef comment) const { return tests_.isDirective(comment); }
  /// Whether the offset is on a line that must stay as it is, as after `oplens: fmt off`.
  bool isVerbatim(Offset offset) const { return covers(verbatim_, offset); }
  /// False where a new line break would move a line that a directive counts.
  bool mayBreakAt(Offset offset) const { return !isVerbatim(offset) && !covers(counted_, offset); }

 private:
  static bool covers(ArrayRef<Range> ranges, Offset offset);

  ir::TestComments tests_;
  // Both are sorted and disjoint.
  std::vector<Range> verbatim_;
  std::vector<Range> counted_;
};

}  // namespace oplens::formatter
