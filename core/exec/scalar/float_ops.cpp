#include "core/exec/scalar/families.h"
#include "core/exec/scalar/libm.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;

bool compare(FloatPredicate predicate, const APFloat& a, const APFloat& b) {
  const bool unordered = a.isNaN() || b.isNaN();
  switch (predicate) {
    case FloatPredicate::False:
      return false;
    case FloatPredicate::Oeq:
      return a == b;
    case FloatPredicate::Ogt:
      return a > b;
    case FloatPredicate::Oge:
      return a >= b;
    case FloatPredicate::Olt:
      return a < b;
    case FloatPredicate::Ole:
      return a <= b;
    case FloatPredicate::One:
      return !unordered && a != b;
    case FloatPredicate::Ord:
      return !unordered;
    case FloatPredicate::Ueq:
      return unordered || a == b;
    case FloatPredicate::Ugt:
      return unordered || a > b;
    case FloatPredicate::Uge:
      return unordered || a >= b;
    case FloatPredicate::Ult:
      return unordered || a < b;
    case FloatPredicate::Ule:
      return unordered || a <= b;
    case FloatPredicate::Une:
      return unordered || a != b;
    case FloatPredicate::Uno:
      return unordered;
    case FloatPredicate::True:
      return true;
  }
  return false;
}

APFloat roundedToInteger(APFloat value, llvm::RoundingMode mode) {
  value.roundToIntegral(mode);
  return value;
}

/// By repeated squaring, each product rounded, as LLVM's `powi` does.
APFloat power(APFloat base, const llvm::APInt& exponent) {
  const APFloat one(base.getSemantics(), 1);
  const llvm::APInt magnitude = exponent.abs();
  APFloat result = one;
  for (unsigned bit = 0; bit < magnitude.getActiveBits(); ++bit, base = base * base) {
    if (magnitude[bit]) result = result * base;
  }
  return exponent.isNegative() ? one / result : result;
}

Scalar callLibm(const Operation& operation, ScalarOp op, const Scalar& a, const Scalar& b) {
  const std::optional<LibmFunction> function = libmFunction(op);
  if (!function || a.type.width() > 64) {
    refuseType(operation, a.type);
  }
  const double x = a.asDouble();
  const double y = b.asDouble();
  if (a.type.width() == 64) return Scalar::ofDouble(function->f64(x, y), a.type);
  return Scalar::ofDouble(function->f32(static_cast<float>(x), static_cast<float>(y)), a.type);
}

/// The ops whose result has the type of all their operands and is fixed by IEEE 754.
std::optional<APFloat> arithmetic(const Operation& operation, APFloat a, const APFloat& b) {
  switch (operation.op) {
    case ScalarOp::AddF:
      a.add(b, roundingOf(operation));
      return a;
    case ScalarOp::SubF:
      a.subtract(b, roundingOf(operation));
      return a;
    case ScalarOp::MulF:
      a.multiply(b, roundingOf(operation));
      return a;
    case ScalarOp::DivF:
      a.divide(b, roundingOf(operation));
      return a;
    case ScalarOp::RemF:
      a.mod(b);
      return a;
    case ScalarOp::NegF:
      return -a;
    case ScalarOp::AbsF:
      return llvm::abs(a);
    case ScalarOp::CopySign:
      return APFloat::copySign(a, b);
    case ScalarOp::MaximumF:
      return llvm::maximum(a, b);
    case ScalarOp::MinimumF:
      return llvm::minimum(a, b);
    case ScalarOp::MaxNumF:
    case ScalarOp::MaximumNumF:
      return a.isNaN() ? b : b.isNaN() ? a : llvm::maximum(a, b);
    case ScalarOp::MinNumF:
    case ScalarOp::MinimumNumF:
      return a.isNaN() ? b : b.isNaN() ? a : llvm::minimum(a, b);
    case ScalarOp::FlushDenormals:
      return a.isDenormal() ? APFloat::getZero(a.getSemantics(), a.isNegative()) : a;
    case ScalarOp::Ceil:
      return roundedToInteger(a, APFloat::rmTowardPositive);
    case ScalarOp::Floor:
      return roundedToInteger(a, APFloat::rmTowardNegative);
    case ScalarOp::Trunc:
      return roundedToInteger(a, APFloat::rmTowardZero);
    case ScalarOp::Round:
      return roundedToInteger(a, APFloat::rmNearestTiesToAway);
    case ScalarOp::RoundEven:
      return roundedToInteger(a, APFloat::rmNearestTiesToEven);
    default:
      return std::nullopt;
  }
}

}  // namespace

Scalar applyFloat(const Operation& operation, ArrayRef<const Scalar*> operands) {
  const Scalar& first = *operands.front();
  const Scalar& last = *operands.back();
  const ScalarType type = operation.type;
  APFloat a = first.asFloat();
  if (operation.op == ScalarOp::FPowI) return Scalar::ofFloat(power(a, last.bits), type);
  const APFloat b = last.asFloat();
  if (const auto result = arithmetic(operation, a, b)) return Scalar::ofFloat(*result, type);
  switch (operation.op) {
    case ScalarOp::CmpF:
      return Scalar::ofBool(compare(static_cast<FloatPredicate>(operation.immediate), a, b));
    case ScalarOp::IsFinite:
      return Scalar::ofBool(a.isFinite());
    case ScalarOp::IsInf:
      return Scalar::ofBool(a.isInfinity());
    case ScalarOp::IsNaN:
      return Scalar::ofBool(a.isNaN());
    case ScalarOp::IsNormal:
      return Scalar::ofBool(a.isNormal());
    case ScalarOp::Fma:
      a.fusedMultiplyAdd(operands[1]->asFloat(), b, roundingOf(operation));
      return Scalar::ofFloat(a, type);
    case ScalarOp::ClampF: {
      const APFloat lowest = operands[1]->asFloat();
      if (lowest > b) return poison(operation, Cause::NotRepresentable);
      return Scalar::ofFloat(llvm::maximum(llvm::minimum(a, b), lowest), type);
    }
    case ScalarOp::Rsqrt: {
      const Scalar root = callLibm(operation, ScalarOp::Sqrt, first, first);
      return Scalar::ofFloat(APFloat(a.getSemantics(), 1) / root.asFloat(), type);
    }
    case ScalarOp::SinCos:
      return callLibm(operation, operation.immediate == 0 ? ScalarOp::Sin : ScalarOp::Cos, first,
                      first);
    default:
      return callLibm(operation, operation.op, first, last);
  }
}

}  // namespace oplens::exec
