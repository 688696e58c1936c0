#include <bit>
#include <cmath>

#include "core/exec/fast/kernels/compile.h"

namespace oplens::exec::fast {
namespace {

template <typename F>
using BitsOf = std::conditional_t<sizeof(F) == 8, uint64_t, uint32_t>;

template <typename F>
BitsOf<F> bits(F value) {
  return std::bit_cast<BitsOf<F>>(value);
}

// These two give `b` if either is a NaN. Equal values differ at most in the sign of a zero.
template <typename F>
F larger(F a, F b) {
  return a == b ? std::bit_cast<F>(bits(a) & bits(b)) : a > b ? a : b;
}

template <typename F>
F smaller(F a, F b) {
  return a == b ? std::bit_cast<F>(bits(a) | bits(b)) : a < b ? a : b;
}

template <typename F>
Arithmetic kernelsOf(ScalarOp op) {
  switch (op) {
    case ScalarOp::AddF:
      return commutative<F>([](F a, F b) { return a + b; });
    case ScalarOp::MulF:
      return commutative<F>([](F a, F b) { return a * b; });
    case ScalarOp::MaximumF:
      return commutative<F>([](F a, F b) { return std::isnan(a) ? a : larger(a, b); });
    case ScalarOp::MinimumF:
      return commutative<F>([](F a, F b) { return std::isnan(a) ? a : smaller(a, b); });
    case ScalarOp::MaxNumF:
      return commutative<F>([](F a, F b) { return std::isnan(b) ? a : larger(a, b); });
    case ScalarOp::MinNumF:
      return commutative<F>([](F a, F b) { return std::isnan(b) ? a : smaller(a, b); });
    case ScalarOp::SubF:
      return {lanewise<F>([](F a, F b) { return a - b; })};
    case ScalarOp::DivF:
      return {lanewise<F>([](F a, F b) { return a / b; })};
    case ScalarOp::RemF:
      return {lanewise<F>([](F a, F b) { return std::fmod(a, b); })};
    case ScalarOp::CopySign:
      return {lanewise<F>([](F a, F b) { return std::copysign(a, b); })};
    case ScalarOp::Fma:
      return {lanewise<F>([](F a, F b, F c) { return std::fma(a, b, c); })};
    case ScalarOp::NegF:
      return {lanewise<F>([](F a) { return -a; })};
    case ScalarOp::AbsF:
      return {lanewise<F>([](F a) { return std::abs(a); })};
    case ScalarOp::Sqrt:
      return {lanewise<F>([](F a) { return std::sqrt(a); })};
    case ScalarOp::Ceil:
      return {lanewise<F>([](F a) { return std::ceil(a); })};
    case ScalarOp::Floor:
      return {lanewise<F>([](F a) { return std::floor(a); })};
    case ScalarOp::Trunc:
      return {lanewise<F>([](F a) { return std::trunc(a); })};
    case ScalarOp::Round:
      return {lanewise<F>([](F a) { return std::round(a); })};
    case ScalarOp::RoundEven:
      return {lanewise<F>([](F a) { return std::nearbyint(a); })};
    default:
      return {};
  }
}

constexpr uint32_t kF32Sign = 0x80000000;
constexpr uint32_t kF32Infinity = 0x7F800000;
constexpr uint32_t kHalfSign = 0x8000;
constexpr uint32_t kF16Infinity = 0x7C00;
constexpr uint32_t kF16Nan = 0x7E00;
constexpr uint32_t kF16SmallestNormal = 0x0400;
constexpr uint32_t kBF16Nan = 0x7FC0;
/// How many more mantissa bits f32 has.
constexpr unsigned kF16Shift = 13;
constexpr unsigned kBF16Shift = 16;
/// The difference of the two exponent biases, where f32 keeps its exponent.
constexpr uint32_t kF16Rebias = (127 - 15) << 23;

/// To the nearest, ties to even. A carry runs into the exponent, as it should.
uint32_t shiftRounding(uint32_t value, unsigned shift) {
  return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
}

float decodeF16(uint32_t half) {
  const uint32_t magnitude = half & ~kHalfSign;
  const uint32_t subnormal = bits(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F);
  const uint32_t normal = (magnitude << kF16Shift) + kF16Rebias;
  const uint32_t value = magnitude < kF16SmallestNormal ? subnormal
                         : magnitude < kF16Infinity     ? normal
                                                        : normal | kF32Infinity;
  return std::bit_cast<float>(value | (half & kHalfSign) << 16);
}

uint32_t encodeF16(float value) {
  const float magnitude = std::abs(value);
  // Just above 0.5, floats are as far apart as subnormal halves, so the addition does the rounding.
  const uint32_t subnormal = bits(magnitude + 0.5F) - bits(0.5F);
  const uint32_t normal = shiftRounding(bits(magnitude) - kF16Rebias, kF16Shift);
  const uint32_t finite = magnitude < 0x1p-14F ? subnormal : normal;
  const uint32_t half = std::isnan(value) ? kF16Nan : magnitude < 0x1p16F ? finite : kF16Infinity;
  return half | (bits(value) & kF32Sign) >> 16;
}

}  // namespace

Arithmetic floatKernels(ScalarOp op, Lane lane) {
  return forFloats(lane, [&]<typename F>(F) { return kernelsOf<F>(op); });
}

Kernel compareFloatsKernel(Lane lane) {
  return forFloats(lane, []<typename F>(F) { return comparison<F>(); });
}

Kernel libmKernel(Lane lane) {
  if (lane == Lane::Wide) {
    return lanewise<double>(
        [](double a, double b, const Parameters& p) { return p.libm.f64(a, b); });
  }
  return lanewise<float>([](float a, float b, const Parameters& p) { return p.libm.f32(a, b); });
}

Kernel convertFloatKernel(Lane to) {
  return to == Lane::Wide ? conversion<double, float>() : conversion<float, double>();
}

Kernel decodeKernel(FloatFormat format) {
  if (format == FloatFormat::F16) {
    return lanewise<float, uint32_t>([](uint32_t half) { return decodeF16(half); });
  }
  return lanewise<uint32_t>([](uint32_t half) { return half << kBF16Shift; });
}

Kernel encodeKernel(FloatFormat format) {
  if (format == FloatFormat::F16) {
    return lanewise<uint32_t, float>([](float value) { return encodeF16(value); });
  }
  return lanewise<uint32_t, float>([](float value) {
    return std::isnan(value) ? kBF16Nan | (bits(value) & kF32Sign) >> kBF16Shift
                             : shiftRounding(bits(value), kBF16Shift);
  });
}

Kernel integerToFloatKernel(Lane from, bool isSigned, Lane to) {
  return forFloats(to, [&]<typename F>(F) {
    if (from == Lane::Narrow) return conversion<F, int32_t>();
    return isSigned ? conversion<F, int64_t>() : conversion<F, uint64_t>();
  });
}

Kernel floatToIntegerKernel(Lane from, Lane to, bool isSigned) {
  return forFloats(from, [&]<typename F>(F) {
    if (to == Lane::Narrow) return conversion<int32_t, F>();
    return isSigned ? conversion<int64_t, F>() : conversion<uint64_t, F>();
  });
}

Kernel floatGuardKernel(Lane lane) {
  return forFloats(lane, []<typename F>(F) {
    return guard<F>([](F value, const Parameters& parameters) {
      // Not `&&`: a branch would keep the loop from being vectorized.
      return static_cast<int>(value > static_cast<F>(parameters.low)) &
             static_cast<int>(value < static_cast<F>(parameters.high));
    });
  });
}

}  // namespace oplens::exec::fast
