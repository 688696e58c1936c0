// The checks that work from an op's definition alone. Every op goes through them, built in or
// learned. For the record
//
//   op my.scale
//   operands input: rankedTensor, factor
//   attributes steps: i64Attribute
//   types factor = element(input)
//
// they find an `input` that is no ranked tensor, a `steps` that is missing or no i64, and a
// `factor` of another type than the elements. control_flow.h and symbol_checks.h do the same for
// regions and for symbols.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// The constraints on operands and results, and the relations among their types. A built-in op
/// passes only if each type is known to fit, so its own check can rely on that.
bool checkDeclaredTypes(Check& check);
/// What `Elementwise`, `Broadcastable` and `DestinationStyle` say of the types of a learned op.
bool checkTypeTraits(Check& check);

/// Each attribute is there if it must be, and passes its constraint.
bool checkDeclaredAttributes(Check& check);
/// Whether the op has, or lacks, the attribute just as MLIR would read it. C++ that oplens only
/// imitates or skips may give a learned op other attributes.
bool isReadAsDeclared(const Op& op, const AttributeDefinition& attribute);

}  // namespace oplens::ir
