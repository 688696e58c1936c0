#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadRegion{
    .name = "bad-region",
    .summary = "An op lacks a region, or a region has more blocks than the op allows.",
    .why =
        "The bodies of structured ops, loops and conditionals are one block each. A "
        "conditional that has results needs both of its branches.",
    .bad = R"(func.func @f(%c: i1, %a: f32, %b: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %a : f32
  }
  return
}
)",
    .good = R"(func.func @f(%c: i1, %a: f32, %b: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %a : f32
  } else {
    scf.yield %b : f32
  }
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadRegion>,
};

}  // namespace oplens::linter
