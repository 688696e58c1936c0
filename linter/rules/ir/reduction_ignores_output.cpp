#include "linter/ir_lint.h"
#include "linter/rules/ir/loops.h"

namespace oplens::linter {
namespace {

void checkReductions(const OpContext& context, Reporter& out) {
  const auto argument = [&](unsigned operand) -> const ir::Value& {
    return context.op.regions[0].blocks[0]->arguments[operand];
  };
  const auto revisit = findRevisit(context, op::Iterator::Reduction, [&](unsigned operand) {
    return argument(operand).firstUse == nullptr;
  });
  if (!revisit) return;
  const Range unread = argument(revisit->operand).nameRange;
  out.report(context.op.nameRange,
             "loop `{0}` reduces into '{1}', but the body never reads it, so only the last "
             "iteration counts",
             withNames(context).definition->loops[revisit->loop].name,
             context.text(context.op.operands[revisit->operand].range))
      .note(unread, formatted("'{0}' is the value so far", context.text(unread)));
}

}  // namespace

extern const Rule kReductionIgnoresOutput{
    .name = "reduction-ignores-output",
    .severity = Severity::Warning,
    .summary = "A `linalg.generic` reduces into an output that its body never reads.",
    .why = "Each iteration overwrites the one before, so only the last survives.",
    .bad = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %x, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkReductions,
};

}  // namespace oplens::linter
