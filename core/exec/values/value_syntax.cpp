#include "core/exec/values/value_syntax.h"

#include <algorithm>
#include <random>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using llvm::APFloat;
using llvm::APInt;

std::string notOfType(StringRef text, ScalarType type) {
  return formatted("'{0}' is not a value of type {1}", printable(text), type);
}

std::string outOfRange(StringRef text, ScalarType type) {
  return formatted("{0} does not fit in {1}", text, type);
}

Result<Scalar, std::string> parseInteger(StringRef text, ScalarType type) {
  if (type.isBool() && (text == "true" || text == "false")) return Scalar::ofBool(text == "true");
  StringRef digits = text;
  const bool negative = digits.consume_front("-");
  if (!negative) digits.consume_front("+");
  APInt value;
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  if (digits.getAsInteger(radix, value)) return notOfType(text, type);
  value = value.zext(std::max(value.getBitWidth(), type.width()) + 1);
  if (negative) value.negate();
  if (std::optional<Scalar> scalar = Scalar::ofExactly(value, type)) return std::move(*scalar);
  return outOfRange(text, type);
}

Result<Scalar, std::string> parseFloat(StringRef text, ScalarType type) {
  // As in MLIR, a hexadecimal integer is the bit pattern.
  if (APInt pattern; text.starts_with("0x") && !text.drop_front(2).getAsInteger(16, pattern)) {
    if (pattern.getActiveBits() > type.width()) return outOfRange(text, type);
    return Scalar{type, pattern.zextOrTrunc(type.width())};
  }
  StringRef magnitude = text;
  const bool negative = magnitude.consume_front("-");
  if (!negative) magnitude.consume_front("+");
  const bool isNan = magnitude.equals_insensitive("nan");
  if (isNan || magnitude.equals_insensitive("inf")) {
    const APFloat special = isNan ? APFloat::getQNaN(APFloat::IEEEdouble(), negative)
                                  : APFloat::getInf(APFloat::IEEEdouble(), negative);
    const Scalar value = Scalar::ofDouble(special.convertToDouble(), type);
    if (value.asFloat().getCategory() != special.getCategory()) return outOfRange(text, type);
    return value;
  }
  const bool looksLikeNumber = !magnitude.empty() && llvm::isDigit(magnitude.ltrim('.').str()[0]);
  if (!looksLikeNumber) return notOfType(text, type);
  APFloat number(*type.semantics());
  llvm::Expected<APFloat::opStatus> status =
      number.convertFromString(text, APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(status.takeError())) return notOfType(text, type);
  if ((*status & APFloat::opOverflow) != 0) return outOfRange(text, type);
  return Scalar::ofFloat(number, type);
}

Result<Scalar, std::string> parseComplex(StringRef text, ScalarType type) {
  StringRef real = text;
  StringRef imaginary = "0";
  if (real.consume_back("i")) {
    size_t sign = real.find_last_of("+-");
    if (sign != StringRef::npos && sign > 0 && llvm::toLower(real[sign - 1]) == 'e') {
      sign = real.take_front(sign).find_last_of("+-");
    }
    const bool hasReal = sign != StringRef::npos && sign > 0;
    imaginary = hasReal ? real.drop_front(sign) : real;
    real = hasReal ? real.take_front(sign) : "0";
  }
  const Result<Scalar, std::string> re = parseScalar(real, type.part());
  const Result<Scalar, std::string> im = parseScalar(imaginary, type.part());
  if (!re || !im) return notOfType(text, type) + "; write a complex number as 1-2i";
  return Scalar::ofParts(*re, *im);
}

/// Rounding through APFloat takes most of the time of a run on large generated inputs.
Scalar floatNear(double value, ScalarType type) {
  if (type == ScalarType::f64()) return {type, APInt::doubleToBits(value)};
  if (type == ScalarType::f32()) return {type, APInt::floatToBits(static_cast<float>(value))};
  return Scalar::ofDouble(value, type);
}

Scalar countedScalar(int64_t position, ScalarType type) {
  return type.isFloat() ? floatNear(static_cast<double>(position), type)
                        : Scalar::ofInteger(position, type);
}

