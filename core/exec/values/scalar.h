#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APInt.h>

#include "core/source/range.h"
#include "core/types/scalar_type.h"

namespace oplens::exec {

/// Why an element has no value. All but the first two make it poison.
enum class Cause : uint8_t {
  None,
  Uninitialised,
  CastOutOfRange,
  ShiftTooFar,
  Overflow,
  Inexact,
  NotRepresentable,
  NotDisjoint,
  Requested,  ///< By `ub.poison`, or a position of -1.
  NoSuchLane,
  LoadedPastEnd,
};

/// Where an undefined element came from; false for one that is defined.
struct Origin {
  Cause cause = Cause::None;
  Range range;

  explicit operator bool() const { return cause != Cause::None; }
  friend bool operator==(const Origin&, const Origin&) = default;
};

/// Where a value was computed, in a run with `--trace`; else 0. A copy keeps its stamp.
/// tracing/tracing.h gives the numbers their meaning.
using Stamp = uint64_t;

/// One element.
struct Scalar {
  ScalarType type;
  /// A float's bit pattern. A complex number has its real part in the low half.
  llvm::APInt bits{1, 0};
  Origin undefined;
  Stamp stamp = 0;

  static Scalar zero(ScalarType type);
  /// Wraps to the width of an integer type; rounds to a float or complex one.
  static Scalar ofInteger(int64_t value, ScalarType type);
  /// Nothing unless the integer type holds the number, which is signed and wider than the type.
  /// A signless type holds what its signed and its unsigned kind do.
  static std::optional<Scalar> ofExactly(const llvm::APInt& number, ScalarType type);
  static Scalar ofIndex(int64_t value) {
    return {ScalarType::index(), llvm::APInt(64, static_cast<uint64_t>(value))};
  }
  static Scalar ofBool(bool value) { return {ScalarType::i1(), llvm::APInt(1, value ? 1 : 0)}; }
  static Scalar ofFloat(const llvm::APFloat& value, ScalarType type) {
    return {type, value.bitcastToAPInt()};
  }
  /// The nearest value of a float type.
  static Scalar ofDouble(double value, ScalarType type);
  static Scalar ofParts(const Scalar& real, const Scalar& imaginary);

  llvm::APFloat asFloat() const { return {*type.semantics(), bits}; }
  /// The nearest double to a float or an integer.
  double asDouble() const;
  Scalar real() const;
  Scalar imaginary() const;
  /// Whether an integer is shown without a sign, as `i1` and `uiN` are.
  bool readsUnsigned() const { return type.isBool() || type.signedness() == Signedness::Unsigned; }
};

/// Whether values of the type can be held and computed with.
bool isSupported(ScalarType type);

}  // namespace oplens::exec
