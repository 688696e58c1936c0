#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadIteratorType{
    .name = "bad-iterator-type",
    .summary =
        "`iterator_types` is missing, or an entry is no iterator type in the spelling "
        "that the form needs.",
    .why =
        "The custom form takes \"parallel\" and \"reduction\" as strings, and MLIR crashes "
        "on an attribute there. Since LLVM 16 the generic form takes only "
        "`#linalg.iterator_type<...>`.",
    .fix = "Writes the one name that is close, in the right spelling.",
    .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["paralel"]}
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
    .checkIr = reportFaults<ir::FaultKind::BadIteratorType>,
};

}  // namespace oplens::linter
