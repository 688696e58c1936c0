// What each scalar op computes. This is the definition that both engines follow.
#pragma once

#include <cstdint>

#include "core/exec/values/scalar.h"
#include "core/types/scalar_program.h"

namespace oplens::exec {

// What an instruction's `immediate` holds, beside a comparison's predicate. For an op with two
// results it is the position of the one wanted.
inline constexpr uint32_t kNoSignedWrap = 1;
inline constexpr uint32_t kNoUnsignedWrap = 2;
inline constexpr uint32_t kExact = 4;
inline constexpr uint32_t kNonNegative = 8;
/// For the float ops that take a rounding mode, in the order of MLIR's attribute.
enum class Rounding : uint8_t { NearestEven, Downward, Upward, TowardZero, NearestAway };

struct Operation {
  ScalarOp op = ScalarOp::AddI;
  ScalarType type;  ///< Of the result.
  uint32_t immediate = 0;
  Range range;  ///< Where its poison and errors are located.
};

/// An undefined operand gives an undefined result, unless a `select` discards it. Throws `Stop`
/// for undefined behaviour.
Scalar apply(const Operation& operation, ArrayRef<const Scalar*> operands);

/// Whether defined operands can give undefined behaviour: the integer divisions and `ipowi`.
bool canTrap(ScalarOp op);
/// Whether they can give undefined behaviour or poison: the ops of `canTrap`, shifts, casts from
/// float to integer, and `clampf`.
bool canFail(ScalarOp op);
/// Whether the immediate is a flag, a rounding mode or a second result. Kernels know none of these.
inline bool hasFlags(ScalarOp op, uint32_t immediate) {
  return immediate != 0 && op != ScalarOp::CmpI && op != ScalarOp::CmpF;
}

}  // namespace oplens::exec
