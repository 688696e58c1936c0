#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kOperandRank{
    .name = "operand-rank",
    .summary = "An operand's rank is not the one that the op indexes it with.",
    .why =
        "A structured op reads each operand through a map, which must have one result for "
        "each of the operand's dims.",
    .bad = R"(func.func @f(%a: memref<2x4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<2x4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::OperandRank>,
};

}  // namespace oplens::linter
