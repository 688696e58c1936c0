#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadIndexingMaps{
    .name = "bad-indexing-maps",
    .summary = "The indexing maps do not fit the operands and the loops.",
    .why =
        "Each operand has one map, with one dim for each loop and no symbols. Each loop "
        "takes its range from an operand dim that it indexes alone.",
    .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadIndexingMaps>,
};

}  // namespace oplens::linter
