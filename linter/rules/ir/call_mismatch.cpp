#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kCallMismatch{
    .name = "call-mismatch",
    .summary = "A call differs from the callee's signature.",
    .why =
        "The arguments and results of a call have exactly the types that the function "
        "declares.",
    .bad = R"(func.func private @g(tensor<?xf32>)
func.func @f(%x: tensor<8xf32>) {
  func.call @g(%x) : (tensor<8xf32>) -> ()
  return
}
)",
    .good = R"(func.func private @g(tensor<8xf32>)
func.func @f(%x: tensor<8xf32>) {
  func.call @g(%x) : (tensor<8xf32>) -> ()
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::CallMismatch>,
};

}  // namespace oplens::linter
