#include "core/ir/elements.h"

#include <map>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/lexer.h"
#include "core/types/scalar_constant.h"
#include "core/types/type.h"

namespace oplens::ir {
namespace {

int64_t partsOf(ScalarType element) { return element.isComplex() ? 2 : 1; }

int64_t bytesOfPart(ScalarType element) {
  // tf32 has 19 bits but is stored in 32.
  if (element.part() == ScalarType::floating(FloatFormat::TF32)) return 4;
  return static_cast<int64_t>(llvm::divideCeil(element.width(), 8));
}

uint8_t byteAt(StringRef digits, int64_t position) {
  return llvm::hexFromNibbles(digits[2 * position], digits[2 * position + 1]);
}

bool isBitPacked(StringRef digits, ScalarType element, int64_t count) {
  return element.isBool() && digits.size() / 2 == llvm::divideCeil(count, 8);
}

/// Of a literal in either notation.
std::optional<std::vector<llvm::APInt>> decodeParts(StringRef literal, ScalarType element,
                                                    int64_t count) {
  std::vector<llvm::APInt> parts;
  const auto add = [&](const llvm::APInt& bits) { parts.push_back(bits); };
  const std::optional<StringRef> digits = hexDigitsOf(literal);
  const bool isRead =
      digits ? decodeHex(*digits, element, count, add) : !decodeNumbers(literal, element, add);
  return isRead ? std::optional(std::move(parts)) : std::nullopt;
}

std::string nestedText(ArrayRef<llvm::APInt> parts, ScalarType element, ArrayRef<int64_t> shape) {
  std::vector<std::string> items;
  if (shape.empty()) {
    for (const llvm::APInt& bits : parts) {
      items.push_back(ScalarConstant{element.part(), bits}.literal());
    }
    return element.isComplex() ? "(" + llvm::join(items, ",") + ")" : items.front();
  }
  for (const size_t step = parts.size() / shape[0]; !parts.empty();
       parts = parts.drop_front(step)) {
    items.push_back(nestedText(parts.take_front(step), element, shape.drop_front()));
  }
  return "[" + llvm::join(items, ", ") + "]";
}

std::optional<std::string> literalOfItems(Attr value, ScalarType element, ArrayRef<int64_t> shape) {
  const bool isPair = shape.empty() && element.isComplex();
  if (shape.empty() && !isPair) {
    const std::optional<ScalarConstant> number = value.asNumber();
    return number && number->type == element ? std::optional(number->literal()) : std::nullopt;
  }
  if (!value.is(AttrKind::Array) || std::ssize(value.items()) != (isPair ? 2 : shape.front())) {
    return std::nullopt;
  }
  std::vector<std::string> items;
  for (const Attr item : value.items()) {
    std::optional<std::string> text = isPair ? literalOfItems(item, element.part(), {})
                                             : literalOfItems(item, element, shape.drop_front());
    if (!text) return std::nullopt;
    items.push_back(*std::move(text));
  }
  return formatted(isPair ? "({0})" : "[{0}]", llvm::join(items, ", "));
}

}  // namespace

std::optional<std::string> literalOfAttribute(Attr elements, Type type) {
  const ScalarType element = type.element().scalar();
  if (std::optional<std::string> splat = literalOfItems(elements, element, {})) return splat;
  return literalOfItems(elements, element, type.shape());
}

std::optional<Problem> decodeNumbers(StringRef literal, ScalarType element, ElementVisitor visit) {
  Lexer lexer(literal);
  bool negative = false;
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    const StringRef text = token.range.in(literal);
    if (token.kind == Tok::Integer || token.kind == Tok::Float) {
      const auto number = readLiteral(text, negative, element.part());
      if (!number) return Problem{token.range, number.error()};
      visit(number->bits);
    } else if (token.kind == Tok::BareId && element.part().isInteger() && element.width() == 1) {
      visit(llvm::APInt(1, text == "true" ? 1 : 0));
    } else if (token.kind == Tok::BareId || token.kind == Tok::String) {
      return Problem{token.range, formatted("expected a value of type {0}", element)};
    }
    if (token.kind != Tok::Comment) negative = token.kind == Tok::Minus;
  }
  return std::nullopt;
}

