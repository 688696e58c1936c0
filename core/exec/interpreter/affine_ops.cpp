#include <algorithm>

#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

/// Takes the map's dims and symbols off the front of the operands.
Indices applyMap(Frame& frame, const ir::Op& op, const AffineMap& map,
                 ArrayRef<ir::Use>& operands) {
  const size_t count = map.dimCount + map.symbolCount;
  if (operands.size() < count) malformed(op, "its map needs more operands");
  const Indices inputs = frame.indices(operands.take_front(count));
  operands = operands.drop_front(count);
  Indices results;
  for (const AffineExpr& result : map.results) {
    const std::optional<int64_t> value = result.evaluate(ArrayRef(inputs).take_front(map.dimCount),
                                                         ArrayRef(inputs).drop_front(map.dimCount));
    if (!value)
      undefinedBehaviour(op.nameRange, "the map divides by a number that is not positive");
    results.push_back(*value);
  }
  return results;
}

int64_t extreme(const ir::Op& op, ArrayRef<int64_t> values, bool greatest) {
  if (values.empty()) malformed(op, "its map has no result");
  return greatest ? *std::ranges::max_element(values) : *std::ranges::min_element(values);
}

/// Gives every result the origin of an undefined operand, if there is one.
bool passUndefined(Frame& frame, const ir::Op& op) {
  for (const ir::Use& use : op.operands) {
    const Scalar operand = frame.scalar(use);
    if (!operand.undefined) continue;
    for (const ir::Value& result : op.results) frame.set(result, operand);
    return true;
  }
  return false;
}

void applyMinOrMax(Frame& frame, const ir::Op& op) {
  if (passUndefined(frame, op)) return;
  ArrayRef<ir::Use> operands = op.operands;
  const Indices values = applyMap(frame, op, mapOf(op, "map"), operands);
  frame.setResult(op, Scalar::ofIndex(extreme(op, values, op.kind == OpKind::AffineMax)));
}

void affineLoad(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operandGroup("indices");
  loadElement(frame, op.operand("memref"), applyMap(frame, op, mapOf(op, "map"), operands));
}

void affineStore(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operandGroup("indices");
  storeElement(frame, op, applyMap(frame, op, mapOf(op, "map"), operands));
}

void affineVectorAccess(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operandGroup("indices");
  const auto access = op.kind == OpKind::AffineVectorLoad ? loadVector : storeVector;
  access(frame, op.operand("memref"), applyMap(frame, op, mapOf(op, "map"), operands));
}

void affineFor(Frame& frame, const ir::Op& op) {
  const auto [lowerMap, upperMap] = boundMapsOf(op);
  ArrayRef<ir::Use> operands = op.operands;
  const Indices lower = applyMap(frame, op, *lowerMap, operands);
  const Indices upper = applyMap(frame, op, *upperMap, operands);
  Values carried = frame.take(operands);
  forEachPoint(frame, op, extreme(op, lower, true), extreme(op, upper, false),
               op.attr("step").asInteger().value_or(1), [&](ArrayRef<int64_t> point) {
                 carried.insert(carried.begin(), Scalar::ofIndex(point.front()));
                 frame.runInPlace(op.regions.front(), carried);
               });
  frame.setResults(op, std::move(carried));
}

void affineIf(Frame& frame, const ir::Op& op) {
  const AffineSet* set = op.attr("condition").asAffineSet();
  if (set == nullptr) malformed(op, "its condition is not an affine set");
  ArrayRef<ir::Use> operands = op.operands;
  const Indices values = applyMap(frame, op, set->constraints, operands);
  bool holds = true;
  for (size_t n = 0; n < values.size(); ++n) {
    holds &= set->isEquality[n] ? values[n] == 0 : values[n] >= 0;
  }
  frame.setResults(op, frame.run(op.regions[holds ? 0 : 1]));
}

void affineParallel(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operands;
  const auto bounds = [&](StringRef map, StringRef groups, bool greatest) {
    const Indices values = applyMap(frame, op, mapOf(op, map), operands);
    ArrayRef<int64_t> rest = values;
    Indices chosen;
    for (const int64_t size : integersOf(op, groups)) {
      chosen.push_back(extreme(op, rest.take_front(size), greatest));
      rest = rest.drop_front(rest.take_front(size).size());
    }
    return chosen;
  };
  const Indices lower = bounds("lowerBoundsMap", "lowerBoundsGroups", true);
  const Indices upper = bounds("upperBoundsMap", "upperBoundsGroups", false);
  const Indices kinds = op.attr("reductions").asIntegers().value_or(Indices());
  Values totals;
  for (const auto [kind, result] : llvm::zip(kinds, op.results)) {
    const std::optional<ScalarOp> combiner = combinerOf(op, kind);
    if (!combiner) malformed(op, "'assign' is no reduction");
    totals.emplace_back(identityOf(*combiner, elementOf(op, result.type)));
  }
  const Indices steps = op.attr("steps").asIntegers().value_or(Indices(lower.size(), 1));
  forEachParallelPoint(frame, op, lower, upper, steps, [&](ArrayRef<int64_t> point) {
    const Values yielded = frame.run(op.regions.front(), indexValues(point));
    for (const auto [kind, total, value, result] : llvm::zip(kinds, totals, yielded, op.results)) {
      const Scalar& sum = std::get<Scalar>(total);
      const Scalar term = yieldedScalar(op, {value}, sum.type);
      Scalar next = apply({*combinerOf(op, kind), sum.type, 0, op.nameRange}, {&sum, &term});
      if (frame.machine().tracing) {
        next.stamp = frame.machine().tracing->noteComputed(
            {&result, {}, next}, {{&result, {}, sum}, {nullptr, {}, term}});
      }
      total = std::move(next);
    }
  });
  frame.setResults(op, std::move(totals));
}

