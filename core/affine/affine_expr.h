#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/source/basics.h"

namespace oplens {

enum class AffineKind : uint8_t { Add, Mul, Mod, FloorDiv, CeilDiv, Constant, Dim, Symbol };

/// Spells a dim or a symbol, given its kind and position.
using AffineNames = function_ref<std::string(AffineKind, unsigned)>;

/// An immutable expression, cheap to copy. Building one simplifies it as MLIR does (`d0 + 0` is
/// `d0`, constants move right), so it compares and prints like MLIR's.
class AffineExpr {
 public:
  AffineExpr() = default;  ///< The constant 0.
  static AffineExpr constant(int64_t value) { return {AffineKind::Constant, value}; }
  static AffineExpr dim(unsigned position) { return {AffineKind::Dim, position}; }
  static AffineExpr symbol(unsigned position) { return {AffineKind::Symbol, position}; }
  static AffineExpr binary(AffineKind kind, const AffineExpr& lhs, const AffineExpr& rhs);

  AffineKind kind() const { return kind_; }
  bool isBinary() const { return kind_ < AffineKind::Constant; }
  const AffineExpr& lhs() const { return operands_->first; }
  const AffineExpr& rhs() const { return operands_->second; }
  std::optional<int64_t> asConstant() const { return valueIf<int64_t>(AffineKind::Constant); }
  std::optional<unsigned> asDim() const { return valueIf<unsigned>(AffineKind::Dim); }
  std::optional<unsigned> asSymbol() const { return valueIf<unsigned>(AffineKind::Symbol); }
  /// 0 for a leaf.
  unsigned depth() const { return isBinary() ? static_cast<unsigned>(value_) : 0; }

  /// Visits dims, symbols and constants from left to right.
  void forEachLeaf(function_ref<void(const AffineExpr&)> visit) const;
  bool usesDim(unsigned position) const;
  bool usesSymbol(unsigned position) const;
  bool hasDims() const { return hasDims_; }

  /// Substitutes dims and symbols by position. One that its list does not reach stays as it is.
  AffineExpr replace(ArrayRef<AffineExpr> dims, ArrayRef<AffineExpr> symbols) const;
  /// Wraps on overflow, as `index` does. Nothing for a divisor that is 0 or a modulus below 1.
  std::optional<int64_t> evaluate(ArrayRef<int64_t> dims, ArrayRef<int64_t> symbols = {}) const;

  /// As MLIR prints it; by default with the names `d0` and `s0`.
  std::string str(AffineNames names = nullptr) const;

  friend bool operator==(const AffineExpr& a, const AffineExpr& b);
  friend AffineExpr operator+(const AffineExpr& a, const AffineExpr& b) {
    return binary(AffineKind::Add, a, b);
  }
  friend AffineExpr operator*(const AffineExpr& a, const AffineExpr& b) {
    return binary(AffineKind::Mul, a, b);
  }
  friend AffineExpr operator-(const AffineExpr& a) { return a * constant(-1); }
  friend AffineExpr operator-(const AffineExpr& a, const AffineExpr& b) { return a + -b; }

 private:
  AffineExpr(AffineKind kind, int64_t value)
      : kind_(kind), hasDims_(kind == AffineKind::Dim), value_(value) {}

  template <typename T>
  std::optional<T> valueIf(AffineKind kind) const {
    return kind_ == kind ? std::optional<T>(value_) : std::nullopt;
  }

  AffineKind kind_ = AffineKind::Constant;
  bool hasDims_ = false;
  int64_t value_ = 0;  ///< The constant, the position, or a binary expression's depth.
  std::shared_ptr<const std::pair<AffineExpr, AffineExpr>> operands_;
};

/// `offset + sum(coefficients[i] * d_i)`.
struct LinearForm {
  SmallVector<int64_t, 8> coefficients;
  int64_t offset = 0;
};

/// Nothing if the expression holds a symbol, a division or a modulus, or overflows.
std::optional<LinearForm> linearize(const AffineExpr& expr, unsigned dimCount);

}  // namespace oplens
