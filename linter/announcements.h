#pragma once

#include "core/ir/file.h"
#include "core/source/range_set.h"

namespace oplens::linter {

/// The faults that a test file says it has: by `expected-error` comments, or by a `RUN: not` line.
class Announcements {
 public:
  explicit Announcements(const ir::File& file);

  /// Whether an error is expected on a line of this range.
  bool covers(Range range) const { return expected_.touches(range); }
  /// MLIR often points at another line than we do: the op's first, its parent's, or the next op's.
  bool covers(const ir::Fault& fault) const;

 private:
  bool coversTokenAfter(Range range) const;

  const ir::File& file_;
  bool wholeFile_ = false;
  RangeSet expected_;
};

}  // namespace oplens::linter
