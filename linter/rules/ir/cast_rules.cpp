// The warnings about the casts that a named op hides.

#include <array>
#include <optional>

#include "core/ir/lexer.h"
#include "core/ir/structured_attributes.h"
#include "core/types/feature.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

constexpr StringRef kUnsignedCast = "#linalg.type_fn<cast_unsigned>";

/// The first cast of an input's element that `isSuspect`; null if there is none.
const op::ImplicitCast* findCast(const IrContext& context,
                                 function_ref<bool(const op::ImplicitCast&)> isSuspect) {
  if (context.structured == nullptr) return nullptr;
  for (const op::ImplicitCast& cast : context.structured->instance.casts) {
    if (cast.operand && *cast.operand < context.op->inputs().size() && isSuspect(cast))
      return &cast;
  }
  return nullptr;
}

const op::Operand& definitionOf(const IrContext& context, const op::ImplicitCast& cast) {
  return context.structured->model.definition->operands[*cast.operand];
}

bool widensSigned(const op::ImplicitCast& cast) {
  return cast.fn != nullptr && cast.fn->name == "cast_signed" && cast.from.isSignless() &&
         (cast.to.part().isFloat() || (cast.to.isInteger() && cast.to.width() > cast.from.width()));
}

/// Where the op's dictionary takes one more entry, or where a dictionary can be put.
std::optional<Edit> addAttribute(const IrContext& context, StringRef entry) {
  const ir::Op& op = *context.op;
  for (const ir::NamedAttr& other : op.attributes) {
    if (other.placement == ir::Placement::Dictionary && op.range.contains(other.nameRange)) {
      return Edit::insert(other.nameRange.begin, entry.str() + ", ");
    }
  }
  const StringRef head = context.text({op.nameRange.end, op.operands[0].range.begin});
  const size_t ins = head.rfind("ins");
  const StringRef before = head.take_front(ins);
  if (ins == StringRef::npos || before.rtrim().ends_with("}")) return std::nullopt;
  if (before.trim().empty()) return Edit::insert(op.nameRange.end, " {" + entry.str() + "}");
  return Edit::insert(op.nameRange.end + ins, "{" + entry.str() + "} ");
}

void offerUnsignedCast(const IrContext& context, const op::ImplicitCast& cast, Diagnostic& found) {
  if (!cast.attribute || !has(context.op->release, Feature::FunctionAttributes)) return;
  const StringRef name = context.structured->model.definition->attributes[*cast.attribute].name;
  const ir::NamedAttr* written = context.op->findAttr(name);
  if (written != nullptr && (ir::isStoredOnly(*context.op, *written) ||
                             !context.op->range.contains(written->valueRange))) {
    return;
  }
  const std::optional<Edit> edit =
      written != nullptr ? Edit::replace(written->valueRange, kUnsignedCast)
                         : addAttribute(context, formatted("{0} = {1}", name, kUnsignedCast));
  if (edit) found.fix(Safety::Unsafe, "Cast the inputs as unsigned", *edit);
}

void checkNarrowing(const IrContext& context, Reporter& out) {
  const op::ImplicitCast* cast = findCast(context, [&](const op::ImplicitCast& each) {
    const ScalarType from = each.from.part();
    const ScalarType to = each.to.part();
    const bool isOneKind = (from.isInteger() && to.isInteger()) || (from.isFloat() && to.isFloat());
    return ((isOneKind && to.width() < from.width()) || (from.isFloat() && to.isInteger())) &&
           definitionOf(context, each).role == op::Role::Input;
  });
  // To convert is what `copy` is for.
  if (cast == nullptr || context.op->name == "linalg.copy") return;
  out.report(context.op->operands[*cast->operand].range,
             "each element of {0} is cut from {1} to {2} before it is used",
             definitionOf(context, *cast).name, cast->from, cast->to)
      .note(context.op->operands.back().range,
            formatted("the output holds {0}", context.op->operands.back().type.element()));
}

void checkBoolExtension(const IrContext& context, Reporter& out) {
  const op::ImplicitCast* cast = findCast(context, [](const op::ImplicitCast& each) {
    return each.from.isBool() && widensSigned(each);
  });
  if (cast == nullptr || hasIneffectiveAttribute(context)) return;
  Diagnostic& found =
      out.report(context.op->operands[*cast->operand].range,
                 "{0} is cast from i1 to {1} as a signed number, so true becomes -1",
                 definitionOf(context, *cast).name, cast->to);
  const auto isBool = [](const op::ImplicitCast& each) { return each.from.isBool(); };
  if (llvm::all_of(context.structured->instance.casts, isBool))
    offerUnsignedCast(context, *cast, found);
}

struct Literal {
  Range range;
  llvm::APInt bits;
};

/// The first decimal literal of a constant that sets the sign bit of its type.
std::optional<Literal> findLargeLiteral(const IrContext& context, const op::ImplicitCast& cast) {
  const ir::Value* value = context.op->operands[*cast.operand].value;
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

void checkLiterals(const IrContext& context, Reporter& out) {
  std::optional<Literal> literal;
  const op::ImplicitCast* cast = findCast(context, [&](const op::ImplicitCast& each) {
    return widensSigned(each) && (literal = findLargeLiteral(context, each));
  });
  if (cast == nullptr || hasIneffectiveAttribute(context)) return;
  Diagnostic& found =
      out.report(context.op->operands[*cast->operand].range,
                 "{0} is cast from {1} to {2} as a signed number, so {3} becomes {4}",
                 definitionOf(context, *cast).name, cast->from, cast->to,
                 context.text(literal->range), ScalarConstant{cast->from, literal->bits}.literal());
  found.note(literal->range, "the literal");
  offerUnsignedCast(context, *cast, found);
}

constexpr std::array kCastRules{
    Rule{
        .name = "narrowing-cast",
        .severity = Severity::Warning,
        .summary =
            "A named op truncates an input, or turns a float into an integer, without showing it.",
        .why = "A named op casts each input to the element type of its output before any "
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
        .checkIr = checkNarrowing,
    },
    Rule{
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
        .checkIr = checkBoolExtension,
    },
    Rule{
        .name = "literal-changes-sign",
        .severity = Severity::Warning,
        .summary = "A named op widens, as signed, a constant whose literal is above the signed "
                   "maximum of its type.",
        .why = "Integers have no sign of their own, so `200 : i8` is accepted. The default cast "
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
        .checkIr = checkLiterals,
    },
};

}  // namespace

ArrayRef<Rule> castRules() { return kCastRules; }

}  // namespace oplens::linter
