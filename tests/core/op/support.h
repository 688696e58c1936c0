// Short spellings of the arguments of an op.
#pragma once

#include <string>

#include "core/op/instantiate.h"

namespace oplens::op::test {

/// "4x?xf32"; "f32" is a scalar and "xf32" has rank 0.
OperandType typeOf(StringRef text);
std::string textOf(const OperandType& type);
/// Types between blanks, then attributes such as `strides=2,2` and `cast=cast_unsigned`, and
/// `llvm=15`.
Arguments argumentsOf(StringRef text);
/// Each entry lists the loops that index one operand: `{"02", "21", "01"}`.
std::vector<AffineMap> mapsOf(unsigned loopCount, ArrayRef<StringRef> operands);

/// Of a built-in op, whether it has a formula or derives its maps.
Result<Instance, Refusal> instantiateBuiltin(StringRef name, const Arguments& arguments);

}  // namespace oplens::op::test
