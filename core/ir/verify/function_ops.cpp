// The ops of builtin, func and cf, and the ops of memref that define or use a symbol.

#include <array>
#include <vector>

#include "core/ir/verify/check.h"
#include "core/ir/verify/memory_attributes.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// Past this many ops in a module, a misspelled symbol gets no suggestion.
constexpr size_t kMaxSymbolsToSuggestFrom = 2000;

Range placeOfName(const Op& op) {
  const NamedAttr* name = op.findAttr("sym_name");
  return name != nullptr && !name->valueRange.empty() ? name->valueRange : op.nameRange;
}

bool checkUnique(Check& check, StringRef name) {
  const Op* owner = check.op.parentOp();
  if (owner != nullptr && owner->kind != OpKind::Module) {
    return !check.parent.isSound || !check.has(Feature::SymbolsNeedSymbolTable) ||
           check.fail(FaultKind::MisplacedOp, check.op.nameRange,
                      "'@{0}' must be defined in a module, not in '{1}'", printable(name),
                      owner->name);
  }
  const Op* first = check.symbols.lookUpIn(*check.op.parent, name);
  return first == &check.op || check
                                   .fail(FaultKind::Redefinition, placeOfName(check.op),
                                         "'@{0}' is already defined", printable(name))
                                   .note(placeOfName(*first), "the first definition");
}

bool checkSymbol(Check& check, bool isDeclaration) {
  const Attr name = check.require("sym_name", AttrKind::String);
  if (!name || !checkUnique(check, *name.asString())) return false;
  const Attr written = check.op.attr("sym_visibility");
  const StringRef visibility = written ? written.asString().value_or("") : "public";
  if (!llvm::is_contained({"public", "private", "nested"}, visibility)) {
    return check.fail(FaultKind::BadDeclaration, check.placeOfAttr("sym_visibility"),
                      R"(a symbol's visibility is "public", "private" or "nested")");
  }
  if (!isDeclaration || visibility != "public") return true;
  Failed failed =
      check.fail(FaultKind::BadDeclaration, placeOfName(check.op),
                 "'@{0}' has no body, so it must be private", printable(*name.asString()));
  if (!written && !check.op.isGenericForm) {
    failed.fix(Safety::Safe, "Make it private", Edit::insert(check.op.nameRange.end, " private"));
  }
  return false;
}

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
  const Op& op = check.op;
  return expectDialectNames(check, op.attributes, "a module") &&
         check.expectArguments(op.regions[0], {}, "a module takes none") &&
         (!op.attr("sym_name") || checkSymbol(check, /*isDeclaration=*/false));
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

/// Null unless it is a function type.
Type signatureOf(const Op& function) {
  const Type type = function.attr("function_type").asType();
  return type.is(TypeKind::Function) ? type : Type();
}

bool checkFunction(Check& check) {
  const Region& body = check.op.regions[0];
  if (!checkSymbol(check, body.blocks.empty())) return false;
  const Type type = signatureOf(check.op);
  if (!type) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("function_type"),
                      "'{0}' needs a function type as its 'function_type'", check.op.name);
  }
  return checkAttributeLists(check, "arg_attrs", type->inputs.size(), "an argument") &&
         checkAttributeLists(check, "res_attrs", type->results.size(), "a result") &&
         check.expectArguments(body, type->inputs, "those of the function's type");
}

bool checkReturn(Check& check) {
  const Op& function = *check.op.parentOp();
  return check.expectPassed(
      FaultKind::ReturnMismatch, check.op.operands, signatureOf(function)->results,
      [&] { return formatted("'@{0}' returns", printable(*function.attr("sym_name").asString())); },
      placeOfName(function));
}

void failUndefined(Check& check, StringRef name, Range place, OpKind kind, const Block& scope) {
  std::vector<StringRef> names;
  if (scope.ops.size() <= kMaxSymbolsToSuggestFrom) {
    for (const Op* op : scope.ops) {
      const std::optional<StringRef> defined = op->attr("sym_name").asString();
      if (op->kind == kind && defined) names.push_back(*defined);
    }
  }
  // Any two names of one letter are one edit apart.
  const std::optional<StringRef> near = name.size() > 1 ? nearMatch(name, names) : std::nullopt;
  Failed failed = check.fail(FaultKind::UndefinedSymbol, place, "this module has no {0} '@{1}'{2}",
                             kind == OpKind::Func ? "function" : "global", printable(name),
                             near ? formatted("; did you mean '@{0}'?", printable(*near)) : "");
  if (near && check.text(place).starts_with("@")) {
    const StringRef spelled = check.text(placeOfName(*check.symbols.lookUpIn(scope, *near)));
    failed.fix(Safety::Unsafe, formatted("Write '@{0}'", printable(*near)),
               Edit::replace(place, "@" + spelled.ltrim('@').str()));
  }
}

