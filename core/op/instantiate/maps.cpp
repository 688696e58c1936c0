#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/op/input_traits.h"
#include "core/op/instantiate/stages.h"
#include "core/source/text.h"

namespace oplens::op {
namespace {

Refusal refuseMaps(std::string message, std::optional<unsigned> operand = std::nullopt) {
  return {.kind = Refusal::Kind::IndexingMaps,
          .message = std::move(message),
          .operand = operand,
          .attribute = "indexing_maps"};
}

void makeElementwiseMaps(const Instantiation& state) {
  const unsigned rank = state.shapeOf(state.op.inputCount()).size();
  for (unsigned loop = 0; loop < rank; ++loop) {
    state.instance.loops.push_back({.loop = {.name = "d" + std::to_string(loop)}});
  }
  for (const OperandType& type : state.arguments.operands) {
    const bool isBroadcast = type.shape.empty() && !state.op.hasInterface(kNoBroadcastTrait);
    state.instance.maps.push_back(isBroadcast ? AffineMap{.dimCount = rank}
                                              : AffineMap::identity(rank));
  }
}

void substituteAttributes(const Instantiation& state) {
  SmallVector<AffineExpr, 16> values;
  for (const auto& [attribute, value] : llvm::zip(state.op.attributes, state.instance.attributes)) {
    for (const auto& [symbol, index] : llvm::zip(attribute.symbols, value.indices)) {
      while (values.size() <= symbol) values.push_back(AffineExpr::symbol(values.size()));
      values[symbol] = AffineExpr::constant(index);
    }
  }
  for (const Operand& operand : state.op.operands) {
    AffineMap& map = state.instance.maps.emplace_back(operand.indexing);
    map.symbolCount = 0;
    if (values.empty()) continue;
    for (AffineExpr& index : map.results) {
      if (!index.asDim()) index = index.replace({}, values);
    }
  }
}

Verdict checkOwnMap(const StructuredOp& op, unsigned operand, const AffineMap& map) {
  const StringRef name = op.operands[operand].name;
  if (map.symbolCount != 0) {
    return refuseMaps(formatted("the map of {0} has symbols, which no indexing map may", name),
                      operand);
  }
  if (map.dimCount != op.loops.size()) {
    return refuseMaps(formatted("the map of {0} has {1}, but the op has {2}", name,
                                counted(map.dimCount, "dim"), counted(op.loops.size(), "loop")),
                      operand);
  }
  const std::vector<AffineMap>& allowed = op.operands[operand].allowedIndexings;
  const auto matches = [&](const AffineMap& other) { return other.results == map.results; };
  if (!allowed.empty() && llvm::none_of(allowed, matches)) {
    const auto spell = [&](const AffineMap& other) { return accessOf(op, operand, other); };
    return refuseMaps(formatted("{0} cannot index {1}; it allows only {2}", op.name, spell(map),
                                llvm::join(llvm::map_range(allowed, spell), ", ")),
                      operand);
  }
  if (op.hasInterface(kContractionInterface) && !map.isProjectedPermutation()) {
    return refuseMaps(formatted("{0} cannot index {1}: each index must be a different loop",
                                op.name, accessOf(op, operand, map)),
                      operand);
  }
  return std::nullopt;
}

Verdict findLoopSources(const Instantiation& state) {
  Instance& instance = state.instance;
  SmallVector<bool, 16> found(instance.loops.size(), false);
  for (unsigned operand = 0; operand < instance.maps.size(); ++operand) {
    const std::vector<AffineExpr>& indices = instance.maps[operand].results;
    for (unsigned dim = 0; dim < indices.size(); ++dim) {
      const std::optional<unsigned> loop = indices[dim].asDim();
      if (!loop || found[*loop]) continue;
      found[*loop] = true;
      instance.loops[*loop].source = {operand, dim};
    }
  }
  const auto* missing = llvm::find(found, false);
  if (missing == found.end()) return std::nullopt;
  return refuseMaps(formatted("loop `{0}` has no size: no operand has a dim that it indexes alone",
                              instance.loops[missing - found.begin()].loop.name));
}

Refusal refuseRank(const Instantiation& state, unsigned operand) {
  const StructuredOp& op = state.op;
  const AffineMap& map = state.instance.maps[operand];
  const OperandType& type = state.arguments.operands[operand];
  const std::string given =
      formatted("{0} {1}", state.operandName(operand),
                type.shaped ? formatted("has rank {0}", type.shape.size()) : "is a scalar");
  Refusal refusal{.kind = Refusal::Kind::OperandRank, .operand = operand};
  if (op.rankPolymorphic) {
    const StringRef output = state.operandName(op.inputCount());
    refusal.message = formatted("{0}, but {1} has rank {2}", given, output, map.results.size());
    refusal.otherOperand = op.inputCount();
    refusal.otherMessage = formatted("{0} sets the rank of the op", output);
  } else if (op.operands[operand].role == Role::Scalar) {
    refusal.message = formatted("{0}, but {1} takes a scalar there", given, op.name);
  } else {
    refusal.message = formatted("{0}, but is indexed as {1}, with rank {2}", given,
                                accessOf(op, operand, map), map.results.size());
  }
  return refusal;
}

}  // namespace

Verdict checkMapCount(const Arguments& arguments) {
  const size_t operands = arguments.operands.size();
  if (!arguments.indexingMaps) {
    return refuseMaps(formatted("'indexing_maps' is missing; it takes {0}, one for each operand",
                                counted(operands, "map")));
  }
  if (arguments.indexingMaps->size() == operands) return std::nullopt;
  return refuseMaps(formatted("'indexing_maps' has {0}, but the op has {1}",
                              counted(arguments.indexingMaps->size(), "map"),
                              counted(operands, "operand")));
}

Verdict checkOwnMaps(const StructuredOp& op, const Arguments& arguments) {
  if (Verdict refusal = checkMapCount(arguments)) return refusal;
  for (const auto& [operand, map] : llvm::enumerate(*arguments.indexingMaps)) {
    if (Verdict refusal = checkOwnMap(op, operand, map)) return refusal;
  }
  return std::nullopt;
}

Verdict resolveMaps(const Instantiation& state) {
  state.instance.maps.reserve(state.op.operands.size());
  if (state.op.rankPolymorphic) {
    makeElementwiseMaps(state);
    return findLoopSources(state);
  }
  state.instance.loops.reserve(state.op.loops.size());
  for (const Loop& loop : state.op.loops) state.instance.loops.push_back({.loop = loop});
  if (!state.arguments.indexingMaps) {
    substituteAttributes(state);
  } else if (Verdict refusal = checkOwnMaps(state.op, state.arguments)) {
    return refusal;
  } else {
    state.instance.maps = *state.arguments.indexingMaps;
  }
  return findLoopSources(state);
}

Verdict checkRanks(const Instantiation& state) {
  const bool isFill = state.op.hasInterface(kFillInterface);
  for (unsigned operand = 0; operand < state.op.operands.size(); ++operand) {
    const OperandType& type = state.arguments.operands[operand];
    const bool isOutput = state.op.operands[operand].role == Role::Output;
    if (isOutput ? !type.shaped : isFill && type.shaped) {
      return Refusal{
          .kind = Refusal::Kind::OperandRank,
          .message = formatted(isOutput ? "{0} must be a tensor or a memref, not a scalar"
                                        : "{0} must be a scalar, not a tensor or a memref",
                               state.operandName(operand)),
          .operand = operand};
    }
  }
  for (unsigned operand = 0; operand < state.op.operands.size(); ++operand) {
    if (state.shapeOf(operand).size() != state.instance.maps[operand].results.size()) {
      return refuseRank(state, operand);
    }
  }
  return std::nullopt;
}

}  // namespace oplens::op
