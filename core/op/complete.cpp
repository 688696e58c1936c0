#include "core/op/complete.h"

#include <array>

#include <llvm/Support/CheckedArithmetic.h>

#include "core/op/derived.h"
#include "core/op/instantiate/stages.h"

namespace oplens::op {
namespace {

/// Neighbouring loops get different sizes, so that a mix-up of dims shows in the result.
constexpr std::array<int64_t, 3> kMadeUpSizes{2, 3, 4};
constexpr unsigned kMadeUpRank = 2;
/// With more loops than this, larger sizes would give tensors too big to read.
constexpr size_t kFewLoops = 4;

Refusal refuseUndetermined(const StructuredOp& op, unsigned operand, StringRef reason) {
  return {
      .kind = Refusal::Kind::ShapeMismatch,
      .message = formatted("cannot infer the shape of {0}: {1}", op.operands[operand].name, reason),
      .operand = operand};
}

unsigned highestRank(const Arguments& arguments) {
  size_t rank = 0;
  for (const OperandType& type : arguments.operands) rank = std::max(rank, type.shape.size());
  return rank;
}

bool hasShapedOperand(const Arguments& arguments) {
  return llvm::any_of(arguments.operands, [](const OperandType& type) { return type.shaped; });
}

/// Given values that are all scalars make an op of rank 0.
unsigned elementwiseRank(const Arguments& arguments, FreeSizes freeSizes) {
  const bool isFree = freeSizes == FreeSizes::MakeUp && !hasShapedOperand(arguments);
  return isFree ? kMadeUpRank : highestRank(arguments);
}

void openShape(OperandType& type, size_t rank) {
  if (type.shaped) return;
  type.shaped = true;
  type.shape.assign(rank, kDynamic);
}

bool isCondition(const Expr& expr, unsigned operand) {
  if (expr.fnKind == FnKind::Ternary && !expr.operands.empty() &&
      expr.operands[0].kind == Expr::Kind::Operand && expr.operands[0].position == operand) {
    return true;
  }
  return llvm::any_of(expr.operands,
                      [&](const Expr& inner) { return isCondition(inner, operand); });
}

ScalarType madeUpElement(const StructuredOp& op, const Arguments& arguments, ScalarType usual) {
  const unsigned position = arguments.operands.size();
  const std::string& typeVar = op.operands[position].typeVar;
  if (const std::optional<ScalarType> fixed = predefinedType(typeVar)) return *fixed;
  for (const auto& [operand, type] : llvm::zip(op.operands, arguments.operands)) {
    if (operand.typeVar == typeVar) return type.element;
  }
  const auto tests = [&](const Expr& value) { return isCondition(value, position); };
  return llvm::any_of(op.body, tests) ? ScalarType::i1() : usual;
}

class ShapeCompleter {
 public:
  ShapeCompleter(const StructuredOp& op, Arguments& arguments, FreeSizes freeSizes)
      : op_(op), arguments_(arguments), freeSizes_(freeSizes) {}

  /// Operands from `givenCount` on were left out altogether.
  Verdict run(size_t givenCount) {
    if (op_.rankPolymorphic) openElementwiseShapes(givenCount);
    const Instantiation state{op_, arguments_, instance_};
    if (Verdict refusal = resolveAttributes(state)) return refusal;
    if (Verdict refusal = resolveMaps(state)) return refusal;
    for (auto [operand, type, map] : llvm::zip(op_.operands, arguments_.operands, instance_.maps)) {
      if (operand.role == Role::Output || !map.results.empty()) openShape(type, map.results.size());
    }
    if (Verdict refusal = checkRanks(state)) return refusal;

    sizes_.assign(instance_.loops.size(), kDynamic);
    forEachDim([&](unsigned, const AffineExpr& index, int64_t& size) {
      const std::optional<unsigned> loop = index.asDim();
      if (loop && sizes_[*loop] == kDynamic) sizes_[*loop] = size;
    });
    if (Verdict refusal = sizeRemainingLoops()) return refusal;
    return fillOpenDims();
  }

