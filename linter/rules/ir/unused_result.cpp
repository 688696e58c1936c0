#include "linter/ir_lint.h"
#include "linter/rules/ir/linalg_ops.h"

namespace oplens::linter {
namespace {

bool isPure(const ir::Op* op) {
  return llvm::is_contained(
      {ir::OpKind::Scalar, ir::OpKind::Constant, ir::OpKind::LinalgIndex, ir::OpKind::LinalgYield,
       ir::OpKind::TensorExtract, ir::OpKind::TensorDim, ir::OpKind::AffineApply},
      op->kind);
}

void checkUnusedResults(const OpContext& context, Reporter& out) {
  const ir::Op& op = context.op;
  const auto isUsed = [](const ir::Value& result) { return result.firstUse != nullptr; };
  const auto isBuffer = [](const ir::Use& use) { return use.type.isMemRef(); };
  if (op.results.empty() || llvm::any_of(op.results, isUsed) ||
      llvm::any_of(op.operands, isBuffer)) {
    return;
  }
  for (const ir::Region& region : op.regions) {
    if (!region.blocks.empty() && !llvm::all_of(region.blocks[0]->ops, isPure)) return;
  }
  // An unknown op may take the last op of its region as a value, as a matcher takes its root.
  const ir::Op* parent = op.parentOp();
  if (parent != nullptr && parent->kind == ir::OpKind::None && op.parent->ops.back() == &op) return;
  // The use may be in text that was not read, or be misspelled.
  const Range unit = context.file.unitAt(op.range.begin).range;
  const ArrayRef<ir::Fault> misread = context.file.faults();
  const ir::Fault* next = llvm::partition_point(
      misread, [&](const ir::Fault& fault) { return fault.range.begin < op.range.begin; });
  if (next != misread.end() &&
      (op.parentOp() != nullptr ? op.parentOp()->range : unit).touches(next->range)) {
    return;
  }
  const ir::Use& output = context.structured != nullptr ? op.outputs()[0] : op.operands[1];
  out.report(op.nameRange, "the result of '{0}' is never used, and '{1}' keeps its old value",
             op.name, context.text(output.range));
}

}  // namespace

extern const Rule kUnusedResult{
    .name = "unused-result",
    .severity = Severity::Warning,
    .summary = "No result of a Linalg op on tensors is used.",
    .why =
        "On tensors an op gives a new value, and its output operand keeps the old one. So "
        "the op is dead code, and whatever reads that operand sees none of its work.",
    .bad = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %t : tensor<8xf32>
}
)",
    .good = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
)",
    .visits = isLinalg,
    .checkOp = checkUnusedResults,
};

}  // namespace oplens::linter
