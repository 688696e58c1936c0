#include "core/exec/values/convert.h"

#include <optional>

#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

std::optional<Scalar> convert(const Scalar& value, ScalarType to, Loss loss) {
  if (to.isComplex()) {
    const std::optional<Scalar> real = convert(value.real(), to.part(), loss);
    const std::optional<Scalar> imaginary = convert(value.imaginary(), to.part(), loss);
    if (!real || !imaginary) return std::nullopt;
    return Scalar::ofParts(*real, *imaginary);
  }
  if (to.isFloat()) {
    llvm::APFloat number = value.asFloat();
    bool inexact = false;
    number.convert(*to.semantics(), llvm::APFloat::rmNearestTiesToEven, &inexact);
    if (inexact && loss == Loss::Refuse && !value.asFloat().isNaN()) return std::nullopt;
    return Scalar::ofFloat(number, to);
  }
  const unsigned width = std::max(value.type.width(), to.width()) + 1;
  const llvm::APInt wide = value.readsUnsigned() ? value.bits.zext(width) : value.bits.sext(width);
  return Scalar::ofExactly(wide, to);
}

}  // namespace

Result<View, std::string> convertElements(const View& view, ScalarType to, Loss loss,
                                          const std::shared_ptr<MemoryBudget>& budget) {
  const ScalarType from = view.element;
  if (from.isComplex() != to.isComplex() || from.part().isFloat() != to.part().isFloat()) {
    return formatted("it holds {0}, not {1}", from, to);
  }
  if (from == to || (!to.part().isFloat() && from.width() == to.width())) {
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
