#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kOperandCount{
    .name = "operand-count",
    .summary = "The number of inputs, outputs, indices or dynamic sizes is wrong.",
    .why =
        "A named op has fixed inputs and outputs, an access needs an index for each dim, "
        "and a new tensor or buffer needs a size for each `?`.",
    .bad = R"(func.func @f() {
  %t = tensor.empty() : tensor<?x4xf32>
  return
}
)",
    .good = R"(func.func @f() {
  %t = tensor.empty() : tensor<2x4xf32>
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::OperandCount>,
};

}  // namespace oplens::linter
