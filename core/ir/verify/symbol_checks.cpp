#include "core/ir/verify/symbol_checks.h"

#include <optional>
#include <vector>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// Past this many ops in a module, a misspelled symbol gets no suggestion.
constexpr size_t kMaxSymbolsToSuggestFrom = 2000;

/// The name of a skimmed op is the first symbol in its text, which is sure only if it must have
/// one.
bool isSurelyNamed(const Op& op) {
  if (op.isGenericForm || op.kind != OpKind::None) return true;
  if (!op.isCertain() || op.isBroken) return false;
  const AttributeDefinition* name = op.definition->findAttribute("sym_name");
  return op.reading == Reading::Exact || op.has(Trait::FunctionLike) ||
         (name != nullptr && name->arity == Arity::One);
}

bool checkUnique(Check& check, StringRef name) {
  const Op& op = check.op;
  const Op* owner = op.parentOp();
  if (owner != nullptr && !owner->surelyHas(Trait::SymbolTable)) {
    return !check.isBuiltIn() || !check.parent.isSound ||
           !check.has(Feature::SymbolsNeedSymbolTable) ||
           check.fail(FaultKind::MisplacedOp, op.nameRange,
                      "'@{0}' must be defined in a module, not in '{1}'", printable(name),
                      owner->name);
  }
  const Op* first = check.symbols.lookUpIn(*op.parent, name);
  return first == &op || !isSurelyNamed(op) || !isSurelyNamed(*first) ||
         check
             .fail(FaultKind::Redefinition, placeOfName(op), "'@{0}' is already defined",
                   printable(name))
             .note(placeOfName(*first), "the first definition");
}

bool checkDefinedSymbol(Check& check) {
  const std::optional<StringRef> name = check.op.attr("sym_name").asString();
  if (!name) return true;
  if (!checkUnique(check, *name)) return false;
  const Attr visibility = check.op.attr("sym_visibility");
  return !visibility || check.op.reading != Reading::Exact ||
         llvm::is_contained({"public", "private", "nested"}, visibility.asString().value_or("")) ||
         check.fail(FaultKind::BadDeclaration, check.placeOfAttr("sym_visibility"),
                    R"(a symbol's visibility is "public", "private" or "nested")");
}

bool isOfKind(const Op& op, OpKind kind) {
  return op.kind == kind && (kind != OpKind::None || op.surelyHas(Trait::FunctionLike));
}

void failUndefined(Check& check, StringRef name, Range place, OpKind kind, const Block& scope) {
  std::vector<StringRef> names;
  if (scope.ops.size() <= kMaxSymbolsToSuggestFrom) {
    for (const Op* op : scope.ops) {
      const std::optional<StringRef> defined = op->attr("sym_name").asString();
      if (isOfKind(*op, kind) && defined) names.push_back(*defined);
    }
  }
  // Any two names of one letter are one edit apart.
  const std::optional<StringRef> near = name.size() > 1 ? nearMatch(name, names) : std::nullopt;
  Failed failed = check.fail(FaultKind::UndefinedSymbol, place, "this module has no {0} '@{1}'{2}",
                             kind == OpKind::MemRefGlobal ? "global" : "function", printable(name),
                             near ? formatted("; did you mean '@{0}'?", printable(*near)) : "");
  if (near && check.text(place).starts_with("@")) {
    const StringRef spelled = check.text(placeOfName(*check.symbols.lookUpIn(scope, *near)));
    failed.fix(Safety::Unsafe, formatted("Write '@{0}'", printable(*near)),
               Edit::replace(place, "@" + spelled.ltrim('@').str()));
  }
}

/// The C++ of a learned op may look further than the nearest module.
bool isDefinedAround(Check& check, StringRef name) {
  for (const Op* op = &check.op; op != nullptr; op = op->parentOp()) {
    if (check.symbols.lookUpIn(*op->parent, name) != nullptr) return true;
  }
  return false;
}

/// Whether the function's type is surely the one that the op's values must have.
bool isBoundBy(const Check& check, const Op& function) {
  const Op& op = check.op;
  if (!signatureOf(function)) return false;
  return check.isBuiltIn() ||
         (function.reading != Reading::Skimmed && op.reading != Reading::Skimmed &&
          dialectOf(op.name) == dialectOf(function.name) && op.definition->operandGroupCount < 2 &&
          op.definition->results().size() < 2);
}

