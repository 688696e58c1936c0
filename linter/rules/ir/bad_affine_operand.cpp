#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadAffineOperand{
    .name = "bad-affine-operand",
    .summary = "An affine op is given a value that is no affine dim or symbol.",
    .why =
        "A symbol is fixed throughout the function. A dim is a symbol, the counter of an "
        "affine loop, or an affine function of those.",
    .bad = R"(func.func @f(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %x = affine.load %m[%i] : memref<8xf32>
  }
  return
}
)",
    .good = R"(func.func @f(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %x = memref.load %m[%i] : memref<8xf32>
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadAffineOperand>,
};

}  // namespace oplens::linter