Scalar randomScalar(ScalarType type, std::mt19937_64& random) {
  if (type.isComplex()) {
    const Scalar real = randomScalar(type.part(), random);
    return Scalar::ofParts(real, randomScalar(type.part(), random));
  }
  if (type.isFloat()) return floatNear(static_cast<double>(random() >> 11) * 0x1p-52 - 1, type);
  const int64_t lowest = type.signedness() == Signedness::Unsigned ? 0 : -128;
  return Scalar::ofInteger(lowest + static_cast<int64_t>(random() >> 56), type);
}

std::optional<std::string> fillFromList(const View& view, StringRef list) {
  SmallVector<StringRef, 16> items;
  llvm::SplitString(list, items, ", \t\r\n[]");
  // `40*0` is 0, forty times.
  SmallVector<uint32_t, 16> repeats(items.size(), 1);
  int64_t count = 0;
  for (auto [item, times] : llvm::zip(items, repeats)) {
    if (item.contains('*')) {
      if (item.split('*').first.getAsInteger(10, times)) {
        return formatted("'{0}' is no repetition such as 40*0", printable(item));
      }
      item = item.split('*').second;
    }
    count += times;
  }
  const bool isSplat = items.size() == 1 && count == 1;
  if (!isSplat && count != view.count()) {
    return formatted("{0} takes {1}{2}, but there are {3}", valueTypeText(view),
                     counted(view.count(), "element"), view.count() > 1 ? " or a single one" : "",
                     count);
  }
  int64_t position = 0;
  for (const auto [item, times] : llvm::zip(items, repeats)) {
    const Result<Scalar, std::string> value = parseScalar(item, view.element);
    if (!value) return value.error();
    if (isSplat) view.fill(*value);
    for (uint32_t n = 0; n < times && !isSplat; ++n) view.store(position++, *value);
  }
  return std::nullopt;
}

}  // namespace

Result<ValueSpec, std::string> ValueSpec::split(StringRef text) {
  text = text.trim();
  if (text.starts_with("@")) return ValueSpec{.content = text};
  const bool hasContent = text.contains('=');
  auto [type, content] = text.split('=');
  type = type.trim();
  Indices shape;
  StringRef element = type;
  for (int64_t size = 0; element.contains('x') && !element.split('x').first.getAsInteger(10, size);
       element = element.split('x').second) {
    if (size < 0) return formatted("the size {0} is negative", size);
    shape.push_back(size);
  }
  ValueSpec spec{.element = ScalarType::parse(element)};
  if (!spec.element) {
    const bool isHex = type.ltrim('-').starts_with("0x");
    if (!hasContent && (shape.empty() || isHex)) return ValueSpec{.content = text};
    return formatted("'{0}' is not a type such as f32 or 2x3xi8", printable(type));
  }
  if (!isSupported(*spec.element))
    return formatted("values of type {0} are not supported", element);
  if (!shape.empty()) spec.shape = shape;
  if (hasContent) spec.content = content.trim();
  return spec;
}

Result<Scalar, std::string> parseScalar(StringRef text, ScalarType type) {
  if (type.isComplex()) return parseComplex(text, type);
  return type.isFloat() ? parseFloat(text, type) : parseInteger(text, type);
}

std::optional<std::string> fillFrom(const View& view, StringRef content, uint64_t seed) {
  if (content != "iota" && content != "random") return fillFromList(view, content);
  std::mt19937_64 random(seed);
  for (int64_t position = 0, count = view.count(); position < count; ++position) {
    view.store(position, content == "iota" ? countedScalar(position, view.element)
                                           : randomScalar(view.element, random));
  }
  return std::nullopt;
}

void fillMadeUp(const View& view, uint64_t seed) {
  // A prime period keeps neighbouring rows different for all of the usual sizes.
  constexpr int64_t kPeriod = 7;
  const auto step = static_cast<int64_t>(seed % (kPeriod - 1) + 1);
  const int64_t count = view.count();
  for (int64_t position = 0; position < std::min(kPeriod, count); ++position) {
    const int64_t value = (position * step + step - 1) % kPeriod + 1;
    view.store(position, Scalar::ofInteger(value, view.element));
  }
  const View flat = view.reshaped({count});
  for (int64_t done = kPeriod; done < count; done *= 2) {
    const int64_t length = std::min(done, count - done);
    flat.slice({done}, {length}, {1}).copyFrom(flat.slice({0}, {length}, {1}));
  }
}

}  // namespace oplens::exec
