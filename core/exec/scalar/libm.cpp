#include "core/exec/scalar/libm.h"

#include <cmath>

namespace oplens::exec {
namespace {

template <typename Function>
LibmFunction inBothWidths(Function function) {
  return {function, function};
}

}  // namespace

std::optional<LibmFunction> libmFunction(ScalarOp op) {
#define OPLENS_UNARY(id, name) \
  case ScalarOp::id:           \
    return inBothWidths([](auto x, auto) { return std::name(x); });

  switch (op) {
    OPLENS_UNARY(Acos, acos)
    OPLENS_UNARY(Acosh, acosh)
    OPLENS_UNARY(Asin, asin)
    OPLENS_UNARY(Asinh, asinh)
    OPLENS_UNARY(Atan, atan)
    OPLENS_UNARY(Atanh, atanh)
    OPLENS_UNARY(Cbrt, cbrt)
    OPLENS_UNARY(Cos, cos)
    OPLENS_UNARY(Cosh, cosh)
    OPLENS_UNARY(Erf, erf)
    OPLENS_UNARY(Erfc, erfc)
    OPLENS_UNARY(Exp, exp)
    OPLENS_UNARY(Exp2, exp2)
    OPLENS_UNARY(ExpM1, expm1)
    OPLENS_UNARY(Log, log)
    OPLENS_UNARY(Log10, log10)
    OPLENS_UNARY(Log1p, log1p)
    OPLENS_UNARY(Log2, log2)
    OPLENS_UNARY(Sin, sin)
    OPLENS_UNARY(Sinh, sinh)
    OPLENS_UNARY(Sqrt, sqrt)
    OPLENS_UNARY(Tan, tan)
    OPLENS_UNARY(Tanh, tanh)
    case ScalarOp::Atan2:
      return inBothWidths([](auto y, auto x) { return std::atan2(y, x); });
    case ScalarOp::PowF:
      return inBothWidths([](auto x, auto y) { return std::pow(x, y); });
    default:
      return std::nullopt;
  }
#undef OPLENS_UNARY
}

}  // namespace oplens::exec
