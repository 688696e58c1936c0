#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBranchMismatch{
    .name = "branch-mismatch",
    .summary = "A branch does not pass its block's arguments, or goes to the entry block.",
    .why =
        "A block gets its arguments from each branch to it. The entry block gets them from "
        "its op instead.",
    .bad = R"(func.func @f(%x: f32) {
  cf.br ^next
^next(%y: f32):
  return
}
)",
    .good = R"(func.func @f(%x: f32) {
  cf.br ^next(%x : f32)
^next(%y: f32):
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BranchMismatch>,
};

}  // namespace oplens::linter
