// The attributes that the ops which allocate, read or write memory have in common.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// An `alignment`, if the op has one, is an i64 that is a power of 2, or in older releases any
/// that is not negative.
bool checkAlignment(Check& check);
/// The optional attributes of `memref.load` and `memref.store`.
bool checkAccessHints(Check& check);
/// Those of `memref.prefetch` and `affine.prefetch`.
bool checkPrefetchHints(Check& check);

}  // namespace oplens::ir
