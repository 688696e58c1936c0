// Arithmetic rounds at each step in the parts' type, in the order of MLIR's lowering. The
// transcendental functions are computed in double and rounded once.
#include <cmath>
#include <complex>

#include "core/exec/scalar/families.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;
using Wide = std::complex<double>;

struct Complex {
  APFloat re;
  APFloat im;

  bool isZero() const { return re.isZero() && im.isZero(); }
  bool isFinite() const { return re.isFinite() && im.isFinite(); }
  bool hasInfinity() const { return re.isInfinity() || im.isInfinity(); }
};

Complex partsOf(const Scalar& value) {
  return {value.real().asFloat(), value.imaginary().asFloat()};
}

Wide widened(const Scalar& value) {
  if (!value.type.isComplex()) return value.asDouble();
  return {value.real().asDouble(), value.imaginary().asDouble()};
}

/// 1 for an infinity and 0 for anything else, with the sign of the value.
APFloat directionOf(const APFloat& value) {
  return APFloat::copySign(APFloat(value.getSemantics(), value.isInfinity() ? 1 : 0), value);
}

Complex timesConjugate(const Complex& a, const Complex& b, const APFloat& factor) {
  return {factor * (a.re * b.re + a.im * b.im), factor * (a.im * b.re - a.re * b.im)};
}

/// Smith's method, with C's rules for the zeros and infinities that it turns into NaN.
Complex divide(const Complex& a, const Complex& b) {
  const bool realIsSmaller = llvm::abs(b.re) < llvm::abs(b.im);
  const APFloat ratio = realIsSmaller ? b.re / b.im : b.im / b.re;
  const APFloat scale = realIsSmaller ? b.im + ratio * b.re : b.re + ratio * b.im;
  Complex quotient = realIsSmaller
                         ? Complex{(a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale}
                         : Complex{(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
  if (!quotient.re.isNaN() || !quotient.im.isNaN()) return quotient;

  const APFloat infinity = APFloat::getInf(ratio.getSemantics());
  if (b.isZero() && !(a.re.isNaN() && a.im.isNaN())) {
    const APFloat signedInfinity = APFloat::copySign(infinity, b.re);
    return {signedInfinity * a.re, signedInfinity * a.im};
  }
  if (a.hasInfinity() && b.isFinite()) {
    return timesConjugate({directionOf(a.re), directionOf(a.im)}, b, infinity);
  }
  if (a.isFinite() && b.hasInfinity()) {
    return timesConjugate(a, {directionOf(b.re), directionOf(b.im)},
                          APFloat::getZero(ratio.getSemantics()));
  }
  return quotient;
}

/// `larger * sqrt(1 + (smaller / larger)^2)`, which does not overflow early.
APFloat magnitude(const Operation& operation, const Complex& z) {
  const APFloat larger = llvm::maximum(llvm::abs(z.re), llvm::abs(z.im));
  const APFloat smaller = llvm::minimum(llvm::abs(z.re), llvm::abs(z.im));
  const APFloat ratio = smaller / larger;
  const ScalarType part = operation.type.part();
  const Scalar sum = Scalar::ofFloat(ratio * ratio + APFloat(ratio.getSemantics(), 1), part);
  const Scalar root = applyFloat({ScalarOp::Sqrt, part, 0, operation.range}, {&sum});
  const APFloat result = larger * root.asFloat();
  return result.isNaN() ? smaller : result;
}

std::optional<Complex> arithmetic(const Operation& operation, const Complex& a, const Complex& b) {
  switch (operation.op) {
    case ScalarOp::ComplexAdd:
      return Complex{a.re + b.re, a.im + b.im};
    case ScalarOp::ComplexSub:
      return Complex{a.re - b.re, a.im - b.im};
    case ScalarOp::ComplexMul:
      return Complex{a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im};
    case ScalarOp::ComplexDiv:
      return divide(a, b);
    case ScalarOp::ComplexNeg:
      return Complex{-a.re, -a.im};
    case ScalarOp::ComplexConj:
      return Complex{a.re, -a.im};
    case ScalarOp::ComplexSign:
      if (a.isZero()) return a;
      return Complex{a.re / magnitude(operation, a), a.im / magnitude(operation, a)};
    default:
      return std::nullopt;
  }
}

Wide transcendental(ScalarOp op, Wide a, Wide b) {
  const Wide i(0, 1);
  switch (op) {
    case ScalarOp::ComplexExp:
      return std::exp(a);
    case ScalarOp::ComplexExpM1:
      return {std::expm1(a.real()) * std::cos(a.imag()) - 2 * std::pow(std::sin(a.imag() / 2), 2),
              std::exp(a).imag()};
    case ScalarOp::ComplexLog:
      return std::log(a);
    case ScalarOp::ComplexLog1p:
      if (std::abs(a) > 0.5) return std::log(1.0 + a);
      return {std::log1p(2 * a.real() + std::norm(a)) / 2, std::arg(1.0 + a)};
    case ScalarOp::ComplexSqrt:
      return std::sqrt(a);
    case ScalarOp::ComplexRsqrt:
      return 1.0 / std::sqrt(a);
    case ScalarOp::ComplexSin:
      return std::sin(a);
    case ScalarOp::ComplexCos:
      return std::cos(a);
    case ScalarOp::ComplexTan:
      return std::tan(a);
    case ScalarOp::ComplexTanh:
      return std::tanh(a);
    case ScalarOp::ComplexAtan2:
      return -i * std::log((b + i * a) / std::sqrt(a * a + b * b));
    default:
      return b == 0.0 ? 1 : std::pow(a, b);
  }
}

}  // namespace

Scalar applyComplex(const Operation& operation, ArrayRef<const Scalar*> operands) {
  const Scalar& first = *operands.front();
  const Scalar& last = *operands.back();
  const ScalarType part = first.type.part();
  if (operation.op == ScalarOp::ComplexRe) return first.real();
  if (operation.op == ScalarOp::ComplexIm) return first.imaginary();
  if (!part.isFloat()) {
    refuseType(operation, first.type);
  }
  const Complex a = partsOf(first);
  const Complex b = last.type.isComplex() ? partsOf(last) : a;
  if (const std::optional<Complex> result = arithmetic(operation, a, b)) {
    return Scalar::ofParts(Scalar::ofFloat(result->re, part), Scalar::ofFloat(result->im, part));
  }
  switch (operation.op) {
    case ScalarOp::ComplexEq:
      return Scalar::ofBool(a.re == b.re && a.im == b.im);
    case ScalarOp::ComplexNeq:
      return Scalar::ofBool(a.re != b.re || a.im != b.im);
    case ScalarOp::ComplexAbs:
      return Scalar::ofFloat(magnitude(operation, a), part);
    case ScalarOp::ComplexAngle: {
      const Scalar re = first.real();
      const Scalar im = first.imaginary();
      return applyFloat({ScalarOp::Atan2, part, 0, operation.range}, {&im, &re});
    }
    default: {
      if (part.width() > 64) {
        refuseType(operation, first.type);
      }
      const Wide result = transcendental(operation.op, widened(first), widened(last));
      return Scalar::ofParts(Scalar::ofDouble(result.real(), part),
                             Scalar::ofDouble(result.imag(), part));
    }
  }
}

}  // namespace oplens::exec
