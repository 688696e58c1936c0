#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kMisplacedOp{
    .name = "misplaced-op",
    .summary = "An op stands where it has no meaning.",
    .why =
        "A terminator must be the last op of a block, in an op that it belongs to. "
        "`linalg.index` stands directly in a structured op, and a function in a module.",
    .fix = "Writes the yield of the right dialect.",
    .bad = R"(func.func @f() {
  affine.for %i = 0 to 8 {
    scf.yield
  }
  return
}
)",
    .good = R"(func.func @f() {
  affine.for %i = 0 to 8 {
    affine.yield
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::MisplacedOp>,
};

}  // namespace oplens::linter
