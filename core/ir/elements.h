// Decodes the literals of dense, sparse and resource elements, which the tree keeps as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/APInt.h>

#include "core/ir/attribute.h"
#include "core/source/result.h"
#include "core/types/scalar_type.h"

namespace oplens::ir {

using ElementVisitor = function_ref<void(const llvm::APInt& bits)>;

/// Visits each number of a literal such as `[[1, -2], [3, 4]]`, up to the first that is no value
/// of the type.
std::optional<Problem> decodeNumbers(StringRef literal, ScalarType element, ElementVisitor visit);

/// How many elements hexadecimal digits stand for: 1 for a splat, else `count`. Nothing if their
/// number fits neither.
std::optional<int64_t> hexElementCount(StringRef digits, ScalarType element, int64_t count);
/// False if the digits are not those of one element or of `count`.
bool decodeHex(StringRef digits, ScalarType element, int64_t count, ElementVisitor visit);
/// The digits of a string token such as `"0x01FF"`; nothing for any other text.
std::optional<StringRef> hexDigitsOf(StringRef literal);

/// The canonical spelling of a literal: a splat if they are equal, else lists in the shape. A
/// literal that cannot be decoded stays as it is.
std::string normalisedLiteral(StringRef literal, ScalarType element, ArrayRef<int64_t> shape);

/// The coordinates of sparse elements, one entry after another; a splat is one entry.
Result<std::vector<int64_t>> decodeCoordinates(StringRef indices, size_t rank);
bool decodeSparse(StringRef indices, StringRef values, ArrayRef<int64_t> shape, ScalarType element,
                  ElementVisitor visit);

/// The literal for elements that are written as attributes: `[1 : i8, 2 : i8]` gives `[1, 2]`.
/// Nothing unless they are one element of the type, or lists of such in its shape.
std::optional<std::string> literalOfAttribute(Attr elements, Type type);

}  // namespace oplens::ir