bool checkCallee(Check& check) {
  const Op* callee =
      resolveSymbol(check, "callee", check.isBuiltIn() ? OpKind::Func : OpKind::None);
  if (callee == nullptr || !isBoundBy(check, *callee)) return !check.fault && !check.isBuiltIn();
  return checkCallAgainst(check, check.op.operands, signatureOf(*callee),
                          check.text(check.placeOfAttr("callee")), placeOfName(*callee));
}

/// A dialect's own type may stand for no value, as a void type or a token does.
bool mayCountOtherwise(const Check& check, ArrayRef<Type> results) {
  return !check.isBuiltIn() &&
         llvm::any_of(results, [](Type type) { return type.is(TypeKind::Dialect); });
}

bool checkReturn(Check& check) {
  // No trait of MLIR's compares them, so an op with no verifier may return anything.
  if (!check.isBuiltIn() && !check.has(Trait::HandWrittenVerifier)) return true;
  const Op* function = check.op.parentOp();
  if (function == nullptr || !check.parent.fitsDefinition || !function->has(Trait::FunctionLike) ||
      !isBoundBy(check, *function)) {
    return true;
  }
  const ArrayRef<Type> results = signatureOf(*function)->results;
  const StringRef name = function->attr("sym_name").asString().value_or("");
  return mayCountOtherwise(check, results) ||
         check.expectPassed(
             FaultKind::ReturnMismatch, check.op.operands, results,
             [&] { return formatted("'@{0}' returns", printable(name)); }, placeOfName(*function));
}

}  // namespace

Range placeOfName(const Op& op) {
  const NamedAttr* name = op.findAttr("sym_name");
  return name != nullptr && !name->valueRange.empty() ? name->valueRange : op.nameRange;
}

Type signatureOf(const Op& function) {
  const Type type = function.attr("function_type").asType();
  return type.is(TypeKind::Function) ? type : Type();
}

const Op* resolveSymbol(Check& check, StringRef attribute, OpKind kind) {
  const ArrayRef<StringRef> path = check.op.attr(attribute).asSymbolPath();
  const Range place = check.placeOfAttr(attribute);
  if (path.size() > 1 && check.isBuiltIn()) {
    check.fail(FaultKind::UndefinedSymbol, place, "'{0}' cannot look into another module",
               check.op.name);
  }
  const Block* scope = Symbols::certainScopeOf(check.op);
  if (path.size() != 1 || scope == nullptr) return nullptr;
  const Unit& unit = check.file.unitAt(check.op.range.begin);
  // Passes that were not dumped may have added the symbol, or changed its type.
  if (unit.isExcerpt && scope == unit.body &&
      check.symbols.lookUpIn(*scope, path.front()) == nullptr) {
    return nullptr;
  }
  const Op* target = check.symbols.lookUp(check.op, path.front());
  if (target != nullptr && !target->isBroken && isOfKind(*target, kind)) return target;
  const bool mayExist = target != nullptr
                            ? target->isBroken || target->kind == OpKind::None || !check.isBuiltIn()
                            : !check.isBuiltIn() && isDefinedAround(check, path.front());
  if (!mayExist && !unit.hasSyntaxErrors) {
    failUndefined(check, path.front(), place, kind, *scope);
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
    return mayCountOtherwise(check, signature->results) ||
           check
               .fail(FaultKind::CallMismatch, check.op.nameRange,
                     "the call has {0}, but '{1}' returns {2}", counted(results.size(), "result"),
                     callee, counted(signature->results.size(), "value"))
               .note(calleeRange, "declared here");
  }
  for (const auto [result, type] : llvm::zip_equal(results, signature->results)) {
    if (check.mayPassFor(result.type, type)) continue;
    return check
        .fail(FaultKind::CallMismatch, check.placeOfType(result),
              "the call gives {0}, but '{1}' returns {2}", result.type, callee, type)
        .note(calleeRange, "declared here");
  }
  return true;
}

bool checkSymbolTraits(Check& check) {
  return (!check.has(Trait::Symbol) || checkDefinedSymbol(check)) &&
         (!check.has(Trait::CallLike) || !check.has(Trait::SymbolUser) || checkCallee(check)) &&
         (!check.has(Trait::ReturnLike) || checkReturn(check));
}

}  // namespace oplens::ir
