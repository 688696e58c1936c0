#include "core/exec/values/convert.h"

#include <algorithm>
#include <optional>

#include <llvm/ADT/APSInt.h>

#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;

/// Exact for NumPy's integers, which have at most 64 bits.
APFloat asNumber(const Scalar& value) {
  if (value.type.isFloat()) return value.asFloat();
  APFloat number(APFloat::IEEEquad());
  number.convertFromAPInt(value.bits, !value.readsUnsigned(), APFloat::rmNearestTiesToEven);
  return number;
}

std::optional<Scalar> toFloat(const Scalar& value, ScalarType to, Loss loss) {
  const auto rounded = [](APFloat number, const llvm::fltSemantics& semantics) {
    bool inexact = false;
    number.convert(semantics, APFloat::rmNearestTiesToEven, &inexact);
    return number;
  };
  const APFloat number = asNumber(value);
  const Scalar result = Scalar::ofFloat(rounded(number, *to.semantics()), to);
  if (loss == Loss::Round || number.isNaN()) return result;
  // APFloat's `inexact` misses the sign and the zero that `f8E8M0FNU` lacks.
  if (rounded(result.asFloat(), APFloat::IEEEquad()) != rounded(number, APFloat::IEEEquad())) {
    return std::nullopt;
  }
  return result;
}

std::optional<Scalar> toInteger(const Scalar& value, ScalarType to) {
  const unsigned width = std::max(value.type.width(), to.width()) + 1;
  if (!value.type.isFloat()) {
    return Scalar::ofExactly(
        value.readsUnsigned() ? value.bits.zext(width) : value.bits.sext(width), to);
  }
  llvm::APSInt whole(width, /*isUnsigned=*/false);
  bool isExact = false;
  if (value.asFloat().convertToInteger(whole, APFloat::rmTowardZero, &isExact) != APFloat::opOK) {
    return std::nullopt;
  }
  return Scalar::ofExactly(whole, to);
}

std::optional<Scalar> convert(const Scalar& value, ScalarType to, Loss loss) {
  const bool isComplex = value.type.isComplex();
  if (to.isComplex()) {
    const std::optional<Scalar> real = convert(isComplex ? value.real() : value, to.part(), loss);
    const std::optional<Scalar> imaginary =
        isComplex ? convert(value.imaginary(), to.part(), loss) : Scalar::zero(to.part());
    if (!real || !imaginary) return std::nullopt;
    return Scalar::ofParts(*real, *imaginary);
  }
  if (isComplex) {
    return asNumber(value.imaginary()).isZero() ? convert(value.real(), to, loss) : std::nullopt;
  }
  return to.isFloat() ? toFloat(value, to, loss) : toInteger(value, to);
}

}  // namespace

Result<View, std::string> convertElements(const View& view, ScalarType to, Loss loss,
                                          const std::shared_ptr<MemoryBudget>& budget) {
  const ScalarType from = view.element;
  const bool areIntegers = !from.part().isFloat() && !to.part().isFloat();
  if (from == to ||
      (areIntegers && from.isComplex() == to.isComplex() && from.width() == to.width())) {
    View same = view;
    same.element = to;
    return same;
  }
  const std::optional<View> converted = View::allocate(budget, to, view.shape);
  if (!converted) return std::string("it does not fit in the memory limit");
  for (int64_t position = 0, count = view.count(); position < count; ++position) {
    const std::optional<Scalar> value = convert(view.load(position), to, loss);
    if (!value) {
      return formatted("it holds {0}, and {1} cannot hold its element {2}", from, to,
                       scalarText(view.load(position)));
    }
    converted->store(position, *value);
  }
  return *converted;
}

}  // namespace oplens::exec
