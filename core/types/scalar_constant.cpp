#include "core/types/scalar_constant.h"

#include <cstdlib>
#include <optional>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace oplens {
namespace {

using llvm::APFloat;
using llvm::APInt;
using Reading = Result<ScalarConstant, std::string>;

enum class Spelling : uint8_t { Decimal, Hexadecimal, Float };

/// Nothing if the token is no number to MLIR, which takes `1.` and `1.e3` but not `.5` or `1e3`.
std::optional<Spelling> spellingOf(StringRef token) {
  const auto skip = [&](bool (*isDigit)(char)) {
    const size_t before = token.size();
    token = token.drop_while(isDigit);
    return token.size() < before;
  };
  if (token.consume_front("0x")) {
    return skip(llvm::isHexDigit) && token.empty() ? std::optional(Spelling::Hexadecimal)
                                                   : std::nullopt;
  }
  if (!skip(llvm::isDigit)) return std::nullopt;
  if (token.empty()) return Spelling::Decimal;
  if (!token.consume_front(".")) return std::nullopt;
  skip(llvm::isDigit);
  if (token.consume_front_insensitive("e")) {
    if (!token.consume_front("-")) token.consume_front("+");
    if (!skip(llvm::isDigit)) return std::nullopt;
  }
  return token.empty() ? std::optional(Spelling::Float) : std::nullopt;
}

/// Nothing if the magnitude needs more bits.
std::optional<APInt> readMagnitude(StringRef token, Spelling spelling, unsigned width) {
  const bool hex = spelling == Spelling::Hexadecimal;
  const StringRef digits = token.drop_front(hex ? 2 : 0).ltrim('0');
  if (digits.empty()) return APInt(width, 0);
  // Conversion is quadratic, so refuse by length first: each digit after the first adds 3 bits.
  APInt value;
  if ((digits.size() - 1) * 3 > width || digits.getAsInteger(hex ? 16 : 10, value) ||
      value.getActiveBits() > width) {
    return std::nullopt;
  }
  return value.zextOrTrunc(width);
}

Reading readInteger(StringRef token, Spelling spelling, bool negative, ScalarType type) {
  if (spelling == Spelling::Float) return formatted("{0} cannot hold the float {1}", type, token);
  if (negative && type.signedness() == Signedness::Unsigned) {
    return formatted("{0} cannot be negative", type);
  }
  std::optional<APInt> value = readMagnitude(token, spelling, type.width());
  if (value && negative && value->isZero()) return std::string("an integer cannot be written -0");
  if (value && negative) value->negate();
  const bool signMatters = negative || type.isIndex() || type.signedness() == Signedness::Signed;
  if (!value || (signMatters && type.width() > 0 && value->isNegative() != negative)) {
    return formatted("{0}{1} does not fit in {2}", negative ? "-" : "", token, type);
  }
  return ScalarConstant{type, std::move(*value)};
}

Reading readFloat(StringRef token, Spelling spelling, bool negative, ScalarType type) {
  if (spelling == Spelling::Decimal) {
    return formatted("a constant of type {0} needs a dot, as in {1}.0", type, token);
  }
  if (spelling == Spelling::Hexadecimal) {
    if (negative) return std::string("a float's bit pattern cannot have a minus sign");
    std::optional<APInt> bits = readMagnitude(token, spelling, type.width());
    if (!bits) return formatted("{0} has more bits than {1}", token, type);
    return ScalarConstant{type, std::move(*bits)};
  }
  // MLIR reads every decimal as a double first, so narrower types round twice.
  const double value = std::strtod(token.str().c_str(), nullptr);
  return ScalarConstant::ofDouble(negative ? -value : value, type);
}

std::string floatLiteral(const APFloat& value) {
  llvm::SmallString<32> text;
  if (value.isFinite()) {
    value.toString(text, /*FormatPrecision=*/6, /*FormatMaxPadding=*/0, /*TruncateZero=*/false);
    if (APFloat(value.getSemantics(), text).bitwiseIsEqual(value)) return text.str().str();
    text.clear();
    value.toString(text);
    if (text.str().contains('.')) return text.str().str();
  }
  return llvm::toString(value.bitcastToAPInt(), 16, /*Signed=*/false, /*formatAsCLiteral=*/true);
}

}  // namespace

ScalarConstant ScalarConstant::ofDouble(double value, ScalarType type) {
  if (type.semantics() == nullptr) return {type, APInt(type.width(), 0)};
  APFloat converted(value);
  // APFloat aborts when asked for a NaN or an infinity in the formats narrower than a byte.
  if (type.width() < 8 && !converted.isFinite()) {
    return {type, APFloat::getLargest(*type.semantics(), converted.isNegative()).bitcastToAPInt()};
  }
  bool losesInfo = false;
  converted.convert(*type.semantics(), APFloat::rmNearestTiesToEven, &losesInfo);
  return {type, converted.bitcastToAPInt()};
}

std::string ScalarConstant::literal() const {
  if (type.isBool()) return bits.isZero() ? "false" : "true";
  if (type.semantics() != nullptr) return floatLiteral(APFloat(*type.semantics(), bits));
  if (type.isFloat()) return llvm::toString(bits, 16, /*Signed=*/false, /*formatAsCLiteral=*/true);
  return llvm::toString(bits, 10, type.signedness() != Signedness::Unsigned);
}

std::string ScalarConstant::str() const {
  return type.isBool() ? literal() : literal() + " : " + type.str();
}

Reading readLiteral(StringRef token, bool negative, ScalarType type) {
  const std::optional<Spelling> spelling = spellingOf(token);
  if (!spelling) return formatted("'{0}' is not a number as MLIR writes one", token);
  if (type.isFloat()) return readFloat(token, *spelling, negative, type);
  if (type.isInteger() || type.isIndex()) return readInteger(token, *spelling, negative, type);
  return formatted("a number cannot be of type {0}", type);
}

Reading parseScalarConstant(StringRef text) {
  text = text.trim();
  if (text == "true" || text == "false") {
    return ScalarConstant{ScalarType::i1(), APInt(1, text == "true" ? 1 : 0)};
  }
  auto [token, typeName] = text.split(':');
  const bool negative = token.consume_front("-");
  token = token.trim();
  if (!text.contains(':')) {
    const bool isFloat = spellingOf(token) == Spelling::Float;
    return readLiteral(token, negative, isFloat ? ScalarType::f64() : ScalarType::integer(64));
  }
  const std::optional<ScalarType> type = ScalarType::parse(typeName.trim());
  if (!type) return formatted("'{0}' is not an integer, index or float type", typeName.trim());
  return readLiteral(token, negative, *type);
}

}  // namespace oplens
