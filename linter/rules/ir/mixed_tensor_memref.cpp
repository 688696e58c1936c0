#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kMixedTensorMemref{
    .name = "mixed-tensor-memref",
    .summary = "A structured op has both tensor and memref operands.",
    .why = "Since LLVM 19 an op works either on values or on buffers.",
    .bad = R"(func.func @f(%a: tensor<8xf32>, %c: memref<8xf32>) {
  linalg.exp ins(%a : tensor<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.exp ins(%a : memref<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
    .exampleRelease = Release::V22,
    .checkIr = reportFaults<ir::FaultKind::MixedTensorMemref>,
};

}  // namespace oplens::linter
