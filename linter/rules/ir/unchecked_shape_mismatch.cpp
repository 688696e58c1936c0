#include <utility>

#include "linter/ir_lint.h"
#include "linter/rules/ir/loops.h"

namespace oplens::linter {
namespace {

void checkUncheckedSizes(const OpContext& context, Reporter& out) {
  if (!context.structured->instance.uncheckedMismatch) return;
  const ir::Structured named = withNames(context);
  ir::Fault fault = ir::faultOf(
      context.op, *op::instantiate(*named.definition, named.arguments)->uncheckedMismatch);
  out.report(fault.range, "{0}; MLIR does not check this, because a loop is dynamic", fault.message)
      .notes = std::move(fault.notes);
}

}  // namespace

extern const Rule kUncheckedShapeMismatch{
    .name = "unchecked-shape-mismatch",
    .severity = Severity::Warning,
    .summary = "Static sizes contradict each other in an op that also has a dynamic loop.",
    .why =
        "One dynamic range turns off all of MLIR's size checks for the op, so the mistake "
        "shows only at run time.",
    .bad = R"(func.func @f(%a: memref<?x8xf32>, %b: memref<6x5xf32>, %c: memref<?x5xf32>) {
  linalg.matmul
      ins(%a, %b : memref<?x8xf32>, memref<6x5xf32>) outs(%c : memref<?x5xf32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<?x8xf32>, %b: memref<8x5xf32>, %c: memref<?x5xf32>) {
  linalg.matmul
      ins(%a, %b : memref<?x8xf32>, memref<8x5xf32>) outs(%c : memref<?x5xf32>)
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkUncheckedSizes,
};

}  // namespace oplens::linter
