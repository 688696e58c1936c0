// The ops of builtin, func and cf, and the ops of memref that define or use a symbol.

#include <array>

#include "core/ir/verify/check.h"
#include "core/ir/verify/symbol_checks.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// The attributes of a module, or of a function's argument or result, belong to dialects.
bool expectDialectNames(Check& check, ArrayRef<NamedAttr> attributes, StringRef of) {
  for (const NamedAttr& attribute : attributes) {
    if (attribute.name.contains('.') || attribute.name.starts_with("sym_")) continue;
    return check.fail(
        FaultKind::BadAttribute,
        check.op.range.contains(attribute.nameRange) ? attribute.nameRange : check.op.nameRange,
        "an attribute of {0} needs a dialect's prefix, as in 'my.{1}'", of,
        printable(attribute.name));
  }
  return true;
}

bool checkModule(Check& check) {
  return expectDialectNames(check, check.op.attributes, "a module");
}

bool checkAttributeLists(Check& check, StringRef name, size_t count, StringRef of) {
  const Attr lists = check.op.attr(name);
  if (!lists) return true;
  if (lists.items().size() != count) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr(name),
                      "'{0}' must be a list of {1}", name,
                      counted(count, "dictionary", "dictionaries"));
  }
  return llvm::all_of(lists.items(),
                      [&](Attr list) { return expectDialectNames(check, list.entries(), of); });
}

bool expectPrivate(Check& check) {
  const Op& op = check.op;
  const Attr visibility = op.attr("sym_visibility");
  if (visibility && visibility.asString() != "public") return true;
  Failed failed = check.fail(FaultKind::BadDeclaration, placeOfName(op),
                             "'@{0}' has no body, so it must be private",
                             printable(*op.attr("sym_name").asString()));
  if (!visibility && !op.isGenericForm) {
    failed.fix(Safety::Safe, "Make it private", Edit::insert(op.nameRange.end, " private"));
  }
  return false;
}

bool checkFunction(Check& check) {
  const Region& body = check.op.regions.front();
  const Type type = signatureOf(check.op);
  return (!body.blocks.empty() || expectPrivate(check)) &&
         checkAttributeLists(check, "arg_attrs", type->inputs.size(), "an argument") &&
         checkAttributeLists(check, "res_attrs", type->results.size(), "a result") &&
         check.expectArguments(body, type->inputs, "those of the function's type");
}

bool checkIndirectCall(Check& check) {
  const Use& callee = check.op.operand("callee");
  return checkCallAgainst(check, check.op.operandGroup("operands"), callee.type,
                          check.text(callee.range), {});
}

bool checkFunctionConstant(Check& check) {
  const Op* function = resolveSymbol(check, "value", OpKind::Func);
  return function != nullptr && signatureOf(*function) &&
         check.expectType(check.result(), signatureOf(*function), "the type of the function");
}

bool checkInitialValue(Check& check, Type type) {
  const Attr value = check.op.attr("initial_value");
  if (!value || value.is(AttrKind::Unit) || value.is(AttrKind::Dialect)) return true;
  return (value.type().isTensor() && value.type().shape() == type.shape() &&
          value.type().element() == type.element()) ||
         check.fail(FaultKind::BadConstant, check.placeOfAttr("initial_value"),
                    "the initial value must be elements in the shape and type of {0}", type);
}

bool checkGlobal(Check& check) {
  const Type type = check.op.attr("type").asType();
  if (!type) return false;
  if (!type.isMemRef() || !type.hasStaticShape()) {
    return check.fail(FaultKind::BadDeclaration, check.placeOfAttr("type"),
                      "a global is a memref of static shape, not {0}", type);
  }
  return checkInitialValue(check, type);
}

bool checkGetGlobal(Check& check) {
  const Op* global = resolveSymbol(check, "name", OpKind::MemRefGlobal);
  const Type type = global != nullptr ? global->attr("type").asType() : Type();
  return type && check.expectType(check.result(), type, "the type of the global");
}

bool checkSwitch(Check& check) {
  const Use& flag = check.op.operand("flag");
  const size_t cases = check.op.successors.size() - 1;
  const Attr values = check.op.attr("case_values");
  // The custom form writes each value beside its block.
  if (!check.op.isGenericForm || (!values && cases == 0)) return true;
  const Type type = values.type();
  return (values.is(AttrKind::Dense) && type.element() == flag.type &&
          elementCount(type.shape()) == static_cast<int64_t>(cases)) ||
         check.fail(FaultKind::BranchMismatch, check.placeOfAttr("case_values"),
                    "the switch needs {0} of type {1}", counted(cases, "case value"), flag.type);
}

constexpr std::array kFunctionChecks{
    OpCheck{OpKind::Module, checkModule},
    OpCheck{OpKind::Func, checkFunction},
    OpCheck{OpKind::FuncCallIndirect, checkIndirectCall},
    OpCheck{OpKind::FuncConstant, checkFunctionConstant},
    OpCheck{OpKind::MemRefGlobal, checkGlobal},
    OpCheck{OpKind::MemRefGetGlobal, checkGetGlobal},
    OpCheck{OpKind::CfSwitch, checkSwitch},
};

}  // namespace

ArrayRef<OpCheck> functionChecks() { return kFunctionChecks; }

}  // namespace oplens::ir
