#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadIndexAttribute{
    .name = "bad-index-attribute",
    .summary =
        "`strides`, `dilations`, a permutation or a list of dims has the wrong type, "
        "length or values.",
    .why =
        "Strides and dilations are dense i64 elements, one for each spatial dim, and none "
        "is 0. A dim must exist, and may be listed only once.",
    .fix = "Retypes a splat or a list of integers.",
    .bad =
        R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_sum {strides = dense<2> : tensor<1xi64>}
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
    .good =
        R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_sum {strides = dense<2> : tensor<2xi64>}
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadIndexAttribute>,
};

}  // namespace oplens::linter
