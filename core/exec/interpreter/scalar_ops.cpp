// Constants, and the ops of arith, math and complex on scalars, vectors and whole tensors.
#include <cmath>
#include <utility>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/learned/learned_ops.h"
#include "core/exec/values/value_text.h"
#include "core/ir/atomic_kinds.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

void constant(Frame& frame, const ir::Op& op) {
  const Type type = op.results.front().type;
  elementOf(op, type);
  if (std::optional<Scalar> scalar = scalarConstantOf(op)) return frame.setResult(op, *scalar);
  llvm::DenseMap<const ir::Op*, View>& statics = frame.machine().statics;
  if (statics.contains(&op)) return frame.setResult(op, statics[&op]);
  const ir::Attr value = op.attr("value");
  View tensor = elementsOf(frame.context(), op, value, type);
  // A kept one cannot be freed or written in place, so only those are kept that may run again and
  // are either in a loop or costly to decode.
  const bool isNested = op.parentOp() != nullptr && !isFunction(*op.parentOp());
  if (frame.machine().depth > 1 && (isNested || !value.isSplat())) statics[&op] = tensor;
  frame.setResult(op, std::move(tensor));
}

/// Each result is a loop nest of its own, so the fast engine can take it.
void elementwise(Frame& frame, const ir::Op& op) {
  SmallVector<View, 4> operands;
  SmallVector<const ir::Use*, 4> uses;
  std::optional<Indices> shape;
  for (const ir::Use& use : op.operands) {
    uses.push_back(&use);
    if (!typeOf(use).isShaped()) {
      operands.push_back(frame.context().cellWith(frame.scalar(use), op.nameRange));
      continue;
    }
    if (typeOf(use).element().isVector())
      cannotEvaluate(op.nameRange, "this op on a tensor of vectors");
    operands.push_back(frame.readable(use));
    if (shape && *shape != operands.back().shape) {
      undefinedBehaviour(op.nameRange,
                         formatted("at run time the operands have the shapes {0} and {1}",
                                   shapeText(*shape), shapeText(operands.back().shape)));
    }
    shape = operands.back().shape;
  }
  if (!shape) malformed(op, "a shaped result needs a shaped operand");

  for (const ir::Value& result : op.results) {
    operands.push_back(frame.context().allocate(elementOf(op, result.type), *shape, op.nameRange));
    ScalarProgram body;
    SmallVector<ScalarId, 4> arguments;
    SmallVector<AffineMap, 4> maps;
    for (const View& operand : operands) {
      arguments.push_back(body.argument(arguments.size(), operand.element));
      maps.push_back(AffineMap::identity(shape->size()));
      maps.back().results.resize(operand.rank());
    }
    arguments.pop_back();
    body.yields = {body.apply(op.scalarOp, operands.back().element, arguments,
                              immediateOf(op, result.position))};
    const auto inputCount = static_cast<unsigned>(arguments.size());
    runOnLanes(frame, result, {*shape, operands, inputCount, maps, &body}, uses);
    frame.set(result, operands.pop_back_val());
  }
}

void scalarOp(Frame& frame, const ir::Op& op) {
  if (op.scalarOp == ScalarOp::Select && !op.results.front().type.isScalar() &&
      typeOf(op.operand("condition")).isScalar()) {
    const bool holds = frame.definedScalar(op.operand("condition")).bits.isOne();
    return frame.setResult(op, frame.take(op.operand(holds ? "a" : "b")));
  }
  if (op.results.front().type.isShaped()) return elementwise(frame, op);
  SmallVector<const Scalar*, 3> operands;
  for (const ir::Use& use : op.operands) operands.push_back(&frame.scalar(use));
  for (const ir::Value& result : op.results) {
    const Operation operation{op.scalarOp, elementOf(op, result.type),
                              immediateOf(op, result.position), op.nameRange};
    frame.set(result, apply(operation, operands));
  }
}

}  // namespace

Handler scalarHandler(OpKind kind) {
  return kind == OpKind::Scalar ? scalarOp : kind == OpKind::Constant ? constant : nullptr;
}

void runOnLanes(Frame& frame, const ir::Value& result, const LoopNest& nest,
                ArrayRef<const ir::Use*> uses) {
  const NestRun run{nest, result.definingOp->name, result.definingOp->nameRange};
  std::optional<Tracing>& tracing = frame.machine().tracing;
  tracing ? tracing->runOnLanes(run, uses, result) : runNest(frame.context(), run);
}

