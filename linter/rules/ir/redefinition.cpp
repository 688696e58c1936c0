#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kRedefinition{
    .name = "redefinition",
    .summary =
        "A value, block, alias, symbol, dictionary key or switch case is defined twice "
        "in one scope.",
    .why =
        "Each name has one definition. A nested region may not reuse a name that is visible "
        "in it.",
    .bad = R"(func.func @f(%x: f32) {
  %y = arith.addf %x, %x : f32
  %y = arith.mulf %x, %x : f32
  return
}
)",
    .good = R"(func.func @f(%x: f32) {
  %y = arith.addf %x, %x : f32
  %z = arith.mulf %x, %x : f32
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::Redefinition>,
};

}  // namespace oplens::linter
