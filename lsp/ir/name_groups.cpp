#include "lsp/ir/name_groups.h"

#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>

#include "core/ir/symbols.h"
#include "core/ir/tokens.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

/// A token, and the innermost op that it lies in.
struct NamePlace {
  Range range;
  const ir::Op* op = nullptr;
};

std::vector<NamePlace> placesOf(const ir::File& file, const ir::Unit& unit, StringRef name) {
  std::vector<NamePlace> places;
  for (const ir::FileToken& token : file.tokens().in(unit.range)) {
    if (token.range.in(file.text()) != name) continue;
    places.push_back({token.range, file.opAt(token.range.begin + 1)});
  }
  return places;
}

const ir::Region* regionOf(const ir::Op& op) { return op.parent->parent; }

void addTo(NameGroup& group, Range place, bool isDefinition, Range extent) {
  group.extent = group.places.empty() ? extent : group.extent.through(extent);
  group.places.push_back(place);
  if (isDefinition && !group.definition) group.definition = place;
}

std::vector<NameGroup> groupsIn(llvm::MapVector<const void*, NameGroup> byScope) {
  std::vector<NameGroup> groups;
  for (auto& [scope, group] : byScope) groups.push_back(std::move(group));
  return groups;
}

class ValueGrouper {
 public:
  ValueGrouper(const ir::File& file, const ir::Unit& unit, StringRef name)
      : unit_(unit), places_(placesOf(file, unit, name)), classes_(places_.size()) {
    llvm::DenseSet<const ir::Op*> seen;
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      indices_[place.range.begin] = index;
      if (place.op != nullptr && seen.insert(place.op).second) noteValuesOf(*place.op);
    }
  }

  std::vector<NameGroup> run() && {
    joinUsesToDefinitions();
    joinGuessedArguments();
    joinUnresolved();
    classes_.compress();
    std::vector<NameGroup> groups(classes_.getNumClasses());
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      const ir::Value* defined = definedAt(place);
      addTo(groups[classes_[index]], place.range, defined != nullptr,
            defined != nullptr ? extentOf(*defined) : place.range);
    }
    return groups;
  }

 private:
  void noteValuesOf(const ir::Op& op) {
    const auto define = [&](ArrayRef<ir::Value> values) {
      for (const ir::Value& value : values) {
        if (!value.nameRange.empty()) values_[value.nameRange.begin] = &value;
      }
    };
    for (const ir::Use& use : op.operands) {
      if (!use.range.empty() && use.value != nullptr) values_[use.range.begin] = use.value;
    }
    define(op.results);
    forEachBlockOf(op, [&](const ir::Block& block) { define(block.arguments); });
  }

  const ir::Value* valueAt(const NamePlace& place) const {
    return values_.lookup(place.range.begin);
  }
  const ir::Value* definedAt(const NamePlace& place) const {
    const ir::Value* value = valueAt(place);
    return value != nullptr && value->nameRange == place.range ? value : nullptr;
  }
  /// The skimmer makes an argument, with no type, of each new name before a region.
  bool isGuessedArgument(const NamePlace& place) const {
    const ir::Value* value = definedAt(place);
    return value != nullptr && value->ownerBlock != nullptr && !value->type;
  }
  static const ir::Region* regionDefining(const ir::Value& value) {
    return value.ownerBlock != nullptr ? value.ownerBlock->parent : regionOf(*value.definingOp);
  }

  /// The text in which MLIR's parser refuses another definition of the name.
  Range extentOf(const ir::Value& value) const {
    const ir::Region* region = regionDefining(value);
    const Offset end = region != nullptr ? region->range.end : unit_.range.end;
    if (value.definingOp != nullptr) return {value.definingOp->range.end - 1, end};
    // A guessed argument may be that of a later region.
    return {value.nameRange.begin, value.type ? end : region->parent->range.end - 1};
  }

  void joinUsesToDefinitions() {
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      const ir::Value* value = valueAt(place);
      const auto definition = value ? indices_.find(value->nameRange.begin) : indices_.end();
      if (definition != indices_.end()) classes_.join(index, definition->second);
    }
  }

  /// Such a name may be the same as any other in its op, and may be a use of an outer value.
  void joinGuessedArguments() {
    llvm::DenseMap<const ir::Region*, unsigned> definitions;
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      if (const ir::Value* value = definedAt(place)) definitions[regionDefining(*value)] = index;
      if (isGuessedArgument(place)) guessedArguments_[place.op] = index;
    }
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      const auto guess = guessedArguments_.find(place.op);
      if (guess != guessedArguments_.end()) classes_.join(index, guess->second);
      if (!isGuessedArgument(place)) continue;
      for (const ir::Op* op = place.op; op != nullptr; op = op->parentOp()) {
        const auto outer = definitions.find(regionOf(*op));
        if (outer != definitions.end()) classes_.join(index, outer->second);
      }
    }
  }

  /// The function or the like that the op lies in; for an op with no such home, its block.
  static const void* homeOf(const ir::Op* op) {
    if (op == nullptr) return nullptr;
    while (op->parentOp() != nullptr && !op->parentOp()->has(ir::Trait::SymbolTable)) {
      op = op->parentOp();
    }
    return op->regions.empty() ? static_cast<const void*>(op->parent) : op;
  }

  /// A name that the tree could not resolve may be defined by any guess or other such name nearby.
  void joinUnresolved() {
    llvm::DenseMap<const void*, unsigned> unresolved;
    const auto isUnresolved = [&](const NamePlace& place) {
      return valueAt(place) == nullptr && !guessedArguments_.contains(place.op);
    };
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      if (isUnresolved(place)) unresolved[homeOf(place.op)] = index;
    }
    for (const auto& [index, place] : llvm::enumerate(places_)) {
      const auto other = unresolved.find(homeOf(place.op));
      if (other == unresolved.end()) continue;
      // An op that could not be read keeps only some of its operands, so any may be meant.
      const ir::Op* user = places_[other->second].op;
      if (isUnresolved(place) || isGuessedArgument(place) || user == nullptr || user->isBroken) {
        classes_.join(index, other->second);
      }
    }
  }

  const ir::Unit& unit_;
  std::vector<NamePlace> places_;
  llvm::IntEqClasses classes_;
  // By where the token begins.
  llvm::DenseMap<Offset, unsigned> indices_;
  llvm::DenseMap<Offset, const ir::Value*> values_;
  llvm::DenseMap<const ir::Op*, unsigned> guessedArguments_;
};

