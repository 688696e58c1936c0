#include "core/exec/values/scalar.h"

#include "core/types/scalar_constant.h"

namespace oplens::exec {

using llvm::APFloat;
using llvm::APInt;

Scalar Scalar::zero(ScalarType type) {
  return {type, APInt(type.width() * (type.isComplex() ? 2 : 1), 0)};
}

Scalar Scalar::ofInteger(int64_t value, ScalarType type) {
  if (type.isComplex()) return ofParts(ofInteger(value, type.part()), zero(type.part()));
  const APInt wide(64, static_cast<uint64_t>(value));
  if (!type.isFloat()) return {type, wide.sextOrTrunc(type.width())};
  APFloat number(*type.semantics());
  number.convertFromAPInt(wide, /*IsSigned=*/true, APFloat::rmNearestTiesToEven);
  return ofFloat(number, type);
}

std::optional<Scalar> Scalar::ofExactly(const APInt& number, ScalarType type) {
  const bool fitsSigned =
      type.signedness() != Signedness::Unsigned && number.isSignedIntN(type.width());
  const bool fitsUnsigned = type.signedness() != Signedness::Signed && number.isIntN(type.width());
  if (!fitsSigned && !fitsUnsigned) return std::nullopt;
  return Scalar{type, number.trunc(type.width())};
}

Scalar Scalar::ofDouble(double value, ScalarType type) {
  return {type, ScalarConstant::ofDouble(value, type).bits};
}

Scalar Scalar::ofParts(const Scalar& real, const Scalar& imaginary) {
  return {ScalarType::complex(real.type), imaginary.bits.concat(real.bits)};
}

double Scalar::asDouble() const {
  if (!type.isFloat()) {
    // APInt's own signed conversion is wrong for a small number in more than 64 bits.
    return readsUnsigned() || !bits.isNegative() ? bits.roundToDouble() : -(-bits).roundToDouble();
  }
  APFloat number = asFloat();
  bool inexact = false;
  number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &inexact);
  return number.convertToDouble();
}

Scalar Scalar::real() const { return {type.part(), bits.extractBits(type.width(), 0)}; }

Scalar Scalar::imaginary() const {
  return {type.part(), bits.extractBits(type.width(), type.width())};
}

bool isSupported(ScalarType type) {
  const ScalarType part = type.part();
  return part.isFloat() ? part.semantics() != nullptr : part.width() > 0;
}

}  // namespace oplens::exec