 private:
  void openElementwiseShapes(size_t givenCount) {
    const unsigned rank = elementwiseRank(arguments_, freeSizes_);
    for (auto [position, operand, type] : llvm::enumerate(op_.operands, arguments_.operands)) {
      if (operand.role == Role::Output || (operand.role == Role::Input && position >= givenCount)) {
        openShape(type, rank);
      }
    }
  }

  void forEachDim(function_ref<void(unsigned operand, const AffineExpr&, int64_t& size)> visit) {
    for (auto [operand, type, map] : llvm::enumerate(arguments_.operands, instance_.maps)) {
      for (auto [index, size] : llvm::zip(map.results, type.shape)) visit(operand, index, size);
    }
  }

  /// The size that a dim needs for this index, if the index stays in range of `int64_t`.
  std::optional<int64_t> extentOf(const AffineExpr& index) const {
    if (const std::optional<unsigned> loop = index.asDim()) return sizes_[*loop];
    SmallVector<int64_t, 12> last;
    for (const int64_t size : sizes_) last.push_back(std::max<int64_t>(size, 1) - 1);
    const std::optional<int64_t> atStart = index.evaluate(SmallVector<int64_t, 12>(last.size(), 0));
    const std::optional<int64_t> atEnd = index.evaluate(last);
    if (!atStart || !atEnd) return std::nullopt;
    int64_t highest = std::max(*atStart, *atEnd);
    // A remainder peaks inside the range, not at its ends.
    if (index.kind() == AffineKind::Mod)
      highest = index.rhs().asConstant().value_or(highest + 1) - 1;
    return llvm::checkedAdd<int64_t>(std::max<int64_t>(highest, 0), 1);
  }

  /// The most iterations of one loop that keep the index within a dim of that size: as many
  /// windows as fit into the input.
  std::optional<int64_t> iterationsThatFit(unsigned loop, const AffineExpr& index, int64_t size) {
    for (unsigned other = 0; other < sizes_.size(); ++other) {
      if (other != loop && sizes_[other] == kDynamic && index.usesDim(other)) return std::nullopt;
    }
    const std::optional<LinearForm> form = linearize(index, sizes_.size());
    if (!form || form->coefficients[loop] <= 0) return std::nullopt;
    const std::optional<int64_t> ofOneIteration = extentOf(index);
    if (!ofOneIteration) return std::nullopt;
    // If not even one fits, `instantiate` will say by how much.
    return std::max<int64_t>(size - *ofOneIteration, 0) / form->coefficients[loop] + 1;
  }

  bool sizeOneLoopFromWindows() {
    for (unsigned loop = 0; loop < sizes_.size(); ++loop) {
      if (sizes_[loop] != kDynamic) continue;
      std::optional<int64_t> fewest;
      forEachDim([&](unsigned, const AffineExpr& index, int64_t& size) {
        if (size == kDynamic) return;
        if (const std::optional<int64_t> count = iterationsThatFit(loop, index, size)) {
          fewest = std::min(*count, fewest.value_or(*count));
        }
      });
      if (!fewest) continue;
      sizes_[loop] = *fewest;
      return true;
    }
    return false;
  }

  /// The made-up size, cut down to what a given dim that it indexes can hold.
  int64_t madeUpSize(unsigned loop) {
    int64_t chosen = kMadeUpSizes[loop % kMadeUpSizes.size()];
    if (sizes_.size() > kFewLoops) chosen = loop == 0 ? 1 : 2;
    forEachDim([&](unsigned, const AffineExpr& index, int64_t& size) {
      if (size == kDynamic || !index.usesDim(loop)) return;
      for (sizes_[loop] = chosen; chosen > 1 && extentOf(index) > size;) sizes_[loop] = --chosen;
    });
    return chosen;
  }

