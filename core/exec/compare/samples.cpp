#include "core/exec/compare/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace oplens::exec::comparing {
namespace {

using llvm::APFloat;
using llvm::APInt;

/// A prime, so that stretches do not line up with rows or tiles.
constexpr int64_t kStretch = 13;
/// Of an `index` that may be a subscript, so that sums and products of a few do not wrap.
constexpr int64_t kSubscriptRange = 1 << 12;

Scalar numberNear(double value, ScalarType type) {
  if (type == ScalarType::f32()) return {type, APInt::floatToBits(static_cast<float>(value))};
  if (type.isFloat()) return Scalar::ofDouble(value, type);
  const bool fits = std::abs(value) < 0x1p63;
  return Scalar::ofInteger(fits ? static_cast<int64_t>(value) : 0, type);
}

Scalar wholeBetween(int64_t lowest, int64_t highest, ScalarType type, Random& random) {
  return numberNear(static_cast<double>(random.between(lowest, highest)), type);
}

Scalar anyBits(ScalarType type, Random& random) {
  SmallVector<uint64_t, 2> words(APInt::getNumWords(type.width()));
  for (uint64_t& word : words) word = random.bits();
  return {type, APInt(type.width(), words)};
}

/// The value itself, or the next one up or down.
Scalar nudged(Scalar value, int64_t direction) {
  if (direction == 0) return value;
  if (!value.type.isFloat()) return {value.type, direction > 0 ? value.bits + 1 : value.bits - 1};
  APFloat number = value.asFloat();
  number.next(/*nextDown=*/direction < 0);
  return Scalar::ofFloat(number, value.type);
}

Scalar negated(const Scalar& value) {
  return value.type.isFloat() ? numberNear(-value.asDouble(), value.type)
                              : Scalar{value.type, -value.bits};
}

Scalar endOfRange(ScalarType type, Random& random) {
  if (type.isFloat()) {
    const llvm::fltSemantics& format = *type.semantics();
    const std::array ends{APFloat::getLargest(format), APFloat::getSmallest(format),
                          APFloat::getSmallestNormalized(format)};
    const Scalar end = Scalar::ofFloat(random.among(ends), type);
    return random.oneIn(2) ? negated(end) : end;
  }
  const unsigned width = type.width();
  const std::array ends{APInt::getSignedMinValue(width), APInt::getSignedMaxValue(width),
                        APInt::getAllOnes(width)};
  const Scalar end{type, random.among(ends)};
  return nudged(end, random.among({0, 0, 0, 1, -1}));
}

Scalar notFinite(ScalarType type, Random& random) {
  // These formats have only numbers.
  if (!type.isFloat() || type.width() < 8) return endOfRange(type, random);
  return numberNear(random.among(std::array<double, 3>{NAN, INFINITY, -INFINITY}), type);
}

Scalar threshold(ScalarType type, Random& random) {
  Scalar value;
  if (!type.isFloat()) {
    const unsigned width = type.width();
    const auto bit = static_cast<unsigned>(
        random.oneIn(2) ? random.among({7, 8, 15, 16, 24, 31, 32}) : random.between(0, width - 1));
    value = random.oneIn(4) ? Scalar::ofInteger(width, type)
                            : Scalar{type, APInt::getOneBitSet(width, bit % width)};
  } else if (random.oneIn(2)) {
    value = numberNear(static_cast<double>(random.between(0, 8)) / 2, type);
  } else {
    const auto exponent = random.among({7, 8, 11, 15, 16, 22, 23, 24, 31, 32, 52, 53, 63, 64});
    value = numberNear(std::ldexp(1, static_cast<int>(exponent)), type);
  }
  value = nudged(value, random.among({0, 0, 1, -1}));
  return random.oneIn(2) ? negated(value) : value;
}

Scalar scaled(ScalarType type, Random& random) {
  if (!type.isFloat()) {
    return {type, anyBits(type, random).bits.ashr(random.between(0, type.width() - 1))};
  }
  if (random.oneIn(8) && type.width() <= 64) return anyBits(type, random);
  const double fraction = random.fraction();
  return numberNear(std::ldexp(fraction, static_cast<int>(random.between(-10, 14))), type);
}

}  // namespace

bool hasOnlyPositives(ScalarType type) {
  return type == ScalarType::floating(FloatFormat::F8E8M0FNU);
}

void Sampler::fill(const View& view, Flavour flavour) {
  const bool isSprinkled = flavour == Flavour::FewSpecials;
  fillWith(view, [&] {
    return element(view.element, isSprinkled ? Flavour::SmallWhole : flavour, random_);
  });
  if (!isSprinkled || view.count() == 0) return;
  // So few that most sums stay finite.
  for (int64_t left = random_.between(1, 3); left > 0; --left) {
    const int64_t position = random_.between(0, view.count() - 1);
    view.store(position, element(view.element, flavour, random_));
  }
}

