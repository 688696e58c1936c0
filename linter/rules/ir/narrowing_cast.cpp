#include "linter/ir_lint.h"
#include "linter/rules/ir/implicit_casts.h"

namespace oplens::linter {
namespace {

void checkNarrowing(const OpContext& context, Reporter& out) {
  const op::ImplicitCast* cast = findCast(context, [&](const op::ImplicitCast& each) {
    const ScalarType from = each.from.part();
    const ScalarType to = each.to.part();
    const bool isOneKind = (from.isInteger() && to.isInteger()) || (from.isFloat() && to.isFloat());
    return ((isOneKind && to.width() < from.width()) || (from.isFloat() && to.isInteger())) &&
           definitionOf(context, each).role == op::Role::Input;
  });
  // To convert is what `copy` is for.
  if (cast == nullptr || context.op.name == "linalg.copy") return;
  const ir::Use& output = context.op.outputs().back();
  out.report(context.op.operands[*cast->operand].range,
             "each element of {0} is cut from {1} to {2} before it is used",
             definitionOf(context, *cast).name, cast->from, cast->to)
      .note(output.range, formatted("the output holds {0}", output.type.element()));
}

}  // namespace

extern const Rule kNarrowingCast{
    .name = "narrowing-cast",
    .severity = Severity::Warning,
    .summary =
        "A named op truncates an input, or turns a float into an integer, without showing it.",
    .why =
        "A named op casts each input to the element type of its output before any "
        "arithmetic, so the inputs are cut down, and not just the result.",
    .bad = R"(func.func @f(%a: memref<4x8xi32>, %b: memref<8x5xi32>, %c: memref<4x5xi8>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi32>, memref<8x5xi32>) outs(%c : memref<4x5xi8>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi32>, %b: memref<8x5xi32>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi32>, memref<8x5xi32>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkNarrowing,
};

}  // namespace oplens::linter
