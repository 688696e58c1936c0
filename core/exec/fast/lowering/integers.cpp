#include <array>
#include <bit>

#include "core/exec/fast/lowering/builder.h"
#include "core/exec/scalar/apply.h"

namespace oplens::exec::fast {
namespace {

using enum ScalarOp;

constexpr uint64_t kUnbounded = ~uint64_t{0};

/// Ops that read a sign, each with the op that does the same to values that are not negative.
constexpr std::array<std::pair<ScalarOp, ScalarOp>, 7> kUnsignedTwins{{{DivSI, DivUI},
                                                                       {FloorDivSI, DivUI},
                                                                       {RemSI, RemUI},
                                                                       {ShRSI, ShRUI},
                                                                       {MaxSI, MaxUI},
                                                                       {MinSI, MinUI},
                                                                       {AbsI, AbsI}}};

bool isShift(ScalarOp op) { return op == ShLI || op == ShRSI || op == ShRUI; }

/// Of the result before it wraps.
uint64_t boundOf(ScalarOp op, uint64_t a, uint64_t b) {
  switch (op) {
    case AddI:
      return llvm::SaturatingAdd(a, b);
    case MulI:
      return llvm::SaturatingMultiply(a, b);
    case ShLI:
      return b < 64 ? llvm::SaturatingMultiply(a, uint64_t{1} << b) : kUnbounded;
    case AndI:
    case MinUI:
      return std::min(a, b);
    case MaxUI:
      return std::max(a, b);
    case OrI:
    case XOrI:
      return llvm::maskTrailingOnes<uint64_t>(std::bit_width(a | b));
    case DivUI:
    case ShRUI:
      return a;
    case RemUI:
      return std::min(a, b - 1);
    default:
      return kUnbounded;
  }
}

std::optional<Value> divideByConstant(GraphBuilder& builder, ScalarOp op, const Value& dividend,
                                      uint64_t divisor) {
  const bool wantsRemainder = op == RemUI;
  if (std::has_single_bit(divisor)) {
    const uint64_t operand = wantsRemainder ? divisor - 1 : std::countr_zero(divisor);
    return builder.apply(wantsRemainder ? AndI : ShRUI, dividend,
                         builder.constant(operand, dividend.type));
  }
  if (divisor == 0 || !llvm::isUInt<31>(std::max(dividend.bound, divisor))) return std::nullopt;
  // A reciprocal that is rounded up and has 31 + log bits is exact for dividends of 31 bits.
  const unsigned log = std::bit_width(divisor);
  const uint64_t reciprocal = llvm::divideCeil(uint64_t{1} << (31 + log), divisor);
  const NodeId node = builder.call(divideByConstantKernel(wantsRemainder), Lane::Narrow,
                                   {builder.in(Lane::Narrow, dividend)},
                                   {.numbers = {divisor, reciprocal, log - 1}});
  return Value{node, dividend.type,
               wantsRemainder ? std::min(dividend.bound, divisor - 1) : dividend.bound / divisor};
}

/// The calls that fail on operands for which the op is poison or undefined.
SmallVector<NodeId, 2> addGuards(GraphBuilder& builder, ScalarOp op, Lane lane,
                                 ArrayRef<NodeId> operands, const Value& second) {
  SmallVector<NodeId, 2> guards;
  const auto guard = [&](Kernel kernel, ArrayRef<NodeId> checked, uint64_t first, uint64_t last) {
    guards.push_back(builder.call(kernel, lane, checked, {.numbers = {first, last}}));
  };
  const unsigned width = second.type.width();
  if (isShift(op) && second.bound >= width)
    guard(rangeGuardKernel(lane), operands[1], 0, width - 1);
  if (!canTrap(op)) return guards;
  const std::optional<uint64_t> divisor = builder.constantOf(second);
  if (divisor.value_or(0) == 0) guard(rangeGuardKernel(lane), operands[1], 1, kUnbounded);
  const bool mayBeMinusOne = !divisor || divisor == allBitsOf(second.type);
  if ((op == DivSI || op == RemSI) && mayBeMinusOne) {
    guard(overflowGuardKernel(lane), operands, kUnbounded << (width - 1), 0);
  }
  builder.graph.traps.append(guards);
  return guards;
}

std::optional<Value> lowerArithmetic(GraphBuilder& builder, const Application& application) {
  const Value& a = application.operands.front();
  const Value& b = application.operands.back();
  ScalarOp op = application.op;
  const auto* twin =
      llvm::find_if(kUnsignedTwins, [&](const auto& pair) { return pair.first == op; });
  const bool isSigned = twin != kUnsignedTwins.end() && (a.mayBeNegative() || b.mayBeNegative());
  if (twin != kUnsignedTwins.end() && !isSigned) op = twin->second;
  if (const std::optional<uint64_t> divisor = builder.constantOf(b);
      divisor && (op == DivUI || op == RemUI)) {
    if (const std::optional<Value> quick = divideByConstant(builder, op, a, *divisor)) return quick;
  }

  const uint64_t unwrapped = boundOf(op, a.bound, b.bound);
  const uint64_t bound = std::min(unwrapped, allBitsOf(a.type));
  const bool shiftsFar = isShift(op) && b.bound >= bitsOf(Lane::Narrow);
  const Lane lane = shiftsFar ? laneOf(a.type) : laneFor(std::max({a.bound, b.bound, bound}));
  const Arithmetic kernels = integerKernels(op, lane);
  if (!kernels.lanewise) return std::nullopt;
  SmallVector<NodeId, 2> operands;
  for (const Value& operand : application.operands) {
    operands.push_back(isSigned ? signExtended(builder, lane, operand) : builder.in(lane, operand));
  }
  const SmallVector<NodeId, 2> guards = addGuards(builder, op, lane, operands, b);
  const NodeId node = builder.arithmetic(op, kernels, lane, operands);
  builder.graph.nodes[node].guards = guards;
  return unwrapped > bound ? truncated(builder, node, a.type) : Value{node, a.type, bound};
}

Value lowerComparison(GraphBuilder& builder, const Application& application) {
  const Value& a = application.operands[0];
  const Value& b = application.operands[1];
  const auto predicate = static_cast<IntPredicate>(application.predicate);
  const bool isSigned = predicate >= IntPredicate::Slt && predicate <= IntPredicate::Sge &&
                        (a.mayBeNegative() || b.mayBeNegative());
  const Lane lane = isSigned ? laneOf(a.type) : laneFor(std::max(a.bound, b.bound));
  const auto read = [&](const Value& value) {
    return isSigned ? signExtended(builder, lane, value) : builder.in(lane, value);
  };
  return Value::any(builder.call(compareIntegersKernel(lane, isSigned), Lane::Narrow,
                                 {read(a), read(b)}, {.numbers = {relationsOf(predicate)}}),
                    application.type);
}

Value lowerResize(GraphBuilder& builder, const Value& value, ScalarType to, bool extendsSign) {
  const Lane lane = laneOf(to);
  if (extendsSign && to.width() > value.type.width() && value.mayBeNegative()) {
    return truncated(builder, signExtended(builder, lane, value), to);
  }
  if (value.bound <= allBitsOf(to)) return {value.node, to, value.bound};
  return truncated(builder, builder.in(lane, value), to);
}

}  // namespace

uint64_t relationsOf(IntPredicate predicate) {
  // By predicate: eq, ne, then lt, le, gt, ge as signed and again as unsigned.
  constexpr std::array<uint64_t, 10> kRelations{Equal,   Less | Greater,  Less, Less | Equal,
                                                Greater, Greater | Equal, Less, Less | Equal,
                                                Greater, Greater | Equal};
  return kRelations[static_cast<size_t>(predicate)];
}

NodeId signExtended(GraphBuilder& builder, Lane lane, const Value& value) {
  const NodeId node = builder.in(lane, value);
  if (!value.mayBeNegative() || value.type.width() == bitsOf(lane)) return node;
  return builder.call(signExtendKernel(lane), lane, {node}, {.numbers = {value.type.width()}});
}

Value truncated(GraphBuilder& builder, NodeId node, ScalarType type) {
  const Lane lane = builder.graph.nodes[node].lane;
  if (type.width() >= bitsOf(lane)) return Value::any(node, type);
  const NodeId mask = builder.bits(allBitsOf(type), lane);
  return Value::any(builder.call(integerKernels(AndI, lane).lanewise, lane, {node, mask}), type);
}

std::optional<Value> lowerIntegerOp(GraphBuilder& builder, const Application& application) {
  switch (application.op) {
    case CmpI:
      return lowerComparison(builder, application);
    case ExtSI:
    case IndexCast:
      return lowerResize(builder, application.operands[0], application.type, true);
    case ExtUI:
    case IndexCastUI:
    case TruncI:
      return lowerResize(builder, application.operands[0], application.type, false);
    default:
      return lowerArithmetic(builder, application);
  }
}

}  // namespace oplens::exec::fast
