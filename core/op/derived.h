// The ops whose loops and maps follow from their operands and attributes. Each lowers to the same
// model as any other op, and is then given to `instantiate` with the same arguments.
#pragma once

#include <vector>

#include "core/op/instantiate.h"

namespace oplens::op {

/// `name` is one of these, without `linalg.`:
///
/// | name        | reads from `arguments`                   | body                         |
/// | transpose   | indices `permutation`                    | an expression                |
/// | broadcast   | indices `dimensions`                     | an expression                |
/// | contract    | `indexingMaps`, function `cast`          | an expression                |
/// | elementwise | function `kind`, optional `indexingMaps` | an expression                |
/// | map         |                                          | none: the caller sets region |
/// | reduce      | indices `dimensions`                     | none: the caller sets region |
///
/// It refuses what only this op's own verifier would; `instantiate` finds the rest. Operands get
/// plain names (`input`, `init`), which the caller may change.
Result<StructuredOp, Refusal> deriveOp(StringRef name, const Arguments& arguments);

/// `linalg.generic`, from `arguments.inputCount` and `arguments.indexingMaps`. The caller sets its
/// region. Loops are named `d0`, `d1`, ..., operands `in0`, `in1`, ..., `out0`, ...
Result<StructuredOp, Refusal> deriveGeneric(const Arguments& arguments,
                                            ArrayRef<Iterator> iterators);

}  // namespace oplens::op