void Sampler::fillBetween(const View& view, int64_t lowest, int64_t highest) {
  fillWith(view, [&] { return Scalar::ofInteger(random_.between(lowest, highest), view.element); });
}

void Sampler::fillWith(const View& view, function_ref<Scalar()> next) {
  const int64_t count = view.count();
  for (int64_t position = 0; position < std::min(count, kPaletteSize); ++position) {
    view.store(position, next());
  }
  const size_t bytes = bytesOf(view.element);
  std::byte* const data = view.data();
  for (int64_t position = kPaletteSize; position < count; position += kStretch) {
    std::memcpy(data + position * bytes, data + random_.between(0, kPaletteSize - kStretch) * bytes,
                std::min(kStretch, count - position) * bytes);
  }
}

Scalar Sampler::element(ScalarType type, Flavour flavour, Random& random) {
  if (type.isComplex()) {
    const Scalar real = element(type.part(), flavour, random);
    return Scalar::ofParts(real, element(type.part(), flavour, random));
  }
  if (type.isBool() && flavour != Flavour::Sparse) return Scalar::ofBool(random.oneIn(2));
  if (hasOnlyPositives(type)) return anyBits(type, random);
  const Scalar value = unchecked(type, flavour, random);
  if (type.isIndex() && clues_.hasSubscripts) {
    return Scalar::ofIndex(value.bits.getSExtValue() % kSubscriptRange);
  }
  if (!type.isFloat() || value.asFloat().isFinite()) return value;
  if (isFinite_) return numberNear(1, type);
  // The one NaN that `--input` can write.
  return value.asFloat().isNaN() ? numberNear(NAN, type) : value;
}

Scalar Sampler::unchecked(ScalarType type, Flavour flavour, Random& random) {
  switch (flavour) {
    case Flavour::SmallWhole:
      return wholeBetween(-5, 5, type, random);
    case Flavour::Negative:
      return wholeBetween(-7, -1, type, random);
    case Flavour::FewSpecials:
      return notFinite(type, random);
    case Flavour::Positive:
      return wholeBetween(1, 7, type, random);
    case Flavour::Dense:
      return type.isFloat() ? numberNear(2 * random.fraction(), type) : anyBits(type, random);
    case Flavour::Sparse:
      return numberNear(static_cast<double>(random.among({0, 0, 0, 0, 0, 1, 1, -1})), type);
    case Flavour::Constants:
      return constant(type, random);
    case Flavour::Specials:
      if (random.oneIn(3)) return notFinite(type, random);
      if (random.oneIn(4)) return endOfRange(type, random);
      return numberNear(random.among(std::array{0.0, -0.0, 0.0, -0.0, 1.0, -1.0}), type);
    case Flavour::WideWhole:
      return wholeBetween(-300, 300, type, random);
    case Flavour::Thresholds:
      return threshold(type, random);
    case Flavour::Ties: {
      const Flavour source = tieSeed_ % 2 == 0 ? Flavour::Dense : Flavour::SmallWhole;
      if (!tie_ || tie_->type != type) {
        Random shared(tieSeed_);
        tie_ = unchecked(type, source, shared);
      }
      return nudged(*tie_, random.among({0, 0, 1, -1}));
    }
    case Flavour::Scaled:
      return scaled(type, random);
    case Flavour::Mixed:
      break;
  }
  return unchecked(type, static_cast<Flavour>(random.between(0, kFlavourCount - 2)), random);
}

Scalar Sampler::constant(ScalarType type, Random& random) {
  if (clues_.constants.empty()) return threshold(type, random);
  // Those of the same type are likelier to meet the input.
  Scalar value = random.among(clues_.constants);
  for (int again = 0; again < 4 && value.type != type; ++again) {
    value = random.among(clues_.constants);
  }
  if (!value.type.isFloat() && !type.isFloat()) {
    value = {type, value.bits.sextOrTrunc(type.width())};
  } else if (value.type != type) {
    const bool isHeld = type.width() >= 8 || std::isfinite(value.asDouble());
    value = numberNear(isHeld ? value.asDouble() : 0, type);
  }
  if (random.oneIn(6)) value = negated(value);
  const int64_t step = random.among({0, 0, 1, -1});
  if (type.isFloat() && step != 0 && random.oneIn(2)) {
    return numberNear(value.asDouble() + static_cast<double>(step), type);
  }
  return nudged(value, step);
}

}  // namespace oplens::exec::comparing