View elementsOf(RunContext& context, const ir::Op& op, ir::Attr attribute, Type type) {
  const ScalarType element = elementOf(op, type);
  if (!type.hasStaticShape()) malformed(op, "its value is not a number or a static tensor");
  if (type.element().isVector())
    cannotEvaluate(op.nameRange, "a constant whose elements are vectors");
  const View view = context.allocate(element, shapeOf(context, type), op.nameRange);
  const int64_t count = view.count();
  const bool isSplat = attribute.isSplat();
  int64_t position = 0;
  std::optional<Scalar> real;
  const bool isDecoded = attribute.forEachElement([&](const llvm::APInt& bits) {
    Scalar value{element.part(), bits.zextOrTrunc(element.width())};
    if (element.isComplex()) {
      if (!real) return void(real = std::move(value));
      value = Scalar::ofParts(*std::exchange(real, std::nullopt), value);
    }
    if (position < count) isSplat ? view.fill(value) : view.store(position, value);
    ++position;
  });
  // A scalable vector has more lanes than its list, which MLIR takes only if they are all equal.
  if (isDecoded && type.isVector() && position > 0 && position < count) {
    if (position > 1 && !exec::isSplat(view.reshaped(position))) {
      malformed(op, "the lanes of a scalable vector must all be equal");
    }
    view.fill(view.load(0));
    position = count;
  }
  if (!isDecoded || (!isSplat && position != count)) {
    cannotEvaluate(op.nameRange, "a constant whose elements are not in the file");
  }
  return view;
}

std::optional<Scalar> scalarConstantOf(const ir::Op& op) {
  const ScalarType type = op.results.front().type.scalar();
  if (!isSupported(type)) return std::nullopt;
  const ir::Attr value = op.attr("value");
  const auto partOf = [&](ir::Attr attribute) {
    const std::optional<ScalarConstant> number = attribute.asNumber();
    if (!number || number->type != type.part()) malformed(op, "its value is not of its type");
    return Scalar{number->type, number->bits};
  };
  if (!type.isComplex()) return partOf(value);
  if (value.items().size() != 2) malformed(op, "its value is not a pair");
  return Scalar::ofParts(partOf(value.items()[0]), partOf(value.items()[1]));
}

uint32_t immediateOf(const ir::Op& op, unsigned result) {
  using enum ScalarOp;
  uint32_t immediate = result;
  for (const ir::NamedAttr& attribute : op.attributes) {
    const bool compares = op.scalarOp == CmpI || op.scalarOp == CmpF;
    const bool rounds = llvm::is_contained(
        {AddF, SubF, MulF, DivF, Fma, TruncF, ConvertF, ScalingTruncF}, op.scalarOp);
    if ((compares && attribute.name == "predicate") ||
        (rounds && attribute.name == "roundingmode")) {
      const auto value = static_cast<uint64_t>(attribute.value.asInteger().value_or(-1));
      const size_t count = (compares ? predicateNames(op.scalarOp) : roundingModeNames()).size();
      if (value >= count) malformed(op, formatted("its '{0}' is unknown", attribute.name));
      return value;
    }
    if (compares || rounds || op.results.size() > 1) continue;
    if (attribute.name == "isExact") immediate |= kExact;
    if (attribute.name == "nonNeg") immediate |= kNonNegative;
    if (attribute.name == "overflowFlags") {
      const StringRef flags = attribute.value.dialectBody();
      immediate |= (flags.contains("nsw") ? kNoSignedWrap : 0) |
                   (flags.contains("nuw") ? kNoUnsignedWrap : 0);
    }
  }
  return immediate;
}

Scalar identityOf(ScalarOp combiner, ScalarType type) {
  using enum ScalarOp;
  switch (combiner) {
    case MulF:
    case MulI:
      return Scalar::ofInteger(1, type);
    case AndI:
    case MinUI:
      return Scalar::ofInteger(-1, type);
    case MaxSI:
      return {type, llvm::APInt::getSignedMinValue(type.width())};
    case MinSI:
      return {type, llvm::APInt::getSignedMaxValue(type.width())};
    case MaximumF:
    case MinimumF:
    case MaxNumF:
    case MinNumF: {
      if (!type.isFloat()) return Scalar::zero(type);
      const bool isMax = combiner == MaximumF || combiner == MaxNumF;
      const bool skipsNan = combiner == MaxNumF || combiner == MinNumF;
      Scalar special = Scalar::ofDouble(skipsNan ? NAN : isMax ? -INFINITY : INFINITY, type);
      // Some of the smallest floats have no NaN, or no infinity.
      if (skipsNan ? special.asFloat().isNaN() : special.asFloat().isInfinity()) return special;
      return Scalar::ofFloat(llvm::APFloat::getLargest(*type.semantics(), isMax), type);
    }
    default:
      return Scalar::zero(type);
  }
}

std::optional<ScalarOp> combinerOf(const ir::Op& op, std::optional<int64_t> kind) {
  using enum ScalarOp;
  // `Select` stands for `assign`.
  static constexpr ScalarOp kSorted[] = {AddF,  AddI,  AndI,     Select,  MaximumF, MaxNumF,
                                         MaxSI, MaxUI, MinimumF, MinNumF, MinSI,    MinUI,
                                         MulF,  MulI,  OrI,      XOrI};
  kind = ir::currentAtomicKind(kind.value_or(-1), op.isGenericForm ? op.release : kNewestRelease);
  if (!kind) malformed(op, "its kind is unknown");
  if (kSorted[*kind] == Select) return std::nullopt;
  return kSorted[*kind];
}

}  // namespace oplens::exec
