#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kSameTypeRequired{
    .name = "same-type-required",
    .summary =
        "The operand and result types of an arith, math or complex op must agree, and do not.",
    .why =
        "These ops convert nothing. The generic form lets each type be written apart, and "
        "so lets them differ.",
    .bad = R"(func.func @f(%a: f32, %b: f64) {
  %r = "arith.addf"(%a, %b) : (f32, f64) -> f32
  return
}
)",
    .good = R"(func.func @f(%a: f32, %b: f32) {
  %r = "arith.addf"(%a, %b) : (f32, f32) -> f32
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::SameTypeRequired>,
};

}  // namespace oplens::linter