/// The op of that kind which the attribute names. Null after failing, or if it is not certain.
const Op* resolve(Check& check, StringRef attribute, OpKind kind) {
  const Attr reference = check.require(attribute, AttrKind::SymbolRef);
  if (!reference) return nullptr;
  const Range place = check.placeOfAttr(attribute);
  if (reference.asSymbolPath().size() != 1) {
    check.fail(FaultKind::UndefinedSymbol, place, "'{0}' cannot look into another module",
               check.op.name);
    return nullptr;
  }
  const StringRef name = reference.asSymbolPath().front();
  const Block* scope = Symbols::certainScopeOf(check.op);
  if (scope == nullptr) return nullptr;
  const Op* target = check.symbols.lookUp(check.op, name);
  if (target != nullptr && (target->isBroken || target->kind == OpKind::None)) return nullptr;
  if (target != nullptr && target->kind == kind) return target;
  if (!check.file.unitAt(check.op.range.begin).hasSyntaxErrors) {
    failUndefined(check, name, place, kind, *scope);
  }
  return nullptr;
}

bool checkCallAgainst(Check& check, ArrayRef<Use> arguments, Type signature, StringRef callee,
                      Range calleeRange) {
  if (!check.expectPassed(
          FaultKind::CallMismatch, arguments, signature->inputs,
          [&] { return formatted("'{0}' takes", callee); }, calleeRange)) {
    return false;
  }
  const ArrayRef<Value> results = check.op.results;
  if (results.size() != signature->results.size()) {
    return check
        .fail(FaultKind::CallMismatch, check.op.nameRange,
              "the call has {0}, but '{1}' returns {2}", counted(results.size(), "result"), callee,
              counted(signature->results.size(), "value"))
        .note(calleeRange, "declared here");
  }
  for (const auto [result, type] : llvm::zip_equal(results, signature->results)) {
    if (result.type == type) continue;
    return check
        .fail(FaultKind::CallMismatch, check.placeOfType(result),
              "the call gives {0}, but '{1}' returns {2}", result.type, callee, type)
        .note(calleeRange, "declared here");
  }
  return true;
}

bool checkCall(Check& check) {
  const Op* callee = resolve(check, "callee", OpKind::Func);
  return callee != nullptr && signatureOf(*callee) &&
         checkCallAgainst(check, check.op.operands, signatureOf(*callee),
                          check.text(check.placeOfAttr("callee")), placeOfName(*callee));
}

bool checkIndirectCall(Check& check) {
  const Use& callee = check.operand(0);
  return check.expect(callee, Want::Function) &&
         checkCallAgainst(check, check.operandsFrom(1), callee.type, check.text(callee.range), {});
}

bool checkFunctionConstant(Check& check) {
  const Op* function = resolve(check, "value", OpKind::Func);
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
  if (!checkSymbol(check, /*isDeclaration=*/false)) return false;
  const Type type = check.require("type", AttrKind::Type).asType();
  if (!type) return false;
  if (!type.isMemRef() || !type.hasStaticShape()) {
    return check.fail(FaultKind::BadDeclaration, check.placeOfAttr("type"),
                      "a global is a memref of static shape, not {0}", type);
  }
  return checkInitialValue(check, type) &&
         (!check.has(Feature::GlobalHasAlignment) || checkAlignment(check));
}

bool checkGetGlobal(Check& check) {
  const Op* global = resolve(check, "name", OpKind::MemRefGlobal);
  const Type type = global != nullptr ? global->attr("type").asType() : Type();
  return type && check.expectType(check.result(), type, "the type of the global");
}

bool checkAssert(Check& check) {
  return check.expect(check.operand(0), Want::Bool) && check.require("msg", AttrKind::String);
}

bool checkConditionalBranch(Check& check) { return check.expect(check.operand(0), Want::Bool); }

bool checkSwitch(Check& check) {
  const Use& flag = check.operand(0);
  if (!check.expect(flag, Want::Integer)) return false;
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
    OpCheck{OpKind::FuncCall, checkCall},
    OpCheck{OpKind::FuncCallIndirect, checkIndirectCall},
    OpCheck{OpKind::FuncConstant, checkFunctionConstant},
    OpCheck{OpKind::FuncReturn, checkReturn},
    OpCheck{OpKind::MemRefGlobal, checkGlobal},
    OpCheck{OpKind::MemRefGetGlobal, checkGetGlobal},
    OpCheck{OpKind::CfAssert, checkAssert},
    OpCheck{OpKind::CfCondBr, checkConditionalBranch},
    OpCheck{OpKind::CfSwitch, checkSwitch},
};

}  // namespace

ArrayRef<OpCheck> functionChecks() { return kFunctionChecks; }

}  // namespace oplens::ir
