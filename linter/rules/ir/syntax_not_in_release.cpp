#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kSyntaxNotInRelease{
    .name = "syntax-not-in-release",
    .summary = "The text uses a spelling of another release.",
    .why =
        "The forms of ops, types and attributes change between releases, and MLIR gives a "
        "parse error with no hint of the cause.",
    .fix = "Writes the target's spelling, if that needs no new values.",
    .bad = R"(func.func @f(%v: f32, %m: memref<8xf32>) {
  linalg.fill(%v, %m) : f32, memref<8xf32>
  return
}
)",
    .good = R"(func.func @f(%v: f32, %m: memref<8xf32>) {
  linalg.fill ins(%v : f32) outs(%m : memref<8xf32>)
  return
}
)",
    .exampleRelease = Release::V22,
    .checkIr = reportFaults<ir::FaultKind::SyntaxNotInRelease>,
};

}  // namespace oplens::linter
