// What `apply` chooses between. The operands are all defined.
#pragma once

#include <array>

#include "core/exec/scalar/apply.h"
#include "core/exec/stop.h"

namespace oplens::exec {

Scalar applyInteger(const Operation& operation, ArrayRef<const Scalar*> operands);
Scalar applyFloat(const Operation& operation, ArrayRef<const Scalar*> operands);
Scalar applyComplex(const Operation& operation, ArrayRef<const Scalar*> operands);
Scalar applyCast(const Operation& operation, ArrayRef<const Scalar*> operands);

/// For an op whose `immediate` is a `Rounding`.
inline llvm::RoundingMode roundingOf(const Operation& operation) {
  using enum llvm::RoundingMode;
  constexpr std::array kModes{NearestTiesToEven, TowardNegative, TowardPositive, TowardZero,
                              NearestTiesToAway};
  return kModes[operation.immediate];
}

[[noreturn]] inline void refuseType(const Operation& operation, ScalarType type) {
  cannotEvaluate(operation.range, formatted("{0} on {1}", infoOf(operation.op).name, type));
}

inline Scalar undefinedResult(const Operation& operation, Origin origin) {
  Scalar value = Scalar::zero(operation.type);
  value.undefined = origin;
  return value;
}

inline Scalar poison(const Operation& operation, Cause cause) {
  return undefinedResult(operation, {cause, operation.range});
}

}  // namespace oplens::exec
