#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kReturnMismatch{
    .name = "return-mismatch",
    .summary = "`return` differs from the function's results in number or type.",
    .why = "A return converts nothing, not even a static size to a dynamic one.",
    .bad = R"(func.func @f(%n: index) -> i64 {
  return %n : index
}
)",
    .good = R"(func.func @f(%n: index) -> index {
  return %n : index
}
)",
    .checkIr = reportFaults<ir::FaultKind::ReturnMismatch>,
};

}  // namespace oplens::linter
