#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadReshape{
    .name = "bad-reshape",
    .summary = "The two types of a reshape do not hold the same elements.",
    .why =
        "Each group of neighbouring dims multiplies to one dim of the collapsed type. In a "
        "memref, the dims of a group must be contiguous.",
    .bad = R"(func.func @f(%t: tensor<3x4xf32>) {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xf32> into tensor<7xf32>
  return
}
)",
    .good = R"(func.func @f(%t: tensor<3x4xf32>) {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadReshape>,
};

}  // namespace oplens::linter
