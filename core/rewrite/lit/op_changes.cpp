#include "core/rewrite/lit/op_changes.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

namespace oplens::rewrite {
namespace {

Effect effectOn(const ir::Op& old, StringRef oldText, const ir::Op& now, StringRef newText) {
  const auto isSameUse = [&](const ir::Use& a, const ir::Use& b) {
    return a.range.in(oldText) == b.range.in(newText);
  };
  const bool keepsOperands = std::ranges::equal(old.operands, now.operands, isSameUse);
  if (old.name == now.name) {
    const auto arguments = [](const ir::Op& op) -> size_t {
      if (op.regions.empty() || op.regions[0].blocks.empty()) return 0;
      return op.regions[0].blocks[0]->arguments.size();
    };
    // The short form of a map has the arguments of the newest release on both sides.
    if (arguments(old) < arguments(now)) return Effect::AddsArgument;
    const auto writesResultType = [](const ir::Op& op) {
      return !op.results.empty() && !op.results[0].typeRange.empty();
    };
    if (keepsOperands && !writesResultType(old) && writesResultType(now)) return Effect::AddsType;
    return keepsOperands ? Effect::None : Effect::AddsOps;
  }
  if (!keepsOperands || now.attr("indexing_maps")) return Effect::Replaced;
  if (now.name == "linalg.elementwise") return Effect::Elementwise;
  return now.attributes.size() == old.attributes.size() ? Effect::Renamed : Effect::Replaced;
}

OpChange describeChange(const ir::Op& old, StringRef oldText, const ir::Op& now,
                        StringRef newText) {
  OpChange change{.effect = effectOn(old, oldText, now, newText),
                  .newName = now.name.str(),
                  .hasMaps = static_cast<bool>(now.attr("indexing_maps")),
                  .function = old.attr("fun").dialectBody().str(),
                  .kind = now.attr("kind").dialectBody().str()};
  for (const ir::Use& use : old.operands) {
    change.types.push_back(use.type ? withoutBlanks(use.type.str()) : "");
  }
  if (!old.operands.empty() && old.operands.back().type) {
    change.outputElement = old.operands.back().type.element().str();
  }
  return change;
}

/// The maps that ops hold in attributes, by first use. Loops and accesses print theirs in place.
std::vector<std::string> aliasedMaps(const ir::Unit& unit) {
  std::vector<std::string> maps;
  std::set<std::string> seen;
  const auto add = [&](ir::Attr attribute) {
    if (attribute.is(ir::AttrKind::AffineMap) && seen.insert(attribute.str()).second) {
      maps.push_back(attribute.str());
    }
  };
  ir::walk(*unit.body, [&](const ir::Op& op) {
    for (const ir::Attr map : op.attr("indexing_maps").items()) add(map);
    if (op.regions.empty() && op.results.size() == 1 && op.results[0].type &&
        op.results[0].type.str() == "index") {
      add(op.attr("map"));
    }
  });
  return maps;
}

MapAliases compareAliases(const ir::Unit& before, const ir::Unit& after) {
  const std::vector<std::string> old = aliasedMaps(before);
  std::vector<std::string> now = aliasedMaps(after);
  MapAliases aliases{
      .oldCount = old.size(),
      .unchanged = static_cast<size_t>(std::ranges::mismatch(old, now).in1 - old.begin()),
      .areChanged = old != now};
  const std::set<std::string> known(old.begin(), old.end());
  std::erase_if(now, [&](const std::string& map) { return !known.contains(map); });
  aliases.areReordered = old != now;
  return aliases;
}

std::vector<const OpChange*> changesUnder(StringRef name, const auto& byName) {
  std::vector<const OpChange*> changes;
  if (const auto found = byName.find(name); found != byName.end()) {
    for (const OpChange& change : found->second) changes.push_back(&change);
  }
  return changes;
}

}  // namespace

std::string withoutBlanks(StringRef text) {
  std::string dense = text.str();
  std::erase_if(dense, llvm::isSpace);
  return dense;
}

OpChanges::OpChanges(const ir::File& before, const ir::File& after, const EditMap& map) {
  if (before.units().size() != after.units().size()) return;
  for (const auto [oldUnit, newUnit] : llvm::zip_equal(before.units(), after.units())) {
    ByName& byName = units_.emplace_back();
    aliases_.push_back(compareAliases(oldUnit, newUnit));
    ir::walk(*oldUnit.body, [&](const ir::Op& old) {
      if (old.definition == nullptr || old.isBroken || old.nameRange.empty()) return;
      // New ops and comments go in front of an op, so its end is the place to find it by.
      const ir::Op* now = after.opAt(map.forward(old.range.end));
      if (now == nullptr || now->range.end != map.forward(old.range.end)) return;
      const OpChange change = describeChange(old, before.text(), *now, after.text());
      if (change.effect != Effect::None) touched_.emplace(old.name);
      byName[old.name.str()].insert(change);
      file_[old.name.str()].insert(change);
    });
  }
}

std::vector<const OpChange*> OpChanges::inUnit(StringRef name, size_t unit) const {
  return unit < units_.size() ? changesUnder(name, units_[unit]) : std::vector<const OpChange*>();
}

std::vector<const OpChange*> OpChanges::near(StringRef name, size_t unit) const {
  std::vector<const OpChange*> changes = inUnit(name, unit);
  return changes.empty() ? changesUnder(name, file_) : changes;
}

std::vector<StringRef> OpChanges::renamedTo(StringRef name, size_t unit) const {
  std::vector<StringRef> names;
  for (const std::string& old : touched_) {
    const auto hasName = [&](const OpChange* change) { return change->newName == name; };
    if (old != name && llvm::any_of(inUnit(old, unit), hasName)) names.emplace_back(old);
  }
  return names;
}

}  // namespace oplens::rewrite
