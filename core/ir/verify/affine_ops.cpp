// The ops of affine.

#include <algorithm>
#include <array>
#include <numeric>

#include "core/ir/verify/affine_values.h"
#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// An attribute that the op's record requires to be one.
const AffineMap& mapOf(const Check& check, StringRef name) {
  return *check.op.attr(name).asAffineMap();
}

size_t inputCount(const AffineMap& map) { return size_t{map.dimCount} + map.symbolCount; }

bool checkInputCount(Check& check, const AffineMap& map, ArrayRef<Use> inputs) {
  return inputCount(map) == inputs.size() ||
         check.fail(FaultKind::OperandCount, check.op.nameRange,
                    "the map takes {0} and {1}, but is given {2}", counted(map.dimCount, "dim"),
                    counted(map.symbolCount, "symbol"), counted(inputs.size(), "value"));
}

bool failSymbol(Check& check, const Use& use) {
  return check.fail(FaultKind::BadAffineOperand, use.range,
                    "'{0}' cannot be an affine symbol: it may change within the function",
                    check.text(use.range));
}

/// The first `dimCount` are dims, and the rest symbols.
bool checkDimsAndSymbols(Check& check, ArrayRef<Use> inputs, size_t dimCount) {
  for (const auto [position, use] : llvm::enumerate(inputs)) {
    if (position >= dimCount && !mayBeAffineSymbol(use, check.release))
      return failSymbol(check, use);
    if (position < dimCount && !mayBeAffineDim(use, check.release)) {
      return check.fail(
          FaultKind::BadAffineOperand, use.range,
          "'{0}' cannot be an affine dim: it is neither fixed within the function nor "
          "an affine function of the counters of affine loops",
          check.text(use.range));
    }
  }
  return true;
}

bool checkInputs(Check& check, const AffineMap& map, ArrayRef<Use> inputs) {
  return checkInputCount(check, map, inputs) && checkDimsAndSymbols(check, inputs, map.dimCount);
}

bool checkApply(Check& check) {
  const AffineMap& map = mapOf(check, "map");
  if (!checkInputCount(check, map, check.op.operands)) return false;
  if (map.results.size() != 1) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("map"),
                      "the map of '{0}' must have one result, not {1}", check.op.name,
                      map.results.size());
  }
  // Any value will do here, except that what is a dim must not pose as a symbol.
  for (const Use& use : check.op.operands.drop_front(map.dimCount)) {
    const bool isCounter = use.value != nullptr && use.value->definingOp == nullptr;
    if (check.has(Feature::SymbolOperandsAreChecked) && isCounter &&
        mayBeAffineDim(use, check.release) && !mayBeAffineSymbol(use, check.release)) {
      return failSymbol(check, use);
    }
  }
  return true;
}

bool expectSomeResult(Check& check, StringRef name, const AffineMap& map) {
  return !map.results.empty() ||
         (check.has(Feature::AffineMapNeedsResult) &&
          check.fail(FaultKind::BadAttribute, check.placeOfAttr(name), "the map has no result"));
}

bool checkMinOrMax(Check& check) {
  const AffineMap& map = mapOf(check, "map");
  return checkInputCount(check, map, check.op.operands) && expectSomeResult(check, "map", map);
}

bool checkSubscripts(Check& check) {
  const Use& memref = check.op.operand("memref");
  const ArrayRef<Use> inputs = check.op.operandGroup("indices");
  const AffineMap& map = mapOf(check, "map");
  if (!checkInputCount(check, map, inputs)) return false;
  if (map.results.size() != memref.type.rank()) {
    return check.fail(FaultKind::OperandCount, memref.range, "'{0}' has rank {1}, but is given {2}",
                      check.text(memref.range), memref.type.rank(),
                      counted(map.results.size(), "index", "indices"));
  }
  const bool tellsSymbols =
      check.has(Feature::SymbolOperandsAreChecked) && check.op.kind != OpKind::AffinePrefetch;
  return checkDimsAndSymbols(check, inputs, tellsSymbols ? map.dimCount : inputs.size());
}

bool checkVectorLoad(Check& check) {
  return checkSubscripts(check) &&
         check.expectSameElement(FaultKind::WrongType, check.op.operand("memref"),
                                 check.result().type, check.placeOfType(check.result()));
}

bool checkVectorStore(Check& check) {
  const Use& vector = check.op.operand("value");
  return checkSubscripts(check) &&
         check.expectSameElement(FaultKind::WrongType, vector, check.op.operand("memref").type,
                                 check.placeOfType(vector));
}

bool checkBound(Check& check, StringRef name, ArrayRef<Use> inputs) {
  const AffineMap& map = mapOf(check, name);
  return checkInputs(check, map, inputs) && expectSomeResult(check, name, map);
}

bool checkAffineFor(Check& check) {
  const Op& op = check.op;
  if (const Attr step = op.attr("step"); step && step.asInteger().value_or(-1) < 0) {
    return check.fail(FaultKind::BadLoop, check.placeOfAttr("step"),
                      "the step is {0}, but must be positive",
                      step.asNumber() ? step.asNumber()->literal() : step.str());
  }
  const ArrayRef<Use> inits = op.operandGroup("inits");
  return checkBound(check, "lowerBoundMap", op.operandGroup("lower")) &&
         checkBound(check, "upperBoundMap", op.operandGroup("upper")) &&
         checkCarriedCount(check, inits) &&
         check.expectIndexArguments(1, typesOf(inits), "the counter, then each carried value");
}

