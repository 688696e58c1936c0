#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadConstant{
    .name = "bad-constant",
    .summary = "The value of a constant or a global does not fit its type.",
    .why =
        "`arith.constant` makes signless integers, floats and elements of them, and the "
        "value has exactly the type of the result.",
    .bad = R"(func.func @f() {
  %c = arith.constant 200 : ui8
  return
}
)",
    .good = R"(func.func @f() {
  %c = arith.constant 200 : i16
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadConstant>,
};

}  // namespace oplens::linter
