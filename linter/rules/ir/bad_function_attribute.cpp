#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadFunctionAttribute{
    .name = "bad-function-attribute",
    .summary =
        "A function attribute such as `cast`, `fun` or `kind` has an unknown value, or "
        "is another kind of attribute.",
    .why = "MLIR refuses the op. It never falls back on the default function.",
    .fix = "Writes the one value that is close, or wraps a string in its attribute.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<unsigned>}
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
    .checkIr = reportFaults<ir::FaultKind::BadFunctionAttribute>,
};

}  // namespace oplens::linter