bool checkAffineIf(Check& check) {
  const Op& op = check.op;
  return checkInputs(check, op.attr("condition").asAffineSet()->constraints, op.operands);
}

/// Each counter takes the next few results of the map. Gives the number of counters.
std::optional<size_t> readGroups(Check& check, StringRef name, const AffineMap& map) {
  const Attr attribute = check.op.attr(name);
  const auto results = static_cast<int64_t>(map.results.size());
  // A splat may be of any length.
  const bool isShort = !attribute.isSplat() ||
                       elementCount(attribute.type().shape()).value_or(results + 1) <= results;
  const auto groups = isShort ? attribute.asIntegers() : std::nullopt;
  if (groups && llvm::all_of(*groups, [&](int64_t size) { return size > 0 && size <= results; }) &&
      std::accumulate(groups->begin(), groups->end(), int64_t{0}) == results) {
    return groups->size();
  }
  check.fail(FaultKind::BadLoop, check.placeOfAttr(name),
             "'{0}' must share the {1} out among the counters", name, counted(results, "bound"));
  return std::nullopt;
}

bool checkAffineParallel(Check& check) {
  const Op& op = check.op;
  const AffineMap& lower = mapOf(check, "lowerBoundsMap");
  const AffineMap& upper = mapOf(check, "upperBoundsMap");
  const auto rank = readGroups(check, "lowerBoundsGroups", lower);
  const auto upperRank = rank ? readGroups(check, "upperBoundsGroups", upper) : std::nullopt;
  if (!upperRank) return false;
  const auto steps =
      op.attr("steps") ? check.requireList("steps") : SmallVector<int64_t, 4>(*rank, 1);
  if (!steps) return false;
  if (*upperRank != *rank || steps->size() != *rank) {
    return check.fail(FaultKind::BadLoop, op.nameRange,
                      "'{0}' needs two bounds and a step for each counter", op.name);
  }
  if (const size_t count = op.attr("reductions").items().size(); count != op.results.size()) {
    return check.fail(FaultKind::BadLoop, op.nameRange, "the loop has {0}, but {1}",
                      counted(op.results.size(), "result"), counted(count, "reduction"));
  }
  for (const auto [kind, result] : llvm::zip_equal(op.attr("reductions").items(), op.results)) {
    if (check.has(Feature::AffineReductionsFitType) &&
        !check.expectCombines(kind, result.type, check.placeOfAttr("reductions")))
      return false;
  }
  const size_t split = std::min(inputCount(lower), op.operands.size());
  return checkInputs(check, lower, op.operands.take_front(split)) &&
         checkInputs(check, upper, op.operands.drop_front(split)) &&
         check.expectIndexArguments(*rank, {}, "an index for each counter");
}

/// The basis has an entry for each index, or since LLVM 20 for each but the outermost.
bool checkBasis(Check& check, size_t indexCount) {
  const auto basis = check.requireList("static_basis", check.op.operandGroup("basis"));
  if (!basis) return false;
  const bool lacksOutermost = check.has(Feature::StaticBasis) && basis->size() + 1 == indexCount;
  if (basis->size() != indexCount && !lacksOutermost) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange,
                      "a basis of {0} does not fit {1}", counted(basis->size(), "size"),
                      counted(indexCount, "index", "indices"));
  }
  return check.op.kind == OpKind::AffineLinearizeIndex ||
         llvm::all_of(*basis, [](int64_t size) { return size > 0 || size == kDynamic; }) ||
         check.fail(FaultKind::BadAttribute, check.placeOfAttr("static_basis"),
                    "the sizes of a basis must be positive");
}

bool checkDelinearize(Check& check) { return checkBasis(check, check.op.results.size()); }

bool checkLinearize(Check& check) {
  return checkBasis(check, check.op.operandGroup("indices").size());
}

constexpr std::array kAffineChecks{
    OpCheck{OpKind::AffineApply, checkApply},
    OpCheck{OpKind::AffineDelinearizeIndex, checkDelinearize},
    OpCheck{OpKind::AffineFor, checkAffineFor},
    OpCheck{OpKind::AffineIf, checkAffineIf},
    OpCheck{OpKind::AffineLinearizeIndex, checkLinearize},
    OpCheck{OpKind::AffineLoad, checkSubscripts},
    OpCheck{OpKind::AffineMax, checkMinOrMax},
    OpCheck{OpKind::AffineMin, checkMinOrMax},
    OpCheck{OpKind::AffineParallel, checkAffineParallel},
    OpCheck{OpKind::AffinePrefetch, checkSubscripts},
    OpCheck{OpKind::AffineStore, checkSubscripts},
    OpCheck{OpKind::AffineVectorLoad, checkVectorLoad},
    OpCheck{OpKind::AffineVectorStore, checkVectorStore},
};

}  // namespace

ArrayRef<OpCheck> affineChecks() { return kAffineChecks; }

}  // namespace oplens::ir
