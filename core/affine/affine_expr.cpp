#include "core/affine/affine_expr.h"

#include <limits>

#include <llvm/Support/CheckedArithmetic.h>
#include <llvm/Support/MathExtras.h>

namespace oplens {
namespace {

std::optional<int64_t> divide(AffineKind kind, int64_t lhs, int64_t rhs) {
  if (kind == AffineKind::Mod) {
    return rhs < 1 ? std::nullopt : std::optional(llvm::mod(lhs, rhs));
  }
  if (rhs == 0 || (rhs == -1 && lhs == std::numeric_limits<int64_t>::min())) return std::nullopt;
  return kind == AffineKind::FloorDiv ? llvm::divideFloorSigned(lhs, rhs)
                                      : llvm::divideCeilSigned(lhs, rhs);
}

std::optional<int64_t> fold(AffineKind kind, int64_t lhs, int64_t rhs) {
  if (kind == AffineKind::Add) return llvm::checkedAdd(lhs, rhs);
  if (kind == AffineKind::Mul) return llvm::checkedMul(lhs, rhs);
  return divide(kind, lhs, rhs);
}

/// The `c` of `x KIND c`.
std::optional<int64_t> constantOperand(const AffineExpr& expr, AffineKind kind) {
  return expr.kind() == kind ? expr.rhs().asConstant() : std::nullopt;
}

bool isMultipleOf(const AffineExpr& expr, int64_t factor) {
  if (factor == 1) return true;
  switch (expr.kind()) {
    case AffineKind::Constant:
      return *expr.asConstant() % factor == 0;
    case AffineKind::Mul:
      return isMultipleOf(expr.lhs(), factor) || isMultipleOf(expr.rhs(), factor);
    case AffineKind::Add:
    case AffineKind::Mod:
      return isMultipleOf(expr.lhs(), factor) && isMultipleOf(expr.rhs(), factor);
    default:
      return false;
  }
}

/// Moves constants to the right of a sum or product, and merges them there.
std::optional<AffineExpr> gatherConstants(AffineKind kind, const AffineExpr& lhs,
                                          const AffineExpr& rhs) {
  const std::optional<int64_t> inner = constantOperand(lhs, kind);
  if (!inner) return std::nullopt;
  const std::optional<int64_t> outer = rhs.asConstant();
  if (!outer) return AffineExpr::binary(kind, AffineExpr::binary(kind, lhs.lhs(), rhs), lhs.rhs());
  const std::optional<int64_t> merged = fold(kind, *inner, *outer);
  if (!merged) return std::nullopt;
  return AffineExpr::binary(kind, lhs.lhs(), AffineExpr::constant(*merged));
}

std::optional<AffineExpr> simplifySum(const AffineExpr& lhs, const AffineExpr& rhs) {
  if (lhs.asConstant() || (!lhs.hasDims() && rhs.hasDims())) return rhs + lhs;
  if (rhs.asConstant() == 0) return lhs;
  const std::optional<int64_t> leftFactor = constantOperand(lhs, AffineKind::Mul);
  const std::optional<int64_t> rightFactor = constantOperand(rhs, AffineKind::Mul);
  const AffineExpr& term = leftFactor ? lhs.lhs() : lhs;
  if (term == (rightFactor ? rhs.lhs() : rhs)) {
    if (const auto sum = llvm::checkedAdd(leftFactor.value_or(1), rightFactor.value_or(1))) {
      return term * AffineExpr::constant(*sum);
    }
  }
  return gatherConstants(AffineKind::Add, lhs, rhs);
}

std::optional<AffineExpr> simplifyProduct(const AffineExpr& lhs, const AffineExpr& rhs) {
  if (lhs.hasDims() && rhs.hasDims()) return std::nullopt;
  if (lhs.asConstant() || rhs.hasDims()) return rhs * lhs;
  if (rhs.asConstant() == 1) return lhs;
  if (rhs.asConstant() == 0) return rhs;
  return gatherConstants(AffineKind::Mul, lhs, rhs);
}

std::optional<AffineExpr> simplifyDivision(AffineKind kind, const AffineExpr& lhs,
                                           const AffineExpr& rhs) {
  const int64_t divisor = rhs.asConstant().value_or(0);
  if (divisor < 1) return std::nullopt;
  const auto divided = [&](const AffineExpr& part) { return AffineExpr::binary(kind, part, rhs); };
  const bool sumWithMultiple = lhs.kind() == AffineKind::Add && (isMultipleOf(lhs.lhs(), divisor) ||
                                                                 isMultipleOf(lhs.rhs(), divisor));
  if (kind == AffineKind::Mod) {
    if (isMultipleOf(lhs, divisor)) return AffineExpr();
    if (sumWithMultiple) return divided(isMultipleOf(lhs.lhs(), divisor) ? lhs.rhs() : lhs.lhs());
    const int64_t inner = constantOperand(lhs, AffineKind::Mod).value_or(0);
    if (inner > 0 && inner % divisor == 0) return divided(lhs.lhs());
    return std::nullopt;
  }
  if (divisor == 1) return lhs;
  if (const auto factor = constantOperand(lhs, AffineKind::Mul); factor && *factor % divisor == 0) {
    return lhs.lhs() * AffineExpr::constant(*factor / divisor);
  }
  if (kind == AffineKind::FloorDiv && sumWithMultiple) {
    return divided(lhs.lhs()) + divided(lhs.rhs());
  }
  return std::nullopt;
}

std::optional<AffineExpr> simplify(AffineKind kind, const AffineExpr& lhs, const AffineExpr& rhs) {
  if (lhs.asConstant() && rhs.asConstant()) {
    const std::optional<int64_t> value = fold(kind, *lhs.asConstant(), *rhs.asConstant());
    return value ? std::optional(AffineExpr::constant(*value)) : std::nullopt;
  }
  if (kind == AffineKind::Add) return simplifySum(lhs, rhs);
  if (kind == AffineKind::Mul) return simplifyProduct(lhs, rhs);
  return simplifyDivision(kind, lhs, rhs);
}

bool accumulate(const AffineExpr& expr, int64_t factor, LinearForm& form) {
  const auto addTo = [&](int64_t& sum, int64_t value) {
    const std::optional<int64_t> total = llvm::checkedMulAdd(value, factor, sum);
    sum = total.value_or(0);
    return total.has_value();
  };
  if (const auto value = expr.asConstant()) return addTo(form.offset, *value);
  if (const auto dim = expr.asDim()) {
    return *dim < form.coefficients.size() && addTo(form.coefficients[*dim], 1);
  }
  if (expr.kind() == AffineKind::Add) {
    return accumulate(expr.lhs(), factor, form) && accumulate(expr.rhs(), factor, form);
  }
  const std::optional<int64_t> scale = constantOperand(expr, AffineKind::Mul);
  const std::optional<int64_t> product = scale ? llvm::checkedMul(factor, *scale) : std::nullopt;
  return product && accumulate(expr.lhs(), *product, form);
}

}  // namespace

AffineExpr AffineExpr::binary(AffineKind kind, const AffineExpr& lhs, const AffineExpr& rhs) {
  if (std::optional<AffineExpr> simpler = simplify(kind, lhs, rhs)) return std::move(*simpler);
  AffineExpr expr(kind, std::max(lhs.depth(), rhs.depth()) + 1);
  expr.hasDims_ = lhs.hasDims() || rhs.hasDims();
  expr.operands_ = std::make_shared<const std::pair<AffineExpr, AffineExpr>>(lhs, rhs);
  return expr;
}

void AffineExpr::forEachLeaf(function_ref<void(const AffineExpr&)> visit) const {
  if (!isBinary()) {
    visit(*this);
    return;
  }
  lhs().forEachLeaf(visit);
  rhs().forEachLeaf(visit);
}

bool AffineExpr::usesDim(unsigned position) const {
  return isBinary() ? lhs().usesDim(position) || rhs().usesDim(position) : asDim() == position;
}

bool AffineExpr::usesSymbol(unsigned position) const {
  return isBinary() ? lhs().usesSymbol(position) || rhs().usesSymbol(position)
                    : asSymbol() == position;
}

AffineExpr AffineExpr::replace(ArrayRef<AffineExpr> dims, ArrayRef<AffineExpr> symbols) const {
  if (isBinary()) return binary(kind_, lhs().replace(dims, symbols), rhs().replace(dims, symbols));
  if (kind_ == AffineKind::Constant) return *this;
  const ArrayRef<AffineExpr> list = kind_ == AffineKind::Dim ? dims : symbols;
  return static_cast<size_t>(value_) < list.size() ? list[value_] : *this;
}

std::optional<int64_t> AffineExpr::evaluate(ArrayRef<int64_t> dims,
                                            ArrayRef<int64_t> symbols) const {
  if (kind_ == AffineKind::Constant) return value_;
  if (!isBinary()) {
    const ArrayRef<int64_t> list = kind_ == AffineKind::Dim ? dims : symbols;
    return static_cast<size_t>(value_) < list.size() ? std::optional(list[value_]) : std::nullopt;
  }
  const std::optional<int64_t> a = lhs().evaluate(dims, symbols);
  const std::optional<int64_t> b = rhs().evaluate(dims, symbols);
  if (!a || !b) return std::nullopt;
  if (kind_ != AffineKind::Add && kind_ != AffineKind::Mul) return divide(kind_, *a, *b);
  const auto x = static_cast<uint64_t>(*a);
  const auto y = static_cast<uint64_t>(*b);
  return static_cast<int64_t>(kind_ == AffineKind::Add ? x + y : x * y);
}

bool operator==(const AffineExpr& a, const AffineExpr& b) {
  if (a.kind_ != b.kind_ || a.value_ != b.value_) return false;
  return a.operands_ == b.operands_ || *a.operands_ == *b.operands_;
}

std::optional<LinearForm> linearize(const AffineExpr& expr, unsigned dimCount) {
  LinearForm form;
  form.coefficients.resize(dimCount);
  if (!accumulate(expr, 1, form)) return std::nullopt;
  return form;
}

}  // namespace oplens
