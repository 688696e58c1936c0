// The metadata and the args, each on its own.
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/source/text.h"
#include "core/spec/check/check.h"
#include "core/spec/check/names.h"
#include "core/types/feature.h"

namespace oplens::spec {
namespace {

bool checkCppName(Definition& definition, const Word& name, StringRef what) {
  if (isCppIdentifier(*name) && !isCppKeyword(*name)) return true;
  definition
      .report(FaultKind::InvalidName, name,
              formatted("the {0} '{1}' is {2}", what, *name,
                        isCppKeyword(*name) ? "a C++ keyword" : "not a C++ identifier"))
      .keepsMeaning = true;
  return false;
}

void checkAttributeName(Definition& definition, const Arg& attribute) {
  const Word& name = attribute.name;
  if (isReservedAttributeName(*name)) {
    definition
        .report(FaultKind::ReservedAttrName, name,
                formatted("an attribute named '{0}' clashes with a member of the generated class",
                          *name))
        .keepsMeaning = true;
    return;
  }
  if (!checkCppName(definition, name, "attribute name")) return;

  const std::string camel = camelCase(*name);
  if (!attribute.is(ArgKind::IndexAttribute) || camel == *name ||
      !has(definition.schema->release(), Feature::CamelCaseAccessors)) {
    return;
  }
  Fault& fault = definition.report(
      FaultKind::InvalidName, name,
      formatted("from LLVM 16 on, an index attribute named '{0}' gives C++ that does not compile",
                *name));
  fault.markAsUpstreamsLimit();
  if (!definition.findArg(camel)) fault.suggest(camel);
}

bool checkDistinctNames(Definition& definition) {
  llvm::SmallDenseMap<StringRef, Range, 16> seen;
  bool areDistinct = true;
  for (const Arg& arg : itemsOf(definition.args)) {
    if (!arg.name) continue;
    const auto [first, isNew] = seen.try_emplace(*arg.name, arg.name.range);
    if (isNew) continue;
    definition
        .report(FaultKind::DuplicateName, arg.name,
                formatted("this op already has an arg named '{0}'", *arg.name))
        .note(first->second, "first declared here");
    areDistinct = false;
  }
  return areDistinct;
}

/// `my_fn` and `myFn` would both be read by `getMyFn`.
void checkDistinctAccessors(Definition& definition) {
  llvm::StringMap<const Arg*> seen;
  for (const Arg& arg : itemsOf(definition.args)) {
    if (!arg.name || !arg.isAttribute()) continue;
    const auto [first, isNew] = seen.try_emplace(camelCase(*arg.name, true), &arg);
    if (isNew) continue;
    definition
        .report(FaultKind::DuplicateName, arg.name,
                formatted("the attributes '{0}' and '{1}' would both be read by 'get{2}'",
                          first->second->label(), *arg.name, first->first()))
        .note(first->second->name.range, "first declared here")
        .keepsMeaning = true;
  }
}

void checkOrder(Definition& definition) {
  constexpr StringRef kGroups[] = {"input", "output", "attribute"};
  const Arg* latest = nullptr;
  for (const Arg& arg : itemsOf(definition.args)) {
    if (!arg.role) continue;
    if (!latest || arg.group() > latest->group()) latest = &arg;
    if (arg.group() == latest->group()) continue;
    definition
        .report(FaultKind::OperandOrder, arg.name.range.empty() ? arg.range : arg.name.range,
                formatted("the {0} '{1}' must come before the {2} '{3}', or the body reads the "
                          "wrong operands",
                          arg.is(ArgKind::Scalar) ? "scalar" : kGroups[arg.group()], arg.label(),
                          kGroups[latest->group()], latest->label()))
        .note(latest->name ? latest->name.range : latest->range,
              "the order is inputs and scalars, outputs, attributes");
    return;
  }
}

/// `binders` has the attribute of each symbol that is bound so far.
void checkIndexAttribute(Definition& definition, const Arg& attribute,
                         llvm::SmallDenseMap<unsigned, const Arg*>& binders) {
  const Written<AffineMap>& map = attribute.indexMap;
  if (!map || map->dimCount > 0) return;  // Dims are a fault of the map's domain.
  std::string problem;
  for (const auto [position, result] : llvm::enumerate(map->results)) {
    const std::optional<unsigned> symbol = result.asSymbol();
    const Arg* earlier = symbol ? std::exchange(binders[*symbol], &attribute) : nullptr;
    if (!problem.empty()) continue;
    if (!symbol) {
      problem = formatted("each result of the map of '{0}' must be a lone symbol, but '{1}' is not",
                          attribute.label(), definition.textOf(result));
    } else if (earlier) {
      problem = formatted("'{0}' already gets its value from '{1}'", definition.symbolName(*symbol),
                          earlier->label());
    }
  }

  const auto& defaults = attribute.defaultIndices;
  if (defaults && defaults->size() != map->results.size()) {
    definition
        .report(FaultKind::BadIndexAttr, defaults.keyRange(),
                formatted("'{0}' has {1}, but its map has {2}", attribute.label(),
                          counted(defaults->size(), "default value"),
                          counted(map->results.size(), "result")))
        .note(map.range, "its map is here");
  } else if (!problem.empty()) {
    definition.report(FaultKind::BadIndexAttr, map, problem);
  }
}

}  // namespace

void checkMetadata(Definition& definition) {
  if (definition.name && !isBareName(*definition.name)) {
    definition
        .report(FaultKind::InvalidName, definition.name,
                formatted("MLIR cannot parse an op named '{0}'; use letters, digits and '_'",
                          *definition.name))
        .keepsMeaning = true;
  }
  if (definition.className) checkCppName(definition, definition.className, "class name");
}

void checkDoc(Definition& definition, StringRef text) {
  const Word& doc = definition.doc;
  if (!doc) return;
  if (doc.node && doc.node->isBlockScalar()) {
    const StringRef header = doc.node->range.in(text).take_until(llvm::isSpace);
    if (llvm::any_of(header, llvm::isDigit)) {
      definition
          .report(
              FaultKind::InvalidValue, Range::of(header, text),
              formatted(
                  "upstream's generator misreads the digit of '{0}'; start the doc without a space",
                  header))
          .markAsUpstreamsLimit();
    }
  }
  const size_t at = doc->find("}]");
  if (at == std::string::npos) return;
  definition
      .report(FaultKind::InvalidValue,
              doc.node ? doc.node->sourceOf(Range::at(at, 2), text) : doc.range,
              "'}]' in the doc would end the generated TableGen string")
      .markAsUpstreamsLimit();
}

bool checkArgs(Definition& definition) {
  if (!checkDistinctNames(definition)) return false;
  checkDistinctAccessors(definition);
  checkOrder(definition);
  llvm::SmallDenseMap<unsigned, const Arg*> binders;
  for (const Arg& arg : itemsOf(definition.args)) {
    if (!arg.isAttribute()) continue;
    if (arg.name) checkAttributeName(definition, arg);
    if (arg.is(ArgKind::IndexAttribute)) {
      checkIndexAttribute(definition, arg, binders);
    } else if (arg.defaultFn) {
      checkFunctionName(definition, arg.defaultFn, arg.role->spelling, arg.role->fnKind,
                        arg.role->values);
    }
  }
  return true;
}

}  // namespace oplens::spec
