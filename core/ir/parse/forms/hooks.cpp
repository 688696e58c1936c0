#include "core/ir/parse/forms/hooks.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/ir/parse/forms/forms.h"

namespace oplens::ir::forms {
namespace {

/// For a hook that takes no arguments, and finds the parts of its op by their names.
template <FamilyHook read>
void whole(const Directive& directive) {
  read(directive.parser, directive.draft);
}

struct HookRecord {
  StringRef name;
  Hook hook;
  /// A letter for each argument, as `letterOf` gives it; a last `+` repeats the one before. Strings
  /// after these do not count. Empty for a hook that only built-in ops may use.
  StringRef arguments;
  /// Those that it reads, with blanks between. `ins(` is one that a parenthesis clings to, and
  /// `to_(` one that it stands apart from.
  StringRef keywords;
};

constexpr HookRecord kHooks[] = {
    {"AffineForHeader", whole<affineForHeader>, "", "to_( step max min iter_args("},
    {"AffineParallelBounds", whole<affineParallelBounds>, "", "to_( step_( max min reduce_("},
    {"AlignedResult", whole<alignedResult>},
    {"AppliedMap", appliedMap},
    {"Arrow", arrow},
    {"AtomicKind", atomicKind},
    {"BareMap", bareMap},
    {"BufferCastTypes", whole<bufferCastTypes>, "", "to"},
    {"CalleeType", whole<calleeType>},
    {"Clauses", whole<clauses>, "",
     "alignment nontemporal offsets sizes strides reduction_dim inclusive"},
    {"CombiningKind", whole<combiningKind>},
    {"Contraction", whole<contraction>, "", "into"},
    {"Counters", whole<counters>},
    {"DeallocResults", whole<deallocResults>},
    {"DelinearizeBasis", whole<delinearizeBasis>},
    {"Either", either},
    {"ElementTypes", whole<elementTypes>},
    {"ExtractTypes", whole<extractTypes>, "", "from"},
    {"ForHeader", whole<forHeader>, "", "to step iter_args("},
    {"ForallHeader", whole<forallHeader>, "", "in_( to_( step_( shared_outs("},
    {"Function", whole<function>, "", "private public nested attributes"},
    {"Generic", whole<generic>, "", "ins( outs( attrs"},
    {"GlobalTypeAndValue", whole<globalTypeAndValue>, "", "uninitialized"},
    {"IndexSwitchCases", whole<indexSwitchCases>, "", "case default"},
    {"MapOrReduce", whole<mapOrReduce>, "", "ins( outs( dimensions"},
    {"MaskResults", whole<maskResults>},
    {"Named", whole<named>, "", "ins( outs( indexing_maps kind"},
    {"Only", only},
    {"OuterProductType", whole<outerProductType>},
    {"Predicate", predicate},
    {"PrintOptions", whole<printOptions>, "", "str punctuation"},
    {"Reduce", whole<reduce>},
    {"Rounding", rounding},
    {"SelectTypes", whole<selectTypes>},
    {"ShuffleType", whole<shuffleType>},
    {"Subscripts", subscripts},
    {"Successor", successor},
    {"SwitchCases", whole<switchCases>},
    {"TiledLoop", whole<tiledLoop>, "", "ins outs iterators distribution"},
    {"TransferTypes", whole<transferTypes>},
    {"TransposeOrBroadcast", whole<transposeOrBroadcast>, "", "ins( outs( permutation dimensions"},
    {"WhileHeader", whole<whileHeader>},
    {"WinogradSizes", whole<winogradSizes>, "", "m( r( fmr("},

    {"AccVar", labelledVariable, "ot", "accPtr accVar"},
    {"AsyncDependencies", asyncDependencies, "to", "async"},
    {"CustomCallTarget", targetName, "a"},
    {"DynamicIndexList", dynamicIndexList, "oa+"},
    {"PairwiseOpType", pairwiseTypes, "tt"},
    {"SameOperandsAndResultType", oneOrFunctionType, "t+"},
    {"SelectOpType", selectOrFunctionType, "tttt"},
    {"SemiFunctionType", semiFunctionType, "t+"},
    {"SymbolVisibility", symbolVisibility, "a", "private public nested"},
    {"TypeOrAttr", typeOrAttribute, "aa"},
    {"Var", labelledVariable, "o", "varPtr var"},
    {"VarPtrType", variableType, "ta", "varType"},
    {"VariadicSameOperandsAndResultType", oneOrFunctionType, "t+"},
};

/// `o`perand, `a`ttribute, `t`ype, or `?`.
char letterOf(const FormatElement& argument) {
  using enum FormatKind;
  return argument.is(Operand) ? 'o' : argument.is(Attribute) ? 'a' : argument.is(Type) ? 't' : '?';
}

bool takes(StringRef wanted, ArrayRef<FormatElement> arguments) {
  llvm::SmallString<8> given;
  while (!arguments.empty() &&
         (arguments.back().is(FormatKind::Quoted) || arguments.back().is(FormatKind::Ref))) {
    arguments = arguments.drop_back();
  }
  for (const FormatElement& argument : arguments) given += letterOf(argument);
  if (!wanted.consume_back("+")) return !wanted.empty() && given == wanted;
  return given.size() > 1 && given.starts_with(wanted) &&
         given.find_first_not_of(wanted.back(), wanted.size()) == StringRef::npos;
}

const HookRecord* findRecord(const FormatElement& directive, const OpDefinition& op) {
  static const auto kByName = [] {
    llvm::StringMap<const HookRecord*> map(std::size(kHooks));
    for (const HookRecord& record : kHooks) map[record.name] = &record;
    return map;
  }();
  const HookRecord* record = kByName.lookup(directive.text);
  return record != nullptr &&
                 (op.kind != OpKind::None || takes(record->arguments, directive.children))
             ? record
             : nullptr;
}

/// As the hook's record has it, or empty.
StringRef findKeyword(const FormatElement& directive, const OpDefinition& op, StringRef word) {
  const HookRecord* record = findRecord(directive, op);
  for (const StringRef keyword : llvm::split(record != nullptr ? record->keywords : "", ' ')) {
    if (keyword.rtrim("_(") == word) return keyword;
  }
  return {};
}

}  // namespace

Blank blankBeforeParenthesis(const FormatElement& directive, const OpDefinition& op,
                             StringRef word) {
  const StringRef keyword = findKeyword(directive, op, word);
  if (!keyword.ends_with("(")) return Blank::Either;
  return keyword.ends_with("_(") ? Blank::One : Blank::None;
}

Hook findHook(const FormatElement& directive, const OpDefinition& op) {
  const HookRecord* record = findRecord(directive, op);
  return record != nullptr ? record->hook : nullptr;
}

FamilyHook findFamilyHook(const OpDefinition& op, Role role) {
  if (op.has(Trait::FunctionLike)) return functionLike;
  const bool hasOneList = op.operandGroupCount == 1 && op.results().size() == 1;
  if (op.has(Trait::CallLike) && hasOneList && op.regions.empty()) return callLike;
  const bool hasOneResult = op.groups.size() == 1 && op.operandGroupCount == 0;
  const bool isConstant = op.has(Trait::ConstantLike) || role == Role::Constant;
  return isConstant && hasOneResult && op.regions.empty() ? constantLike : nullptr;
}

}  // namespace oplens::ir::forms

namespace oplens::ir {

bool isReadExactly(const OpDefinition& op) {
  if (!op.format) return op.has(Trait::GenericOnly);
  return !op.format->contains([&](const FormatElement& element) {
    if (element.is(FormatKind::Custom)) return forms::findHook(element, op) == nullptr;
    return element.is(FormatKind::Attribute) &&
           op.attributes[element.index].constraint.test == Test::Unknown;
  });
}

bool hasKeyword(const OpDefinition& op, StringRef word) {
  return op.format && op.format->contains([&](const FormatElement& element) {
    if (element.is(FormatKind::KeywordDictionary)) return word == "attributes";
    if (!element.is(FormatKind::Custom))
      return element.is(FormatKind::Literal) && element.text == word;
    return !forms::findKeyword(element, op, word).empty();
  });
}

}  // namespace oplens::ir
