#pragma once

#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "core/source/range.h"

namespace oplens {

/// The places that any of some ranges touch, ends included.
class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(std::vector<Range> ranges) {
    llvm::sort(ranges);
    for (const Range range : ranges) {
      if (!apart_.empty() && apart_.back().touches(range)) {
        apart_.back() = apart_.back().through(range);
      } else {
        apart_.push_back(range);
      }
    }
  }

  bool empty() const { return apart_.empty(); }
  bool touches(Range range) const {
    const auto next =
        llvm::partition_point(apart_, [&](Range own) { return own.end < range.begin; });
    return next != apart_.end() && next->touches(range);
  }

 private:
  std::vector<Range> apart_;
};

}  // namespace oplens
