#pragma once

#include <iterator>
#include <set>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "core/source/edit.h"

namespace oplens::linter {

/// Fixes that can be applied together.
class FixBatch {
 public:
  /// Takes all the edits of a fix, or none if one of them touches an edit already taken.
  bool offer(ArrayRef<Edit> fix) {
    if (llvm::any_of(fix, [&](const Edit& edit) { return isTaken(edit.range); })) return false;
    for (const Edit& edit : fix) taken_.insert(edit.range);
    llvm::append_range(edits_, fix);
    return true;
  }

  const std::vector<Edit>& edits() const { return edits_; }

 private:
  bool isTaken(Range range) const {
    const auto next = taken_.lower_bound(range);
    return (next != taken_.end() && next->touches(range)) ||
           (next != taken_.begin() && std::prev(next)->touches(range));
  }

  std::set<Range> taken_;
  std::vector<Edit> edits_;
};

}  // namespace oplens::linter
