#pragma once

#include <vector>

#include "core/ir/file.h"
#include "core/ir/lit/script.h"
#include "core/source/range_set.h"

namespace oplens::linter {

/// The faults that a test file says it has: by `expected-error` comments, or by a `RUN` line with a
/// command that must fail.
class Announcements {
 public:
  Announcements(const ir::File& file, const ir::lit::Script& script);

  /// Whether an error is expected on a line of this range, or the range lies past its unit's last
  /// expected error, where MLIR has stopped.
  bool covers(Range range) const { return expected_.touches(range) || afterLast_.touches(range); }
  /// Drops the faults that are announced, and those that MLIR never reaches because it stops there.
  void dropFrom(std::vector<ir::Fault>& faults) const;

 private:
  const ir::File& file_;
  RangeSet failing_;   ///< The whole file, or the parts that a failing command names.
  RangeSet expected_;  ///< The lines on which an error is expected.
  /// The last such line of each unit that has one. MLIR must go on after the earlier ones, or the
  /// test could not pass.
  std::vector<Range> lastLines_;
  RangeSet afterLast_;
};

}  // namespace oplens::linter