std::optional<StringRef> hexDigitsOf(StringRef literal) {
  if (!literal.consume_front("\"0x") || !literal.consume_back("\"")) return std::nullopt;
  if (literal.size() % 2 != 0 || !llvm::all_of(literal, llvm::isHexDigit)) return std::nullopt;
  return literal;
}

std::optional<int64_t> hexElementCount(StringRef digits, ScalarType element, int64_t count) {
  const auto bytes = static_cast<int64_t>(digits.size() / 2);
  if (element.isBool() && bytes == 1 && (byteAt(digits, 0) == 0 || byteAt(digits, 0) == 0xFF)) {
    return 1;
  }
  if (isBitPacked(digits, element, count)) return count;
  const int64_t stride = bytesOfPart(element) * partsOf(element);
  if (stride == 0 || bytes % stride != 0) return std::nullopt;
  if (bytes / stride != 1 && bytes / stride != count) return std::nullopt;
  return bytes / stride;
}

bool decodeHex(StringRef digits, ScalarType element, int64_t count, ElementVisitor visit) {
  const std::optional<int64_t> stored = hexElementCount(digits, element, count);
  if (!stored) return false;
  const bool packed = isBitPacked(digits, element, count);
  const int64_t size = bytesOfPart(element);
  for (int64_t part = 0; part < *stored * partsOf(element); ++part) {
    if (packed) {
      visit(llvm::APInt(1, (byteAt(digits, part / 8) >> (part % 8)) & 1));
      continue;
    }
    llvm::APInt bits(size * 8, 0);
    for (int64_t byte = 0; byte < size; ++byte) {
      bits.insertBits(byteAt(digits, part * size + byte), byte * 8, 8);
    }
    visit(bits.zextOrTrunc(element.width()));
  }
  return true;
}

std::string normalisedLiteral(StringRef literal, ScalarType element, ArrayRef<int64_t> shape) {
  const std::optional<int64_t> count = elementCount(shape);
  if (count == 0) return "";
  const auto decoded =
      count && !element.isOpaque() ? decodeParts(literal, element, *count) : std::nullopt;
  const auto width = static_cast<size_t>(partsOf(element));
  if (!decoded || decoded->size() < width) return literal.str();
  const ArrayRef<llvm::APInt> parts = *decoded;
  if (parts.drop_front(width) == parts.drop_back(width)) {
    return nestedText(parts.take_front(width), element, {});
  }
  return parts.size() == *count * width ? nestedText(parts, element, shape) : literal.str();
}

Result<std::vector<int64_t>> decodeCoordinates(StringRef indices, size_t rank) {
  std::vector<int64_t> coordinates;
  const auto add = [&](const llvm::APInt& bits) { coordinates.push_back(bits.getSExtValue()); };
  if (auto problem = decodeNumbers(indices, ScalarType::integer(64), add)) return *problem;
  if (coordinates.size() == 1) coordinates.assign(rank, int64_t{coordinates.front()});
  return coordinates;
}

bool decodeSparse(StringRef indices, StringRef values, ArrayRef<int64_t> shape, ScalarType element,
                  ElementVisitor visit) {
  const std::optional<int64_t> count = elementCount(shape);
  const Result<std::vector<int64_t>> coordinates = decodeCoordinates(indices, shape.size());
  if (!count || shape.empty() || !coordinates) return false;
  const size_t entries = coordinates->size() / shape.size();
  const auto stored = decodeParts(values, element, static_cast<int64_t>(entries));
  if (!stored) return false;
  const auto parts = static_cast<size_t>(partsOf(element));
  const bool isSplat = stored->size() == parts;
  if (!isSplat && stored->size() != entries * parts) return false;

  std::map<int64_t, size_t> firstPartAt;
  for (size_t entry = 0; entry < entries; ++entry) {
    int64_t position = 0;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      const int64_t coordinate = (*coordinates)[entry * shape.size() + dim];
      if (coordinate < 0 || coordinate >= shape[dim]) return false;
      position = position * shape[dim] + coordinate;
    }
    firstPartAt.emplace(position, isSplat ? 0 : entry * parts);
  }
  const llvm::APInt zero(element.width(), 0);
  for (int64_t position = 0; position < *count; ++position) {
    const auto found = firstPartAt.find(position);
    for (size_t part = 0; part < parts; ++part) {
      visit(found == firstPartAt.end() ? zero : (*stored)[found->second + part]);
    }
  }
  return true;
}

}  // namespace oplens::ir
