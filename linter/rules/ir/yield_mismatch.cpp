#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kYieldMismatch{
    .name = "yield-mismatch",
    .summary = "A yield is missing, or its values are not what its op needs, in number or type.",
    .why =
        "The body of a structured op yields one element for each output. A loop or a "
        "conditional yields one value for each result.",
    .bad = R"(func.func @f(%a: memref<8xf16>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf16>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f16, %old: f32):
    linalg.yield %x : f16
  }
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xf16>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf16>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f16, %old: f32):
    %wide = arith.extf %x : f16 to f32
    linalg.yield %wide : f32
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::YieldMismatch>,
};

}  // namespace oplens::linter
