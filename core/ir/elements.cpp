#include "core/ir/elements.h"

#include <map>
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

}  // namespace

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

bool decodeSparse(StringRef indices, StringRef values, ArrayRef<int64_t> shape, ScalarType element,
                  ElementVisitor visit) {
  const std::optional<int64_t> count = elementCount(shape);
  if (!count || shape.empty()) return false;

  std::vector<int64_t> coordinates;
  const auto addCoordinate = [&](const llvm::APInt& bits) {
    coordinates.push_back(bits.getSExtValue());
  };
  if (decodeNumbers(indices, ScalarType::integer(64), addCoordinate)) return false;
  if (coordinates.size() == 1) coordinates.assign(shape.size(), int64_t{coordinates.front()});
  const size_t entries = coordinates.size() / shape.size();

  std::vector<llvm::APInt> stored;
  const auto store = [&](const llvm::APInt& bits) { stored.push_back(bits); };
  const std::optional<StringRef> digits = hexDigitsOf(values);
  if (digits ? !decodeHex(*digits, element, static_cast<int64_t>(entries), store)
             : decodeNumbers(values, element, store).has_value()) {
    return false;
  }
  const auto parts = static_cast<size_t>(partsOf(element));
  const bool isSplat = stored.size() == parts;
  if (!isSplat && stored.size() != entries * parts) return false;

  std::map<int64_t, size_t> firstPartAt;
  for (size_t entry = 0; entry < entries; ++entry) {
    int64_t position = 0;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      const int64_t coordinate = coordinates[entry * shape.size() + dim];
      if (coordinate < 0 || coordinate >= shape[dim]) return false;
      position = position * shape[dim] + coordinate;
    }
    firstPartAt.emplace(position, isSplat ? 0 : entry * parts);
  }
  const llvm::APInt zero(element.width(), 0);
  for (int64_t position = 0; position < *count; ++position) {
    const auto found = firstPartAt.find(position);
    for (size_t part = 0; part < parts; ++part) {
      visit(found == firstPartAt.end() ? zero : stored[found->second + part]);
    }
  }
  return true;
}

}  // namespace oplens::ir
