#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kUseTypeMismatch{
    .name = "use-type-mismatch",
    .summary = "The type written at a use is not the type of the definition.",
    .why = "A type written at a use restates the type of the value; it converts nothing.",
    .bad = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f64
  return
}
)",
    .good = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::UseTypeMismatch>,
};

}  // namespace oplens::linter
