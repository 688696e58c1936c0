#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/types/release.h"

namespace llvm {
struct fltSemantics;
}

namespace oplens {

enum class FloatFormat : uint8_t {
  F16,
  BF16,
  F32,
  F64,
  TF32,
  F80,
  F128,
  F8E5M2,
  F8E4M3,
  F8E4M3FN,
  F8E5M2FNUZ,
  F8E4M3FNUZ,
  F8E4M3B11FNUZ,
  F8E3M4,
  F8E8M0FNU,
  F8E5M3FNU,
  F6E2M3FN,
  F6E3M2FN,
  F4E2M1FN,
};

enum class Signedness : uint8_t { Signless, Signed, Unsigned };

/// The type of one element, as a small value that needs no context. Any type that is not a number
/// (a vector, a dialect's type) is opaque: it can be moved and compared, but not computed with.
class ScalarType {
 public:
  static constexpr unsigned kMaxIntegerWidth = (1U << 24) - 1;

  constexpr ScalarType() = default;  ///< Opaque.
  static constexpr ScalarType integer(unsigned width, Signedness sign = Signedness::Signless) {
    return {Kind::Integer, width, sign};
  }
  static constexpr ScalarType i1() { return integer(1); }
  static constexpr ScalarType index() { return {Kind::Index, 64}; }
  static constexpr ScalarType floating(FloatFormat format) {
    return {Kind::Float, static_cast<unsigned>(format)};
  }
  static constexpr ScalarType f32() { return floating(FloatFormat::F32); }
  static constexpr ScalarType f64() { return floating(FloatFormat::F64); }
  static constexpr ScalarType complex(ScalarType part) {
    part.isComplex_ = true;
    return part;
  }
  /// Two opaque types are equal when their ids are.
  static constexpr ScalarType opaque(uint32_t id) { return {Kind::Opaque, id}; }
  /// `i8`, `ui8`, `index`, `bf16`, `complex<f32>`.
  static std::optional<ScalarType> parse(StringRef text);

  /// Of any signedness; not `index`.
  constexpr bool isInteger() const { return is(Kind::Integer); }
  constexpr bool isSignless() const { return isInteger() && sign_ == Signedness::Signless; }
  constexpr bool isBool() const { return *this == i1(); }
  constexpr bool isIndex() const { return is(Kind::Index); }
  constexpr bool isFloat() const { return is(Kind::Float); }
  constexpr bool isComplex() const { return isComplex_; }
  constexpr bool isOpaque() const { return is(Kind::Opaque); }

  constexpr Signedness signedness() const { return sign_; }
  constexpr FloatFormat format() const { return static_cast<FloatFormat>(payload_); }
  /// The type of each half of a complex type; any other type is its own part.
  constexpr ScalarType part() const { return {kind_, payload_, sign_}; }
  /// In bits: 64 for `index`, one part's for a complex type, 0 for an opaque one.
  unsigned width() const;
  /// Of a float or a complex float. Null for the formats that APFloat lacks.
  const llvm::fltSemantics* semantics() const;
  /// The releases that have this type.
  ReleaseSet releases() const;
  std::string str() const;

  /// Distinct for distinct types.
  constexpr uint64_t key() const {
    return uint64_t{payload_} << 8 | static_cast<unsigned>(kind_) << 4 |
           static_cast<unsigned>(sign_) << 1 | static_cast<unsigned>(isComplex_);
  }
  friend constexpr bool operator==(ScalarType, ScalarType) = default;

 private:
  enum class Kind : uint8_t { Opaque, Integer, Index, Float };

  constexpr ScalarType(Kind kind, uint32_t payload, Signedness sign = Signedness::Signless)
      : payload_(payload), kind_(kind), sign_(sign) {}
  constexpr bool is(Kind kind) const { return kind_ == kind && !isComplex_; }

  uint32_t payload_ = 0;  ///< The width, the float format or the opaque id.
  Kind kind_ = Kind::Opaque;
  Signedness sign_ = Signedness::Signless;
  bool isComplex_ = false;
};

/// So that a type can be an argument of `formatted`.
llvm::raw_ostream& operator<<(llvm::raw_ostream& out, ScalarType type);

}  // namespace oplens
