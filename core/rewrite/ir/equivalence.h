#pragma once

#include "core/op/instantiate.h"

namespace oplens::rewrite {

/// Whether two ops visit the same elements of their operands, however they number their loops.
bool indexAlike(const op::Instance& first, const op::Instance& second);

/// Whether two ops read the same elements and compute the same from them, however they number their
/// loops. With `swapsInputs`, the second takes the first two operands the other way round. Both
/// must have a body.
bool computeTheSame(const op::Instance& first, const op::Instance& second, bool swapsInputs);

}  // namespace oplens::rewrite
