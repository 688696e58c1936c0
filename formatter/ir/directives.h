// What a file's comments ask of the formatter, and of the tools that test it.
#pragma once

#include "core/ir/lit/directive.h"
#include "core/source/range_set.h"

namespace oplens::formatter {

class Directives {
 public:
  Directives(StringRef text, ArrayRef<Range> comments);

  /// Whether the comment is a FileCheck, `RUN` or split line, which stays exactly as it is.
  bool isForTools(StringRef comment) const {
    return ir::lit::isForTools(comment, script_, checkers_);
  }
  /// Whether the offset is on a line that must stay as it is, as after `oplens: fmt off`.
  bool isVerbatim(Offset offset) const { return verbatim_.touches(Range::at(offset)); }
  /// False where a new line break would move a line that a directive counts.
  bool mayBreakAt(Offset offset) const {
    return !isVerbatim(offset) && !counted_.touches(Range::at(offset));
  }

 private:
  ir::lit::Script script_;
  ir::lit::Checkers checkers_;
  RangeSet verbatim_;
  RangeSet counted_;
};

}  // namespace oplens::formatter
