#include <optional>

#include "core/ir/lexer.h"
#include "linter/ir_lint.h"
#include "linter/rules/ir/attribute_effects.h"
#include "linter/rules/ir/implicit_casts.h"

namespace oplens::linter {
namespace {

struct Literal {
  Range range;
  llvm::APInt bits;
};

/// The first decimal literal of a constant that sets the sign bit of its type.
std::optional<Literal> findLargeLiteral(const OpContext& context, const op::ImplicitCast& cast) {
  const ir::Value* value = context.op.operands[*cast.operand].value;
  const ir::Op* source = value != nullptr ? value->definingOp : nullptr;
  if (source == nullptr || source->kind != ir::OpKind::Constant || cast.from.isBool()) {
    return std::nullopt;
  }
  const ir::NamedAttr* written = source->findAttr("value");
  if (written == nullptr || written->value.is(ir::AttrKind::Sparse)) return std::nullopt;
  ir::Lexer lexer(context.file.text(), written->valueRange);
  ir::Tok previous = ir::Tok::End;
  for (ir::Token token = lexer.next(); token.kind != ir::Tok::End && token.kind != ir::Tok::Colon;
       previous = token.kind, token = lexer.next()) {
    llvm::APInt number;
    if (previous == ir::Tok::Minus || context.text(token.range).getAsInteger(10, number)) continue;
    if (number.getActiveBits() == cast.from.width()) {
      return Literal{token.range, number.zextOrTrunc(cast.from.width())};
    }
  }
  return std::nullopt;
}

void checkLiterals(const OpContext& context, Reporter& out) {
  std::optional<Literal> literal;
  const op::ImplicitCast* cast = findCast(context, [&](const op::ImplicitCast& each) {
    return widensSigned(each) && (literal = findLargeLiteral(context, each));
  });
  if (cast == nullptr || hasIneffectiveAttribute(context)) return;
  Diagnostic& found =
      out.report(context.op.operands[*cast->operand].range,
                 "{0} is cast from {1} to {2} as a signed number, so {3} becomes {4}",
                 definitionOf(context, *cast).name, cast->from, cast->to,
                 context.text(literal->range), ScalarConstant{cast->from, literal->bits}.literal());
  found.note(literal->range, "the literal");
  offerUnsignedCast(context, *cast, found);
}

}  // namespace

extern const Rule kLiteralChangesSign{
    .name = "literal-changes-sign",
    .severity = Severity::Warning,
    .summary =
        "A named op widens, as signed, a constant whose literal is above the signed "
        "maximum of its type.",
    .why =
        "Integers have no sign of their own, so `200 : i8` is accepted. The default cast "
        "then reads it as -56.",
    .fix = "Adds `cast_unsigned`, if the op obeys it.",
    .bad = R"(func.func @f(%c: tensor<2xi32>) -> tensor<2xi32> {
  %a = arith.constant dense<[12, 200]> : tensor<2xi8>
  %r = linalg.copy
      ins(%a : tensor<2xi8>) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
)",
    .good = R"(func.func @f(%c: tensor<2xi32>) -> tensor<2xi32> {
  %a = arith.constant dense<[12, 200]> : tensor<2xi8>
  %r = linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a : tensor<2xi8>) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
)",
    .visits = ir::isStructured,
    .checkOp = checkLiterals,
};

}  // namespace oplens::linter
