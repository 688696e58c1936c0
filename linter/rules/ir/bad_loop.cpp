#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadLoop{
    .name = "bad-loop",
    .summary = "A loop's bounds, steps, carried values and results do not agree.",
    .why =
        "Each counter has two bounds and a positive step, and each carried or reduced value "
        "has a result.",
    .bad = R"(func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%zero) to (%n) step (%zero) {
  }
  return
}
)",
    .good = R"(func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadLoop>,
};

}  // namespace oplens::linter