/// Whether the op is known to define its symbol, and only builtin modules lie around it. Another
/// container may tie names of different scopes together, as an exported entry and its function.
bool isPlainDefinition(const ir::Op* symbol) {
  if (symbol == nullptr || symbol->findAttr("sym_name") == nullptr) return false;
  for (const ir::Op* owner = symbol->parentOp(); owner != nullptr; owner = owner->parentOp()) {
    if (owner->kind != ir::OpKind::Module) return false;
  }
  return true;
}

}  // namespace

std::vector<NameGroup> valueGroups(const ir::File& file, const ir::Unit& unit, StringRef name) {
  return ValueGrouper(file, unit, name).run();
}

std::vector<NameGroup> blockGroups(const ir::File& file, const ir::Unit& unit, StringRef name) {
  llvm::MapVector<const void*, NameGroup> byRegion;
  for (const NamePlace& place : placesOf(file, unit, name)) {
    if (place.op == nullptr) continue;
    const ir::Region* region = regionOf(*place.op);
    bool isLabel = false;
    forEachBlockOf(*place.op, [&](const ir::Block& block) {
      if (block.labelRange != place.range) return;
      region = block.parent;
      isLabel = true;
    });
    // A nested region has labels of its own, so only the opening brace stands for this one.
    const Offset begin = region != nullptr ? region->range.begin : unit.range.begin;
    addTo(byRegion[region], place.range, isLabel, Range::at(begin, 1));
  }
  return groupsIn(std::move(byRegion));
}

std::vector<NameGroup> aliasGroups(const ir::File& file, StringRef name) {
  std::vector<NameGroup> groups;
  for (const ir::Unit& unit : file.units()) {
    for (const ir::AliasDef& alias : unit.aliases) {
      if (alias.nameRange.in(file.text()) != name) continue;
      NameGroup& group = groups.emplace_back();
      addTo(group, alias.nameRange, true, unit.range);
      for (const Range mention : alias.mentions) addTo(group, mention, false, mention);
      llvm::sort(group.places);
      group.places.erase(llvm::unique(group.places), group.places.end());
    }
  }
  return groups;
}

std::vector<NameGroup> symbolGroups(const ir::File& file, StringRef name) {
  ir::Symbols symbols(file);
  const auto isDefinition = [&](const SymbolPlace& place) {
    return place.symbol != nullptr && symbolNameRange(file, *place.symbol) == place.range;
  };
  // A unit that only mentions the name goes with the unit that defines it.
  llvm::MapVector<const ir::Unit*, std::vector<SymbolPlace>> byUnit;
  for (const ir::Unit& unit : file.units()) {
    std::vector<SymbolPlace> places;
    forEachSymbolPlace(
        file, unit, symbols, [&](Range, StringRef written) { return written == name; },
        [&](const SymbolPlace& place) { places.push_back(place); });
    const auto found = llvm::find_if(places, [](const SymbolPlace& place) { return place.symbol; });
    const bool borrows = found != places.end() && llvm::none_of(places, isDefinition);
    llvm::append_range(byUnit[borrows ? &file.unitAt(found->symbol->range.begin) : &unit], places);
  }

  llvm::MapVector<const void*, NameGroup> byScope;
  for (const auto& [unit, places] : byUnit) {
    const bool arePlain = llvm::all_of(
        places, [](const SymbolPlace& place) { return isPlainDefinition(place.symbol); });
    for (const SymbolPlace& place : places) {
      if (arePlain && unit->range.contains(place.range)) {
        // A nested module has symbols of its own, so only its start stands for this scope.
        const ir::Block* scope = place.symbol->parent;
        addTo(byScope[scope], place.range, isDefinition(place), Range::at(scope->range.begin, 1));
      } else {
        addTo(byScope[arePlain ? static_cast<const void*>(place.symbol->parent) : unit],
              place.range, isDefinition(place), file.unitAt(place.range.begin).range);
      }
    }
  }
  return groupsIn(std::move(byScope));
}

}  // namespace oplens::lsp
