#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBlockArgumentMismatch{
    .name = "block-argument-mismatch",
    .summary = "A body's arguments are not the ones that its op passes, in number or type.",
    .why =
        "The body of a structured op takes one element of each input and each output. The "
        "body of `linalg.map` takes one of the output only since LLVM 22.",
    .fix = "Adds the argument for the output, if only that is missing.",
    .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %out: f32):
    linalg.yield %x : f32
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BlockArgumentMismatch>,
};

}  // namespace oplens::linter
