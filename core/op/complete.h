// Fills in the types that a user who wants to run an op has left out.
#pragma once

#include <cstdint>

#include "core/op/instantiate.h"
#include "core/op/library.h"

namespace oplens::op {

/// What to do about a size that the given operands do not determine.
enum class FreeSizes : uint8_t { Refuse, MakeUp };

/// Gives every operand a static shape that agrees with the others. These count as left out: a size
/// that is `kDynamic`, the shape of an operand that needs one and is not `shaped`, and operands
/// missing from the end, which also get an element type that the body takes. Made-up sizes are
/// small. What was given is not checked: that is for `instantiate`.
Result<Arguments, Refusal> completeArguments(const StructuredOp& op, Arguments given,
                                             FreeSizes freeSizes);

struct CompletedOp {
  StructuredOp op;
  Arguments arguments;
};

/// The same for a built-in op, derived ones included; for those `MakeUp` also invents attributes
/// that have no default. It refuses an op that is not structured or needs a region.
Result<CompletedOp, Refusal> completeBuiltin(const BuiltinOp& builtin, Arguments given,
                                             FreeSizes freeSizes);

}  // namespace oplens::op
