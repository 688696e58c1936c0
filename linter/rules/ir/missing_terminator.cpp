#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kMissingTerminator{
    .name = "missing-terminator",
    .summary = "A block does not end in a return, a yield or a branch.",
    .why =
        "Control never falls out of a block. Only loops and conditionals with no results "
        "may leave their yield out.",
    .bad = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
}
)",
    .good = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::MissingTerminator>,
};

}  // namespace oplens::linter
