#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kShapeMismatch{
    .name = "shape-mismatch",
    .summary =
        "An operand's size contradicts another's, or is too small for the window that "
        "reads it.",
    .why =
        "Every operand that a loop indexes must have the range of that loop. A window, with "
        "its strides and dilations, must stay inside its input.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<6x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<6x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::ShapeMismatch>,
};

}  // namespace oplens::linter