  Verdict sizeRemainingLoops() {
    while (true) {
      if (sizeOneLoopFromWindows()) continue;
      // From the last loop, so that a window is sized before the number of windows.
      const auto open = llvm::find(llvm::reverse(sizes_), kDynamic);
      if (open == sizes_.rend()) return std::nullopt;
      const unsigned loop = sizes_.rend() - open - 1;
      if (freeSizes_ == FreeSizes::Refuse) {
        const LoopInstance& free = instance_.loops[loop];
        return refuseUndetermined(
            op_, free.source.operand,
            formatted("no other operand gives the size of `{0}`", free.loop.name));
      }
      sizes_[loop] = madeUpSize(loop);
    }
  }

  Verdict fillOpenDims() {
    Verdict refusal;
    forEachDim([&](unsigned operand, const AffineExpr& index, int64_t& size) {
      if (size != kDynamic) return;
      const std::optional<int64_t> extent = extentOf(index);
      if (!extent) refusal = refuseUndetermined(op_, operand, "an index of it has no value");
      size = extent.value_or(0);
    });
    return refusal;
  }

  const StructuredOp& op_;
  Arguments& arguments_;
  FreeSizes freeSizes_;
  Instance instance_;
  SmallVector<int64_t, 12> sizes_;
};

Result<Arguments, Refusal> completeWith(const StructuredOp& op, Arguments arguments,
                                        FreeSizes freeSizes, ScalarType usual) {
  const size_t givenCount = arguments.operands.size();
  while (arguments.operands.size() < op.operands.size()) {
    arguments.operands.push_back({.element = madeUpElement(op, arguments, usual)});
  }
  if (Verdict refusal = checkOperandCount(op, arguments)) return *refusal;
  if (Verdict refusal = ShapeCompleter(op, arguments, freeSizes).run(givenCount)) return *refusal;
  return arguments;
}

/// Ones for each index attribute that has no default.
void addUnitSteps(const StructuredOp& op, Arguments& arguments) {
  for (const Attribute& attribute : op.attributes) {
    const bool isRequired =
        attribute.kind == Attribute::Kind::Index && attribute.defaultIndices.empty();
    if (!isRequired || arguments.findAttribute(attribute.name) != nullptr) continue;
    arguments.attributes.push_back({.name = attribute.name});
    arguments.attributes.back().indices.assign(attribute.symbols.size(), 1);
  }
}

/// Attributes for a derived op whose user gave none.
void addExampleAttributes(StringRef name, Arguments& arguments) {
  const auto offer = [&](const AttributeValue& value) {
    if (arguments.findAttribute(value.name) == nullptr) arguments.attributes.push_back(value);
  };
  if (name == "transpose") {
    const int64_t rank = elementwiseRank(arguments, FreeSizes::MakeUp);
    AttributeValue reversal{.name = "permutation"};
    for (int64_t dim = rank - 1; dim >= 0; --dim) reversal.indices.push_back(dim);
    offer(reversal);
  } else if (name == "broadcast") {
    offer({.name = "dimensions", .indices = {0}});
  } else if (name == "elementwise") {
    offer({.name = "kind", .fn = "add"});
  } else if (name == "contract" && !arguments.indexingMaps) {
    arguments.indexingMaps = {AffineMap::ofDims(3, {0, 2}), AffineMap::ofDims(3, {2, 1}),
                              AffineMap::ofDims(3, {0, 1})};
  } else if (name == "scaled_contract" && !arguments.indexingMaps) {
    arguments.indexingMaps = {AffineMap::ofDims(3, {0, 2}), AffineMap::ofDims(3, {0}),
                              AffineMap::ofDims(3, {2, 1}), AffineMap::ofDims(3, {1}),
                              AffineMap::ofDims(3, {0, 1})};
  }
}

size_t indexCount(const Arguments& arguments, StringRef attribute) {
  const AttributeValue* value = arguments.findAttribute(attribute);
  return value != nullptr ? value->indices.size() : 0;
}

/// The ranks of a derived op's operands, as far as its attributes and the given operands tell.
SmallVector<size_t, 4> derivedRanks(StringRef name, const Arguments& given, FreeSizes freeSizes) {
  const size_t known = elementwiseRank(given, freeSizes);
  if (name == "transpose") return SmallVector<size_t, 4>(2, indexCount(given, "permutation"));
  if (name == "broadcast") {
    const size_t added = indexCount(given, "dimensions");
    const bool hasOutput = given.operands.size() > 1 && given.operands[1].shaped;
    const size_t input = hasOutput ? known - std::min(added, known) : known;
    return {input, input + added};
  }
  SmallVector<size_t, 4> ranks;
  if (given.indexingMaps) {
    for (const AffineMap& map : *given.indexingMaps) ranks.push_back(map.results.size());
    return ranks;
  }
  const AttributeValue* kind = given.findAttribute("kind");
  const ScalarFn* fn = kind != nullptr ? findScalarFn(kind->fn) : nullptr;
  ranks.assign((fn != nullptr ? arityOf(fn->kind) : 2) + 1, known);
  return ranks;
}

/// Deriving takes ranks and compares sizes, so it is shown operands whose sizes are all unknown.
Result<StructuredOp, Refusal> deriveForRanks(StringRef name, Arguments arguments,
                                             FreeSizes freeSizes) {
  const SmallVector<size_t, 4> ranks = derivedRanks(name, arguments, freeSizes);
  if (arguments.operands.size() < ranks.size()) arguments.operands.resize(ranks.size());
  for (auto [type, rank] : llvm::zip(arguments.operands, ranks)) {
    openShape(type, rank);
    type.shape.assign(type.shape.size(), kDynamic);
  }
  return deriveOp(name, arguments);
}

Refusal refuseToRunAlone(const BuiltinOp& builtin, StringRef reason) {
  return {.kind = Refusal::Kind::OperandCount,
          .message = formatted("linalg.{0} {1}; write it in a function and run that", builtin.name,
                               reason)};
}

}  // namespace

Result<Arguments, Refusal> completeArguments(const StructuredOp& op, Arguments given,
                                             FreeSizes freeSizes) {
  if (freeSizes == FreeSizes::MakeUp) addUnitSteps(op, given);
  SmallVector<ScalarType, 4> candidates;
  const auto isNumber = [](const OperandType& type) { return !type.element.isBool(); };
  if (const auto* like = llvm::find_if(given.operands, isNumber); like != given.operands.end()) {
    candidates.push_back(like->element);
  } else if (!given.operands.empty() && given.operands.size() >= op.inputCount()) {
    candidates.push_back(ScalarType::i1());
  }
  candidates.append({ScalarType::f32(), ScalarType::integer(32), ScalarType::integer(8)});
  if (given.operands.size() < op.operands.size()) {
    for (const ScalarType usual : candidates) {
      Result<Arguments, Refusal> completed = completeWith(op, given, freeSizes, usual);
      if (!completed || instantiate(op, *completed)) return completed;
    }
  }
  return completeWith(op, std::move(given), freeSizes, candidates.front());
}

Result<CompletedOp, Refusal> completeBuiltin(const BuiltinOp& builtin, Arguments given,
                                             FreeSizes freeSizes) {
  if (builtin.form == BuiltinOp::Form::Other) {
    return refuseToRunAlone(builtin, "is not defined by a formula");
  }
  const bool isDerived = builtin.form == BuiltinOp::Form::Derived;
  if (llvm::is_contained({"generic", "map", "reduce"}, builtin.name)) {
    return refuseToRunAlone(builtin, "needs a region");
  }
  if (isDerived && freeSizes == FreeSizes::MakeUp) addExampleAttributes(builtin.name, given);
  Result<StructuredOp, Refusal> op = isDerived ? deriveForRanks(builtin.name, given, freeSizes)
                                               : *builtin.definitionIn(given.release);
  if (!op) return op.error();
  Result<Arguments, Refusal> arguments = completeArguments(*op, std::move(given), freeSizes);
  if (!arguments) return arguments.error();
  if (isDerived) {
    // A value of rank 0 is written as a scalar is, and some of these ops take no scalars.
    for (OperandType& type : arguments->operands) openShape(type, 0);
    op = deriveOp(builtin.name, *arguments);
  }
  if (!op) return op.error();
  return CompletedOp{*std::move(op), *std::move(arguments)};
}

}  // namespace oplens::op
