// The exact engine: one point at a time, in loop order.
#pragma once

#include "core/exec/structured/loop_nest.h"

namespace oplens::exec {

/// Gets a point of the loops and an element of each operand, and appends one for each output.
using PointBody = function_ref<void(ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                                    SmallVectorImpl<Scalar>& yields)>;

/// False if it was cancelled.
bool runExact(const LoopNest& nest, PointBody body, KeepGoing keepGoing);
/// With the nest's own body. Poison and errors are located at `where`. Throws `Stop`.
bool runExact(const LoopNest& nest, Range where, KeepGoing keepGoing);

}  // namespace oplens::exec
