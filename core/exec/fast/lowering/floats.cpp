// `f16` and `bf16` are computed in `f32` and then rounded. That equals rounding once for the basic
// ops, since `f32` has more than twice their precision, and it is how the exact engine calls libm.

#include <array>
#include <cmath>
#include <limits>

#include "core/exec/fast/lowering/builder.h"
#include "core/types/scalar_constant.h"

namespace oplens::exec::fast {
namespace {

using enum ScalarOp;

bool isHalf(ScalarType type) { return type.isFloat() && type.width() == 16; }
bool hasKernels(ScalarType type) {
  return !type.isFloat() || isHalf(type) || type == ScalarType::f32() || type == ScalarType::f64();
}

/// As `f32` or `f64`.
NodeId decoded(GraphBuilder& builder, const Value& value) {
  const NodeId node = builder.in(laneOf(value.type), value);
  if (!isHalf(value.type)) return node;
  return builder.call(decodeKernel(value.type.format()), Lane::Narrow, {node});
}

Value encoded(GraphBuilder& builder, NodeId node, ScalarType type) {
  if (isHalf(type)) node = builder.call(encodeKernel(type.format()), Lane::Narrow, {node});
  return Value::any(node, type);
}

std::optional<Value> lowerFloatCast(GraphBuilder& builder, const Value& value, ScalarType to) {
  const Lane lane = laneOf(to);
  if (laneOf(value.type) == lane) return encoded(builder, decoded(builder, value), to);
  if (isHalf(to)) return std::nullopt;  // Going through f32 would round twice.
  return Value::any(builder.call(convertFloatKernel(lane), lane, {decoded(builder, value)}), to);
}

std::optional<Value> lowerFromInteger(GraphBuilder& builder, const Value& value, ScalarType to,
                                      bool isSigned) {
  // What f32 would have to round first is beyond the range of f16, but not of bf16.
  const bool isExactInF32 = llvm::isUInt<std::numeric_limits<float>::digits>(value.bound);
  if (to.format() == FloatFormat::BF16 && !isExactInF32) return std::nullopt;
  const bool hasSign = isSigned && value.mayBeNegative();
  const bool fitsNarrow = hasSign ? value.type.width() <= 32 : llvm::isUInt<31>(value.bound);
  const Lane from = fitsNarrow ? Lane::Narrow : Lane::Wide;
  const NodeId integer = hasSign ? signExtended(builder, from, value) : builder.in(from, value);
  const Kernel kernel =
      integerToFloatKernel(from, hasSign || llvm::isUInt<63>(value.bound), laneOf(to));
  return encoded(builder, builder.call(kernel, laneOf(to), {integer}), to);
}

/// The largest float of the lane that truncates to less than `lowest`.
double justBelow(double lowest, Lane lane) {
  const double next = lane == Lane::Wide ? std::nextafter(lowest, -HUGE_VAL)
                                         : std::nextafter(static_cast<float>(lowest), -HUGE_VALF);
  return std::min(next, lowest - 1);
}

Value lowerToInteger(GraphBuilder& builder, const Value& value, ScalarType to, bool isSigned) {
  const Lane from = laneOf(value.type);
  const NodeId real = decoded(builder, value);
  const int magnitudeBits = static_cast<int>(to.width()) - (isSigned ? 1 : 0);
  const double limit = std::ldexp(1.0, magnitudeBits);
  const NodeId guard = builder.call(floatGuardKernel(from), from, {real},
                                    {.low = justBelow(isSigned ? -limit : 0, from), .high = limit});
  const Lane lane = magnitudeBits < 32 ? Lane::Narrow : Lane::Wide;
  const NodeId node =
      builder.call(floatToIntegerKernel(from, lane, magnitudeBits < 64), lane, {real});
  builder.graph.nodes[node].guards = {guard};
  return isSigned ? truncated(builder, node, to) : Value::any(node, to);
}

Value lowerFloatComparison(GraphBuilder& builder, const Application& application) {
  // By predicate: false, then eq, gt, ge, lt, le, ne as ordered, ord, the six as unordered, uno,
  // true.
  constexpr std::array<uint64_t, 6> kTests{Equal, Greater,      Greater | Equal,
                                           Less,  Less | Equal, Less | Greater};
  constexpr uint64_t kOrdered = Less | Equal | Greater;
  const auto predicate = static_cast<FloatPredicate>(application.predicate);
  uint64_t relations = predicate > FloatPredicate::Ord ? Unordered : 0;
  if (predicate == FloatPredicate::Ord || predicate == FloatPredicate::True) {
    relations |= kOrdered;
  } else if (predicate != FloatPredicate::False && predicate != FloatPredicate::Uno) {
    const FloatPredicate first = relations == 0 ? FloatPredicate::Oeq : FloatPredicate::Ueq;
    relations |= kTests[application.predicate - static_cast<uint32_t>(first)];
  }
  const Value& a = application.operands[0];
  const NodeId node = builder.call(compareFloatsKernel(laneOf(a.type)), Lane::Narrow,
                                   {decoded(builder, a), decoded(builder, application.operands[1])},
                                   {.numbers = {relations}});
  return Value::any(node, application.type);
}

std::optional<Value> lowerFloatArithmetic(GraphBuilder& builder, const Application& application) {
  const ScalarType type = application.type;
  const Lane lane = laneOf(type);
  const Arithmetic kernels = floatKernels(application.op, lane);
  const std::optional<LibmFunction> libm = libmFunction(application.op);
  const bool wouldRoundTwice = application.op == Fma && isHalf(type);
  if ((!kernels.lanewise && !libm) || wouldRoundTwice) return std::nullopt;
  SmallVector<NodeId, 3> operands;
  for (const Value& operand : application.operands) operands.push_back(decoded(builder, operand));
  const NodeId node = kernels.lanewise
                          ? builder.arithmetic(application.op, kernels, lane, operands)
                          : builder.call(libmKernel(lane), lane,
                                         {operands.front(), operands.back()}, {.libm = *libm});
  return encoded(builder, node, type);
}

}  // namespace

std::optional<Value> lowerFloatOp(GraphBuilder& builder, const Application& application) {
  const Value& first = application.operands.front();
  const ScalarType type = application.type;
  if (!hasKernels(first.type) || !hasKernels(type)) return std::nullopt;
  switch (application.op) {
    case ExtF:
    case TruncF:
      return lowerFloatCast(builder, first, type);
    case SIToFP:
    case UIToFP:
      return lowerFromInteger(builder, first, type, application.op == SIToFP);
    case FPToSI:
    case FPToUI:
      return lowerToInteger(builder, first, type, application.op == FPToSI);
    case CmpF:
      return lowerFloatComparison(builder, application);
    case Rsqrt: {
      const Value one =
          builder.constant(ScalarConstant::ofDouble(1, type).bits.getZExtValue(), type);
      return builder.apply(DivF, one, builder.apply({Sqrt, type, first}));
    }
    default:
      return lowerFloatArithmetic(builder, application);
  }
}

}  // namespace oplens::exec::fast
