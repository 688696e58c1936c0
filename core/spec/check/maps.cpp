// Maps and loops, in three steps. Each step relies on the ones before it having found nothing.
#include "core/source/text.h"
#include "core/spec/check/check.h"
#include "core/spec/check/map_facts.h"

namespace oplens::spec {
namespace {

using WrittenMap = Written<AffineMap>;

class MapChecker {
 public:
  explicit MapChecker(Definition& definition)
      : definition_(definition),
        maps_(itemsOf(definition.indexingMaps)),
        operands_(definition.operands()),
        symbolCount_(definition.symbolCount()),
        arePaired_(definition.knowsAllRoles() && definition.indexingMaps &&
                   maps_.size() == operands_.size()) {}

  void run() {
    const size_t faultsBefore = definition_.faults.size();
    checkCount();
    checkDomains();
    if (definition_.faults.size() > faultsBefore || !arePaired_) return;
    checkRanks();
    checkSymbols();
    if (definition_.faults.size() > faultsBefore) return;
    const auto isRead = [](const WrittenMap& map) { return map.value.has_value(); };
    if (definition_.iterators && llvm::all_of(maps_, isRead)) checkLoops();
  }

 private:
  void checkCount() {
    if (arePaired_ || !definition_.knowsAllRoles() || !definition_.indexingMaps) return;
    definition_
        .report(
            FaultKind::MapCount, definition_.indexingMaps.keyRange(),
            formatted("this op has {0} but {1}; each tensor and scalar needs one",
                      counted(operands_.size(), "operand"), counted(maps_.size(), "indexing map")))
        .keepsMeaning = definition_.isRankPolymorphic();
  }

  std::string describeMap(size_t position) const {
    return arePaired_ ? formatted("the indexing map of '{0}'", operands_[position]->label())
                      : "this indexing map";
  }

  /// The dim count of all the indexing maps, if they agree.
  std::optional<unsigned> commonDimCount() const {
    std::optional<unsigned> common;
    for (const WrittenMap& map : maps_) {
      if (!map) continue;
      if (common.value_or(map->dimCount) != map->dimCount) return std::nullopt;
      common = map->dimCount;
    }
    return common;
  }

  void checkDomains() {
    const size_t loopCount = itemsOf(definition_.iterators).size();
    const std::optional<unsigned> common = commonDimCount();
    if (definition_.iterators && common && *common != loopCount) {
      definition_.report(FaultKind::MapDomain, definition_.iterators.keyRange(),
                         formatted("this op has {0}, but its indexing maps have {1}",
                                   counted(loopCount, "iterator type"), counted(*common, "dim")));
    }
    for (const auto [position, map] : llvm::enumerate(maps_)) {
      if (!map) continue;
      if (definition_.iterators && !common && map->dimCount != loopCount) {
        definition_.report(FaultKind::MapDomain, map,
                           formatted("{0} has {1}, but the op has {2}", describeMap(position),
                                     counted(map->dimCount, "dim"), counted(loopCount, "loop")));
      } else if (map->symbolCount != symbolCount_) {
        reportSymbolCount(map, describeMap(position));
      }
    }
    for (const Arg& arg : itemsOf(definition_.args)) {
      if (!arg.is(ArgKind::IndexAttribute) || !arg.indexMap) continue;
      const std::string subject = "the map of '" + arg.label().str() + "'";
      if (arg.indexMap->dimCount > 0) {
        definition_.report(FaultKind::MapDomain, arg.indexMap,
                           subject + " has dims, but an attribute's map takes symbols only");
      } else if (arg.indexMap->symbolCount != symbolCount_) {
        reportSymbolCount(arg.indexMap, subject);
      }
    }
  }

  void reportSymbolCount(const WrittenMap& map, StringRef subject) {
    definition_.report(FaultKind::MapDomain, map,
                       formatted("{0} lists {1}, but most maps of this op list {2}", subject,
                                 counted(map->symbolCount, "symbol"), symbolCount_));
  }

  void checkRanks() {
    for (const auto [map, operand] : llvm::zip_equal(maps_, operands_)) {
      const bool isScalar = operand->is(ArgKind::Scalar);
      if (!map || (!isScalar && !operand->shape)) continue;
      const size_t rank = isScalar ? 0 : operand->shape->results.size();
      if (map->results.size() == rank) continue;
      Fault& fault = definition_.report(
          FaultKind::RankMismatch, map,
          formatted("'{0}' is {1}, but its indexing map has {2}", operand->label(),
                    isScalar ? "a scalar" : formatted("declared with rank {0}", rank),
                    counted(map->results.size(), "result")));
      // The generated op goes by the map and never reads the shape.
      fault.keepsMeaning = !isScalar;
      if (!isScalar) fault.note(operand->shape.range, "its shape is declared here");
    }
  }

  void checkSymbols() {
    llvm::SmallBitVector bound(symbolCount_);
    for (const Arg& arg : *definition_.args) {
      if (!arg.is(ArgKind::IndexAttribute)) continue;
      if (!arg.indexMap) return;
      bound |= MapFacts(*arg.indexMap).symbols;
    }
    for (const auto [position, map] : llvm::enumerate(maps_)) {
      if (!map) continue;
      const int unbound = MapFacts(*map).symbols.reset(bound).find_first();
      if (unbound < 0) continue;
      definition_.report(FaultKind::UnboundSymbol, map,
                         formatted("{0} uses '{1}', which no index attribute gives a value",
                                   describeMap(position), definition_.symbolName(unbound)));
    }
  }

  void checkLoops() {
    SmallVector<MapFacts, 4> facts;
    llvm::SmallBitVector sized(definition_.iterators->size());
    for (const WrittenMap& map : maps_) sized |= facts.emplace_back(*map).plain;
    for (const auto [loop, iterator] : llvm::enumerate(*definition_.iterators)) {
      if (!sized[loop]) {
        definition_.report(FaultKind::UnboundedLoop, iterator,
                           formatted("loop '{0}' has no size: no operand is indexed by it alone",
                                     definition_.loopName(loop)));
      } else if (iterator) {
        checkIterator(loop, iterator, facts);
      }
    }
  }

  void checkIterator(size_t loop, const Written<op::Iterator>& iterator, ArrayRef<MapFacts> facts) {
    const bool isReduction = *iterator == op::Iterator::Reduction;
    for (const auto [operand, map, uses] : llvm::zip_equal(operands_, maps_, facts)) {
      const bool isWrong = isReduction ? uses.plain[loop] : !uses.loops[loop];
      if (!operand->is(ArgKind::Output) || !isWrong) continue;
      const std::string name = definition_.loopName(loop);
      Fault& fault =
          isReduction
              ? definition_.report(
                    FaultKind::ReductionInOutput, iterator,
                    formatted("the reduction loop '{0}' indexes the output '{1}', so nothing is "
                              "reduced",
                              name, operand->label()))
              : definition_.report(
                    FaultKind::ParallelNotInOutput, iterator,
                    formatted("the parallel loop '{0}' does not index the output '{1}', so its "
                              "iterations race to write one element",
                              name, operand->label()));
      fault.note(map.range, formatted("the indexing map of '{0}'", operand->label()));
      fault.keepsMeaning = true;
      return;
    }
  }

  Definition& definition_;
  ArrayRef<WrittenMap> maps_;
  SmallVector<const Arg*> operands_;
  unsigned symbolCount_;
  bool arePaired_;  ///< Whether it is known which map belongs to which operand.
};

}  // namespace

void checkMaps(Definition& definition) { MapChecker(definition).run(); }

}  // namespace oplens::spec