/// The sizes of `count` indices. That of the outermost is `INT64_MAX` if the op leaves it out.
Indices basisOf(Frame& frame, const ir::Op& op, ArrayRef<ir::Use> dynamic, size_t count) {
  Indices basis = op.attr("static_basis")
                      ? withOperands(frame, op, integersOf(op, "static_basis"), dynamic)
                      : frame.indices(dynamic);
  if (count == 0 || basis.size() + 1 < count) malformed(op, "its basis is too short");
  if (llvm::any_of(basis, [](int64_t size) { return size <= 0; })) {
    undefinedBehaviour(op.nameRange, formatted("the basis {0} is not positive", indexText(basis)));
  }
  if (basis.size() < count) basis.insert(basis.begin(), INT64_MAX);
  return Indices(ArrayRef(basis).take_back(count));
}

void delinearize(Frame& frame, const ir::Op& op) {
  if (passUndefined(frame, op)) return;
  const Indices basis = basisOf(frame, op, op.operandGroup("basis"), op.results.size());
  Indices index(op.results.size(), frame.index(op.operand("linear")));
  for (size_t dim = basis.size() - 1; dim > 0; --dim) {
    index[dim] = llvm::mod(index[0], basis[dim]);
    index[0] = llvm::divideFloorSigned(index[0], basis[dim]);
  }
  frame.setResults(op, indexValues(index));
}

void linearize(Frame& frame, const ir::Op& op) {
  if (passUndefined(frame, op)) return;
  const Indices index = frame.indices(op.operandGroup("indices"));
  const Indices basis = basisOf(frame, op, op.operandGroup("basis"), index.size());
  auto linear = static_cast<uint64_t>(index.front());
  for (size_t dim = 1; dim < index.size(); ++dim) linear = linear * basis[dim] + index[dim];
  Scalar result = Scalar::ofIndex(static_cast<int64_t>(linear));
  for (size_t dim = 0; op.attr("disjoint") && dim < index.size(); ++dim) {
    // The outermost index may be negative, to make the whole so.
    if (index[dim] >= basis[dim] || (dim > 0 && index[dim] < 0)) {
      result.undefined = {Cause::NotDisjoint, op.nameRange};
    }
  }
  frame.setResult(op, std::move(result));
}

/// The source, the destination and the tag each come with a map and its operands.
void affineDmaStart(Frame& frame, const ir::Op& op) {
  ArrayRef<ir::Use> operands = op.operands;
  const auto endpoint = [&](StringRef map) {
    if (operands.empty()) malformed(op, "it needs a source, a destination and a tag");
    const ir::Use& memref = operands.front();
    operands = operands.drop_front();
    return Endpoint{memref, applyMap(frame, op, mapOf(op, map), operands)};
  };
  const Endpoint source = endpoint("src_map");
  const Endpoint destination = endpoint("dst_map");
  endpoint("tag_map");
  transfer(frame, op, source, destination, frame.indices(operands));
}

}  // namespace

const AffineMap& mapOf(const ir::Op& op, StringRef attribute) {
  const AffineMap* map = op.attr(attribute).asAffineMap();
  if (map == nullptr) malformed(op, formatted("'{0}' is not an affine map", attribute));
  return *map;
}

std::pair<const AffineMap*, const AffineMap*> boundMapsOf(const ir::Op& loop) {
  const auto boundMap = [&](StringRef name, StringRef oldName) {
    return &mapOf(loop, loop.attr(oldName) ? oldName : name);
  };
  return {boundMap("lowerBoundMap", "lower_bound"), boundMap("upperBoundMap", "upper_bound")};
}

Handler affineHandler(OpKind kind) {
  switch (kind) {
    case OpKind::AffineApply:
    case OpKind::AffineMin:
    case OpKind::AffineMax:
      return applyMinOrMax;
    case OpKind::AffineLoad:
      return affineLoad;
    case OpKind::AffineStore:
      return affineStore;
    case OpKind::AffineVectorLoad:
    case OpKind::AffineVectorStore:
      return affineVectorAccess;
    case OpKind::AffineFor:
      return affineFor;
    case OpKind::AffineIf:
      return affineIf;
    case OpKind::AffineParallel:
      return affineParallel;
    case OpKind::AffineDelinearizeIndex:
      return delinearize;
    case OpKind::AffineLinearizeIndex:
      return linearize;
    case OpKind::AffineDmaStart:
      return affineDmaStart;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
