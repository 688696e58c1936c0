#include "core/exec/values/compare.h"

#include <algorithm>
#include <cmath>

#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

constexpr int64_t kMaxDifferencesShown = 5;

}  // namespace

bool agree(const Scalar& actual, const Scalar& expected, double tolerance) {
  if (actual.bits == expected.bits) return true;
  if (actual.type.isComplex()) {
    return agree(actual.real(), expected.real(), tolerance) &&
           agree(actual.imaginary(), expected.imaginary(), tolerance);
  }
  if (!actual.type.isFloat()) return false;
  const double got = actual.asDouble();
  const double wanted = expected.asDouble();
  if (std::isnan(got) && std::isnan(wanted)) return true;
  return tolerance > 0 && std::isfinite(wanted) &&
         std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
}

std::optional<std::string> differenceBetween(const View& actual, const View& expected,
                                             double tolerance) {
  if (actual.element != expected.element || actual.shape != expected.shape) {
    return formatted("is {0}, expected {1}", valueTypeText(actual), valueTypeText(expected));
  }
  int64_t differing = 0;
  std::string lines;
  for (int64_t position = 0, count = actual.count(); position < count; ++position) {
    const Scalar got = actual.load(position);
    const Scalar wanted = expected.load(position);
    if (agree(got, wanted, tolerance) || ++differing > kMaxDifferencesShown) continue;
    const std::string contrast =
        formatted("is {0}, expected {1}", scalarText(got), scalarText(wanted));
    if (actual.rank() == 0) return contrast;
    lines += formatted("\n  {0} {1}", indexText(indexAt(position, actual.shape)), contrast);
  }
  if (differing == 0) return std::nullopt;
  return formatted("differs in {0} of {1}{2}{3}", differing, counted(actual.count(), "element"),
                   lines, differing > kMaxDifferencesShown ? "\n  ..." : "");
}

}  // namespace oplens::exec
