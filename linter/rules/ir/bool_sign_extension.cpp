#include "linter/ir_lint.h"
#include "linter/rules/ir/attribute_effects.h"
#include "linter/rules/ir/implicit_casts.h"

namespace oplens::linter {
namespace {

void checkBoolExtension(const OpContext& context, Reporter& out) {
  const op::ImplicitCast* cast = findCast(context, [](const op::ImplicitCast& each) {
    return each.from.isBool() && widensSigned(each);
  });
  if (cast == nullptr || hasIneffectiveAttribute(context)) return;
  Diagnostic& found =
      out.report(context.op.operands[*cast->operand].range,
                 "{0} is cast from i1 to {1} as a signed number, so true becomes -1",
                 definitionOf(context, *cast).name, cast->to);
  const auto isBool = [](const op::ImplicitCast& each) { return each.from.isBool(); };
  if (llvm::all_of(context.structured->instance.casts, isBool))
    offerUnsignedCast(context, *cast, found);
}

}  // namespace

extern const Rule kBoolSignExtension{
    .name = "bool-sign-extension",
    .severity = Severity::Warning,
    .summary = "A named op casts i1 to a wider type as a signed number.",
    .why = "The default cast is signed, and a signed true is -1.",
    .fix = "Adds `cast_unsigned`, if the op obeys it and every input that it casts is i1.",
    .bad = R"(func.func @f(%a: memref<8xi1>, %c: memref<8xf32>) {
  linalg.copy
      ins(%a : memref<8xi1>) outs(%c : memref<8xf32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<8xi1>, %c: memref<8xf32>) {
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a : memref<8xi1>) outs(%c : memref<8xf32>)
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkBoolExtension,
};

}  // namespace oplens::linter
