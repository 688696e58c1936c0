#include "core/exec/fast/kernels/compile.h"

namespace oplens::exec::fast {
namespace {

template <typename U>
Arithmetic kernelsOf(ScalarOp op) {
  using S = std::make_signed_t<U>;
  switch (op) {
    case ScalarOp::AddI:
      return commutative<U>([](U a, U b) { return a + b; });
    case ScalarOp::MulI:
      return commutative<U>([](U a, U b) { return a * b; });
    case ScalarOp::AndI:
      return commutative<U>([](U a, U b) { return a & b; });
    case ScalarOp::OrI:
      return commutative<U>([](U a, U b) { return a | b; });
    case ScalarOp::XOrI:
      return commutative<U>([](U a, U b) { return a ^ b; });
    case ScalarOp::MaxUI:
      return commutative<U>([](U a, U b) { return a > b ? a : b; });
    case ScalarOp::MinUI:
      return commutative<U>([](U a, U b) { return a < b ? a : b; });
    case ScalarOp::MaxSI:
      return commutative<S>([](S a, S b) { return a > b ? a : b; });
    case ScalarOp::MinSI:
      return commutative<S>([](S a, S b) { return a < b ? a : b; });
    case ScalarOp::SubI:
      return {lanewise<U>([](U a, U b) { return a - b; })};
    case ScalarOp::AbsI:
      return {lanewise<U>([](U a) { return static_cast<S>(a) < 0 ? U{0} - a : a; })};
    case ScalarOp::ShLI:
      return {lanewise<U>([](U a, U b) { return a << b; })};
    case ScalarOp::ShRUI:
      return {lanewise<U>([](U a, U b) { return a >> b; })};
    case ScalarOp::ShRSI:
      return {lanewise<S>([](S a, S b) { return a >> b; })};
    case ScalarOp::DivUI:
      return {lanewise<U>([](U a, U b) { return a / b; })};
    case ScalarOp::RemUI:
      return {lanewise<U>([](U a, U b) { return a % b; })};
    case ScalarOp::DivSI:
      return {lanewise<S>([](S a, S b) { return a / b; })};
    case ScalarOp::RemSI:
      return {lanewise<S>([](S a, S b) { return a % b; })};
    default:
      return {};
  }
}

uint32_t quotientByConstant(uint32_t value, const Parameters& parameters) {
  const uint64_t product = uint64_t{value} * static_cast<uint32_t>(parameters.numbers[1]);
  return static_cast<uint32_t>(product >> 32) >> static_cast<uint32_t>(parameters.numbers[2]);
}

}  // namespace

Arithmetic integerKernels(ScalarOp op, Lane lane) {
  return forIntegers(lane, [&]<typename U>(U) { return kernelsOf<U>(op); });
}

Kernel compareIntegersKernel(Lane lane, bool isSigned) {
  return forIntegers(lane, [&]<typename U>(U) {
    return isSigned ? comparison<std::make_signed_t<U>>() : comparison<U>();
  });
}

Kernel signExtendKernel(Lane lane) {
  return forIntegers(lane, []<typename U>(U) {
    return lanewise<U>([](U value, const Parameters& parameters) {
      const U sign = U{1} << (parameters.numbers[0] - 1);
      return (value ^ sign) - sign;
    });
  });
}

Kernel divideByConstantKernel(bool wantsRemainder) {
  if (!wantsRemainder) {
    return lanewise<uint32_t>([](uint32_t value, const Parameters& parameters) {
      return quotientByConstant(value, parameters);
    });
  }
  return lanewise<uint32_t>([](uint32_t value, const Parameters& parameters) {
    const auto divisor = static_cast<uint32_t>(parameters.numbers[0]);
    return value - quotientByConstant(value, parameters) * divisor;
  });
}

Kernel rangeGuardKernel(Lane lane) {
  return forIntegers(lane, []<typename U>(U) {
    return guard<U>([](U value, const Parameters& parameters) {
      const auto lowest = static_cast<U>(parameters.numbers[0]);
      return value - lowest <= static_cast<U>(parameters.numbers[1]) - lowest;
    });
  });
}

Kernel overflowGuardKernel(Lane lane) {
  return forIntegers(lane, []<typename U>(U) {
    return guard<U>([](U a, U b, const Parameters& parameters) {
      return ((a ^ static_cast<U>(parameters.numbers[0])) | ~b) != 0;
    });
  });
}

}  // namespace oplens::exec::fast
