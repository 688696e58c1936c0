#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kResultTypeMismatch{
    .name = "result-type-mismatch",
    .summary = "A result does not have the type that follows from the operands.",
    .why =
        "A Linalg op has one result for each tensor output, of exactly that type, encoding "
        "included. Loops, loads and other ops tie their results to their operands in like "
        "ways.",
    .fix = "Copies the types of the outputs.",
    .bad = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<?xf32>
  return %r : tensor<8xf32>
}
)",
    .good = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
)",
    .checkIr = reportFaults<ir::FaultKind::ResultTypeMismatch>,
};

}  // namespace oplens::linter
