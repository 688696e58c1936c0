#include <llvm/ADT/APSInt.h>

#include "core/exec/scalar/families.h"
#include "core/exec/stop.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;

APFloat converted(APFloat value, ScalarType to,
                  llvm::RoundingMode rounding = APFloat::rmNearestTiesToEven) {
  // The NaN of f8E8M0FNU has no mantissa, and APFloat would make an infinity of it.
  if (value.isNaN() && APFloat::semanticsPrecision(value.getSemantics()) == 1 && to.width() >= 8) {
    return APFloat::getQNaN(*to.semantics());
  }
  bool inexact = false;
  value.convert(*to.semantics(), rounding, &inexact);
  return value;
}

/// The power of two that a scale stands for: its sign and mantissa are dropped, as in f8E8M0FNU.
APFloat scaleOf(const Scalar& scale, ScalarType type) {
  const APFloat value = scale.asFloat();
  if (!value.isFinite()) return APFloat::getQNaN(*type.semantics());
  const int exponent = value.isZero() ? -127 : std::max(ilogb(value), -127);
  return scalbn(APFloat(*type.semantics(), 1), exponent, APFloat::rmNearestTiesToEven);
}

Scalar truncated(const Operation& operation, const llvm::APInt& bits) {
  const unsigned width = operation.type.width();
  if (((operation.immediate & kNoSignedWrap) != 0 && !bits.isSignedIntN(width)) ||
      ((operation.immediate & kNoUnsignedWrap) != 0 && !bits.isIntN(width))) {
    return poison(operation, Cause::Overflow);
  }
  return {operation.type, bits.trunc(width)};
}

Scalar floatToInteger(const Operation& operation, const APFloat& value) {
  llvm::APSInt result(operation.type.width(), operation.op == ScalarOp::FPToUI);
  bool isExact = false;
  if (value.convertToInteger(result, APFloat::rmTowardZero, &isExact) == APFloat::opInvalidOp) {
    return poison(operation, Cause::CastOutOfRange);
  }
  return {operation.type, result};
}

}  // namespace

Scalar applyCast(const Operation& operation, ArrayRef<const Scalar*> operands) {
  const Scalar& value = *operands.front();
  const ScalarType to = operation.type;
  if ((operation.immediate & kNonNegative) != 0 && value.bits.isNegative()) {
    return poison(operation, Cause::NotRepresentable);
  }
  switch (operation.op) {
    case ScalarOp::ExtSI:
    case ScalarOp::IndexCast:
      return {to, value.bits.sextOrTrunc(to.width())};
    case ScalarOp::ExtUI:
    case ScalarOp::IndexCastUI:
      return {to, value.bits.zextOrTrunc(to.width())};
    case ScalarOp::TruncI:
      return truncated(operation, value.bits);
    case ScalarOp::ExtF:
      return Scalar::ofFloat(converted(value.asFloat(), to), to);
    case ScalarOp::TruncF:
    case ScalarOp::ConvertF:
      return Scalar::ofFloat(converted(value.asFloat(), to, roundingOf(operation)), to);
    case ScalarOp::ScalingExtF:
      return Scalar::ofFloat(converted(value.asFloat(), to) * scaleOf(*operands[1], to), to);
    case ScalarOp::ScalingTruncF:
      return Scalar::ofFloat(
          converted(value.asFloat() / scaleOf(*operands[1], value.type), to, roundingOf(operation)),
          to);
    case ScalarOp::SIToFP:
    case ScalarOp::UIToFP: {
      APFloat result(*to.semantics());
      result.convertFromAPInt(value.bits, operation.op == ScalarOp::SIToFP,
                              APFloat::rmNearestTiesToEven);
      return Scalar::ofFloat(result, to);
    }
    case ScalarOp::FPToSI:
    case ScalarOp::FPToUI:
      return floatToInteger(operation, value.asFloat());
    default:
      if (Scalar::zero(to).bits.getBitWidth() != value.bits.getBitWidth()) {
        cannotEvaluate(operation.range, formatted("a bit cast from {0} to {1}", value.type, to));
      }
      return {to, value.bits};
  }
}

}  // namespace oplens::exec
