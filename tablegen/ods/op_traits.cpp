#include "tablegen/ods/op_traits.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "tablegen/ods/cpp_text.h"

namespace oplens::tablegen::ods {
namespace {

/// By the name of the C++ trait or interface.
constexpr std::pair<StringRef, StringRef> kTraitsByCppName[] = {
    {"IsTerminator", "Terminator"},
    {"ReturnLike", "ReturnLike"},
    {"ConstantLike", "ConstantLike"},
    {"FunctionOpInterface", "FunctionLike"},
    {"CallOpInterface", "CallLike"},
    {"SymbolUserOpInterface", "SymbolUser"},
    {"Elementwise", "Elementwise"},
    {"ResultsBroadcastableShape", "Broadcastable"},
    {"DestinationStyleOpInterface", "DestinationStyle"},
    {"BranchOpInterface", "Branch"},
    {"NoRegionArguments", "NoRegionArguments"},
    {"SymbolOpInterface", "Symbol"},
    {"SymbolTable", "SymbolTable"},
    {"IsIsolatedFromAbove", "IsolatedFromAbove"},
    {"RegionKindInterface", "GraphRegions"},
    {"HasOnlyGraphRegion", "GraphRegions"},
    {"NoTerminator", "NoTerminator"},
    {"SameVariadicOperandSize", "SameVariadicOperandSize"},
};

struct RelationOfAll {
  StringRef cppName;
  StringRef relation;
  bool includesResults;
};

constexpr RelationOfAll kRelationsOfAll[] = {
    {"SameOperandsAndResultType", "compatible", true},
    {"SameOperandsAndResultShape", "sameShape", true},
    {"SameOperandsAndResultElementType", "sameElement", true},
    {"SameOperandsAndResultRank", "sameRank", true},
    {"SameTypeOperands", "same", false},
    {"SameOperandsShape", "sameShape", false},
    {"SameOperandsElementType", "sameElement", false},
};

/// By the ODS class, whose `values` name the members.
constexpr std::pair<StringRef, StringRef> kRelationsOfNamed[] = {
    {"AllTypesMatch", "same"},
    {"AllShapesMatch", "sameShape"},
    {"AllElementTypesMatch", "sameElement"},
    {"AllRanksMatch", "sameRank"},
};

/// The relation that the `transformer` of a `TypesMatchWith` stands for, or nothing.
StringRef relationOfTransformer(StringRef code) {
  const std::string text = asMethodCalls(compact(code));
  StringRef rest = text;
  if (!rest.consume_front("$_self")) {
    const std::optional<Call> call = takeCall(rest);
    if (!call || call->arguments != "$_self" || !rest.empty()) return {};
    if (unqualified(call->name) == "getI1SameShape") return "bool";
    return unqualified(call->name) == "getTensorTypeFromMemRefType" ? "asTensor" : "";
  }
  StringRef className;
  if (rest.consume_front(".cast")) {
    className = takeBracketed(rest, '<').value_or("").ltrim(':');
    className.consume_front("mlir::");
    rest.consume_front("()");
  }
  if (rest.empty()) return "same";
  if (rest == ".getElementTypeOrSelf<>()") return "element";
  if (className == "ComplexType") return rest == ".getElementType()" ? "part" : "";
  if (!llvm::is_contained({"ShapedType", "TensorType", "RankedTensorType", "BaseMemRefType",
                           "MemRefType", "VectorType"},
                          className)) {
    return {};
  }
  if (rest == ".getElementType()") return "element";
  const bool isClone = rest.consume_front(".clone(") || rest.consume_front(".cloneWith({},");
  const std::optional<Call> element = isClone ? takeCall(rest) : std::nullopt;
  const bool isBool =
      element && element->name.ends_with("IntegerType::get") && element->arguments.ends_with(",1");
  return isBool && rest == ")" ? "bool" : "";
}

/// The name of `$_op.getOperand(1)` or `$_op.getResult(0)`; empty if no one name stands for it.
std::string memberAt(StringRef code, const OpMembers& members) {
  const bool isResult = code.consume_front("$_op.getResult(");
  size_t index = 0;
  if ((!isResult && !code.consume_front("$_op.getOperand(")) || !code.consume_back(")") ||
      code.getAsInteger(10, index)) {
    return {};
  }
  const ArrayRef<OpMember> groups = isResult ? members.results : members.operands;
  const auto isSingle = [](const OpMember& member) { return member.isSingle(); };
  if (index >= groups.size() || !llvm::all_of(groups.take_front(index + 1), isSingle)) return {};
  return groups[index].name;
}

}  // namespace

bool OpMembers::has(StringRef name) const {
  return llvm::any_of(llvm::concat<const OpMember>(operands, results, attributes),
                      [&](const OpMember& member) { return member.name == name; });
}

OpTraits::OpTraits(Def op, const OpMembers& members, const CppClasses& classes)
    : op_(op), members_(members), classes_(classes) {
  for (const Def trait : op.defs("traits")) add(trait);
}

void OpTraits::add(Def trait) {
  for (const Def inner : trait.defs(trait.is("TraitList") ? "traits" : "baseInterfaces"))
    add(inner);
  all_.push_back(trait);
  const std::string name =
      compact(trait.optionalText("cppInterfaceName").value_or(trait.text("trait")));
  // A project's own trait may share its last name with one of upstream's.
  StringRef space = trait.text("cppNamespace").ltrim(':');
  StringRef last = StringRef(name).ltrim(':');
  last.consume_front("mlir::OpTrait::");
  if (llvm::is_contained({"", "mlir", "mlir::OpTrait"}, space)) cppNames_.push_back(last.str());
}

StringRef OpTraits::argumentsOf(StringRef name) const {
  for (StringRef cppName : cppNames_) {
    if (cppName.consume_front(name)) return takeBracketed(cppName, '<').value_or("");
  }
  return {};
}

std::string OpTraits::implicitTerminator() const {
  return classes_.opNamed(argumentsOf("SingleBlockImplicitTerminator"), dialectOf(op_));
}

std::vector<std::string> OpTraits::traits() const {
  std::vector<std::string> names;
  for (const auto& [cppName, trait] : kTraitsByCppName) {
    if (has(cppName)) addTests(names, {trait.str()});
  }
  if (op_.flag("hasVerifier")) names.emplace_back("HandWrittenVerifier");
  const auto hasNoEffect = [](Def trait) {
    return trait.is("MemoryEffects") && trait.defs("effects").empty();
  };
  if (has("AlwaysSpeculatableImplTrait") && llvm::any_of(all_, hasNoEffect)) {
    names.emplace_back("Pure");
  }
  // The text may leave out a terminator, even if it is not known which.
  if (!argumentsOf("SingleBlockImplicitTerminator").empty() && implicitTerminator().empty()) {
    addTests(names, {"NoTerminator"});
  }
  return names;
}

void OpTraits::addRelationsIn(Def predicate, std::vector<std::string>& relations) const {
  if (predicate.is("And")) {
    for (const Def child : predicate.defs("children")) addRelationsIn(child, relations);
  }
  const std::string code = compact(predicate.text("predExpr"));
  StringRef whole = code;
  const auto sides = splitOutsideBrackets(takeBracketed(whole, '(').value_or(""), "==");
  if (sides.size() != 2) return;
  for (const auto& [ending, relation] :
       {std::pair(".getType()", "same"), std::pair(".getElementTypeOrSelf<>()", "sameElement")}) {
    Tests names;
    for (const StringRef side : sides) {
      const std::string calls = asMethodCalls(side);
      StringRef value = calls;
      names.push_back(value.consume_back(ending) ? memberAt(value, members_) : "");
    }
    if (!llvm::is_contained(names, "")) addTests(relations, {applied(relation, names)});
  }
}

std::vector<std::string> OpTraits::typeRelations() const {
  std::vector<std::string> relations;
  for (const RelationOfAll& known : kRelationsOfAll) {
    if (!has(known.cppName)) continue;
    std::vector<OpMember> members = members_.operands;
    if (known.includesResults) llvm::append_range(members, members_.results);
    Tests names;
    for (const OpMember& member : members) names.push_back(member.name);
    // Among lists alone, a relation would pair their items off, which these traits do not.
    const auto isList = [](const OpMember& member) { return member.isList(); };
    if (!llvm::all_of(members, isList)) addTests(relations, {applied(known.relation, names)});
  }
  const auto isMember = [&](StringRef name) { return members_.has(name); };
  for (const Def trait : all_) {
    if (!trait.is("PredTrait")) continue;
    const std::vector<StringRef> values = trait.texts("values");
    for (const auto& [className, relation] : kRelationsOfNamed) {
      if (!trait.is(className) || values.empty() || !llvm::all_of(values, isMember)) continue;
      addTests(relations, {applied(relation, Tests(values.begin(), values.end()))});
    }
    const StringRef source = trait.text("lhs");
    const StringRef target = trait.text("rhs");
    const StringRef code = trait.def("predicate").text("predExpr");
    if (!trait.is("TypesMatchWith")) {
      addRelationsIn(trait.def("predicate"), relations);
    } else if (const StringRef relation = relationOfTransformer(trait.text("transformer"));
               !relation.empty() && isMember(source) && isMember(target) &&
               (code.contains("std::equal_to<>()") || code.contains("llvm::equal("))) {
      addTests(relations,
               {relation == "same" ? formatted("same({0}, {1})", source, target)
                                   : formatted("{0} = {1}({2})", target, relation, source)});
    }
  }
  return relations;
}

std::vector<std::string> OpTraits::parents() const {
  std::vector<std::string> names;
  for (const StringRef className : splitOutsideBrackets(argumentsOf("HasParent"), ",")) {
    names.push_back(classes_.opNamed(className, dialectOf(op_)));
    if (names.back().empty()) return {};
  }
  return names;
}

Tests OpTraits::regionTerms() const {
  const std::string terminator = implicitTerminator();
  if (!terminator.empty()) return {"oneBlock", applied("implicit", {terminator})};
  return has("SingleBlock") ? Tests{"oneBlock"} : Tests();
}

std::string OpTraits::defaultDialect() const {
  const std::string code =
      compact((op_.text("extraClassDeclaration") + op_.text("extraClassDefinition")).str());
  const StringRef name =
      StringRef(code).split("getDefaultDialect(){return\"").second.split('"').first;
  if (!name.empty()) return name.str();
  // Where only C++ knows which it is, it is nearly always the op's own.
  const auto overridesIt = [](Def trait) {
    return llvm::is_contained(trait.texts("alwaysOverriddenMethods"), "getDefaultDialect");
  };
  const bool hasOne =
      StringRef(code).contains("getDefaultDialect()") || llvm::any_of(all_, overridesIt);
  return hasOne ? dialectOf(op_).text("name").str() : "";
}

}  // namespace oplens::tablegen::ods
