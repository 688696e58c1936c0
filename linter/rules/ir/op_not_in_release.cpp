#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kOpNotInRelease{
    .name = "op-not-in-release",
    .summary = "The target release has dropped the op, or does not have it yet.",
    .why =
        "MLIR says only that the op is unknown. With no target, a Linalg op that LLVM 23 no "
        "longer has is a warning.",
    .fix = "Writes the replacement, where it is exact.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul_unsigned
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .exampleRelease = Release::V22,
    .checkIr = reportFaults<ir::FaultKind::OpNotInRelease>,
};

}  // namespace oplens::linter
