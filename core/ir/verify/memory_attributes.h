// The attributes that the ops which allocate, read or write memory have in common.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// An `alignment`, if the op has one, is an i64 that is not negative, and from `powerOf2Since` on a
/// power of 2.
bool checkAlignment(Check& check, Release powerOf2Since = Release::V22);
/// The optional attributes of `memref.load` and `memref.store`.
bool checkAccessHints(Check& check);
/// Those of `memref.prefetch` and `affine.prefetch`.
bool checkPrefetchHints(Check& check);

}  // namespace oplens::ir
