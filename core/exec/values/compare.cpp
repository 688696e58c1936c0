#include "core/exec/values/compare.h"

#include <algorithm>
#include <cmath>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;
using llvm::APInt;

constexpr int64_t kMaxDifferencesShown = 5;

/// Counts the floats of a type in order, with both zeros at 0.
APInt ordinalOf(const Scalar& number) {
  APInt steps = number.bits;
  if (number.asFloat().isNegative()) steps.clearSignBit();
  // `f80` spells out the leading bit of its significand, which would count twice.
  if (number.type.format() == FloatFormat::F80)
    steps = steps.extractBits(15, 64).concat(steps.trunc(63));
  steps = steps.zext(number.type.width() + 2);
  return number.asFloat().isNegative() ? -steps : steps;
}

/// In a type that holds any float or its difference from a near one.
APFloat widened(const Scalar& number) {
  APFloat wide = number.asFloat();
  bool inexact = false;
  wide.convert(APFloat::IEEEquad(), APFloat::rmNearestTiesToEven, &inexact);
  return wide;
}

/// The largest errors among the elements, and where each is.
class LargestErrors {
 public:
  void add(const Scalar& got, const Scalar& wanted, int64_t position) {
    if (got.bits == wanted.bits) return;
    if (got.type.isComplex()) {
      add(got.real(), wanted.real(), position);
      return add(got.imaginary(), wanted.imaginary(), position);
    }
    isFloat_ = got.type.isFloat();
    if (isFloat_ && !(got.asFloat().isFinite() && wanted.asFloat().isFinite())) {
      hasOthers_ |= !got.asFloat().isNaN() || !wanted.asFloat().isNaN();
      return;
    }
    const auto ordinal = [&](const Scalar& number) {
      const unsigned width = number.type.width() + 2;
      return isFloat_                 ? ordinalOf(number)
             : number.readsUnsigned() ? number.bits.zext(width)
                                      : number.bits.sext(width);
    };
    const APInt steps = (ordinal(got) - ordinal(wanted)).abs();
    if (steps.isZero()) return;
    const double absolute = isFloat_ ? Scalar::ofFloat(abs(widened(got) - widened(wanted)),
                                                       ScalarType::floating(FloatFormat::F128))
                                           .asDouble()
                                     : steps.roundToDouble();
    const double relative = absolute / std::abs(wanted.asDouble());
    if (!steps_.position || absolute > absolute_.size) absolute_ = {absolute, position};
    if (!steps_.position || relative > relative_.size) relative_ = {relative, position};
    if (!steps_.position || steps.ugt(steps_.size)) steps_ = {steps, position};
  }

  /// A line, or nothing if no two finite numbers differ.
  std::string str(ArrayRef<int64_t> shape) const {
    if (!steps_.position) return "";
    const auto place = [&](std::optional<int64_t> position) {
      return shape.empty() ? "" : " at " + indexText(indexAt(*position, shape));
    };
    const auto rounded = [](double size) { return formatted("{0}", llvm::format("%.3g", size)); };
    const std::string steps = llvm::toString(steps_.size, 10, false);
    return formatted("\n  {0}error{1}: absolute {2}{3}, relative {4}{5}{6}",
                     shape.empty() ? "" : "largest ", hasOthers_ ? " among finite numbers" : "",
                     isFloat_ ? rounded(absolute_.size) : steps, place(absolute_.position),
                     rounded(relative_.size), place(relative_.position),
                     isFloat_ ? formatted(", {0} ULP{1}", steps, place(steps_.position)) : "");
  }

 private:
  template <typename Size>
  struct Largest {
    Size size{};
    std::optional<int64_t> position;
  };

  Largest<double> absolute_;
  Largest<double> relative_;
  Largest<APInt> steps_;  ///< Units in the last place; of integers, the absolute error.
  bool isFloat_ = false;
  bool hasOthers_ = false;
};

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
  return differenceBetween(actual, expected, [&](const Scalar& got, const Scalar& wanted) {
    return agree(got, wanted, tolerance);
  });
}

std::optional<std::string> differenceBetween(
    const View& actual, const View& expected,
    function_ref<bool(const Scalar& actual, const Scalar& expected)> agrees) {
  if (actual.element != expected.element || actual.shape != expected.shape) {
    return formatted("is {0}, expected {1}", valueTypeText(actual), valueTypeText(expected));
  }
  int64_t differing = 0;
  std::string lines;
  for (int64_t position = 0, count = actual.count(); position < count; ++position) {
    const Scalar got = actual.load(position);
    const Scalar wanted = expected.load(position);
    if (agrees(got, wanted) || ++differing > kMaxDifferencesShown) continue;
    const std::string contrast =
        formatted("is {0}, expected {1}", scalarText(got), scalarText(wanted));
    lines += actual.rank() == 0
                 ? contrast
                 : formatted("\n  {0} {1}", indexText(indexAt(position, actual.shape)), contrast);
  }
  if (differing == 0) return std::nullopt;
  if (differing > kMaxDifferencesShown) lines += "\n  ...";
  LargestErrors errors;
  for (int64_t position = 0, count = actual.count(); position < count; ++position) {
    errors.add(actual.load(position), expected.load(position), position);
  }
  lines += errors.str(actual.shape);
  if (actual.rank() == 0) return lines;
  return formatted("differs in {0} of {1}{2}", differing, counted(actual.count(), "element"),
                   lines);
}

}  // namespace oplens::exec
