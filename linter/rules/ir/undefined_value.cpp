#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kUndefinedValue{
    .name = "undefined-value",
    .summary = "A value, result number or block is not defined where it is used.",
    .why =
        "A value can be used only after its definition, and only within the region and the "
        "function that hold it.",
    .fix = "Writes the one name in scope that is close.",
    .bad = R"(func.func @f(%left: i32, %right: i32) -> i32 {
  %sum = arith.addi %left, %rihgt : i32
  return %sum : i32
}
)",
    .good = R"(func.func @f(%left: i32, %right: i32) -> i32 {
  %sum = arith.addi %left, %right : i32
  return %sum : i32
}
)",
    .checkIr = reportFaults<ir::FaultKind::UndefinedValue>,
};

}  // namespace oplens::linter
