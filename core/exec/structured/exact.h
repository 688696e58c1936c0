// The exact engine: one point at a time, in loop order.
#pragma once

#include <optional>
#include <vector>

#include "core/exec/scalar/apply.h"
#include "core/exec/structured/loop_nest.h"

namespace oplens::exec {

/// Gets a point of the loops and an element of each operand, and appends one for each output.
using PointBody = function_ref<void(ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                                    SmallVectorImpl<Scalar>& yields)>;

/// Runs a typed body on one point at a time. Poison and errors are located at `where`, or at an
/// instruction's own place if `ranges` has one for each.
class ProgramBody {
 public:
  ProgramBody(const ScalarProgram& program, Range where, ArrayRef<Range> ranges = {});

  /// A `PointBody`. Throws `Stop`.
  void operator()(ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                  SmallVectorImpl<Scalar>& yields);
  /// At the last point.
  const Scalar& valueOf(ScalarId id) const { return values_[id]; }

 private:
  const ScalarProgram& program_;
  std::vector<Operation> operations_;
  std::vector<Scalar> values_;
};

/// The element of an operand that a point of the loops stands for.
Indices accessedIndex(const AffineMap& map, ArrayRef<int64_t> point);

/// Finds an operand's element for a point: by one sum where the map is linear, as most are.
class Addressing {
 public:
  Addressing(const View& view, const AffineMap& map);

  int64_t positionAt(ArrayRef<int64_t> point) const {
    if (!linear_) return view_.positionOf(accessedIndex(map_, point));
    int64_t position = linear_->offset;
    for (size_t loop = 0; loop < point.size(); ++loop) {
      position += linear_->coefficients[loop] * point[loop];
    }
    return position;
  }

 private:
  const View& view_;
  const AffineMap& map_;
  std::optional<LinearForm> linear_;
};

/// False if it was cancelled.
bool runExact(const LoopNest& nest, PointBody body, KeepGoing keepGoing);

}  // namespace oplens::exec
