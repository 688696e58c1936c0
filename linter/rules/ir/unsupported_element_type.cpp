#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kUnsupportedElementType{
    .name = "unsupported-element-type",
    .summary = "No scalar op or implicit cast exists for these element types.",
    .why =
        "MLIR refuses the op, often blaming a hidden op that has no location, and crashes "
        "for `linalg.elementwise`.",
    .bad = R"(func.func @f(%a: memref<8xi32>, %c: memref<8xi32>) {
  linalg.exp
      ins(%a : memref<8xi32>) outs(%c : memref<8xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.exp
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::UnsupportedElementType>,
};

}  // namespace oplens::linter
