#include <limits>

#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_map.h"

namespace oplens {
namespace {

StringRef operatorText(AffineKind kind) {
  switch (kind) {
    case AffineKind::Mul:
      return " * ";
    case AffineKind::Mod:
      return " mod ";
    case AffineKind::FloorDiv:
      return " floordiv ";
    default:
      return " ceildiv ";
  }
}

/// `-c` if the expression is a negative constant `c` that can be negated.
std::optional<int64_t> magnitudeOfNegative(const AffineExpr& expr) {
  const int64_t value = expr.asConstant().value_or(0);
  if (value >= 0 || value == std::numeric_limits<int64_t>::min()) return std::nullopt;
  return -value;
}

class Printer {
 public:
  explicit Printer(AffineNames names) : names_(names) {}

  std::string print(const AffineExpr& expr) const {
    if (const auto value = expr.asConstant()) return std::to_string(*value);
    if (const auto dim = expr.asDim()) return name(AffineKind::Dim, *dim);
    if (const auto symbol = expr.asSymbol()) return name(AffineKind::Symbol, *symbol);
    if (expr.kind() == AffineKind::Add) return print(expr.lhs()) + summand(expr.rhs());
    if (expr.kind() == AffineKind::Mul && expr.rhs().asConstant() == -1) {
      return "-" + factor(expr.lhs());
    }
    return factor(expr.lhs()) + operatorText(expr.kind()).str() + factor(expr.rhs());
  }

 private:
  std::string name(AffineKind kind, unsigned position) const {
    if (names_) return names_(kind, position);
    return (kind == AffineKind::Dim ? "d" : "s") + std::to_string(position);
  }

  std::string factor(const AffineExpr& expr) const {
    return expr.isBinary() ? "(" + print(expr) + ")" : print(expr);
  }

  /// The right side of a sum, with its sign.
  std::string summand(const AffineExpr& expr) const {
    if (const auto magnitude = magnitudeOfNegative(expr)) return " - " + std::to_string(*magnitude);
    const auto scale =
        expr.kind() == AffineKind::Mul ? magnitudeOfNegative(expr.rhs()) : std::nullopt;
    if (!scale) return " + " + print(expr);
    const AffineExpr& term = expr.lhs();
    if (*scale > 1) return " - " + factor(term) + " * " + std::to_string(*scale);
    return " - " + (term.kind() == AffineKind::Add ? factor(term) : print(term));
  }

  AffineNames names_;
};

std::string numberedNames(char letter, unsigned count) {
  std::string list;
  for (unsigned i = 0; i < count; ++i) {
    if (i > 0) list += ", ";
    list += letter + std::to_string(i);
  }
  return list;
}

}  // namespace

std::string AffineExpr::str(AffineNames names) const { return Printer(names).print(*this); }

std::string AffineMap::str() const {
  std::string text = "(" + numberedNames('d', dimCount) + ")";
  if (symbolCount > 0) text += "[" + numberedNames('s', symbolCount) + "]";
  const auto printed = llvm::map_range(results, [](const AffineExpr& expr) { return expr.str(); });
  return text + " -> (" + llvm::join(llvm::to_vector(printed), ", ") + ")";
}

}  // namespace oplens
