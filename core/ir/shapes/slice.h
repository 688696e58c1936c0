// The shape rules of slices and views. Any number may be `kDynamic`: the verifier passes what the
// text says, and the executor what it finds at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <llvm/ADT/SmallBitVector.h>

#include "core/ir/tree.h"

namespace oplens::ir {

struct Slice {
  SmallVector<int64_t, 4> offsets;
  SmallVector<int64_t, 4> sizes;
  SmallVector<int64_t, 4> strides;
};

/// A list such as `static_sizes` or `static_low`, with `kDynamic` where the op has an operand.
/// Nothing if the attribute is absent or is no list of i64.
std::optional<SmallVector<int64_t, 4>> staticSizes(const Op& op, StringRef attribute);
/// What the attributes of a slice, subview or `reinterpret_cast` say. A missing list is empty.
Slice sliceOf(const Op& op);

/// `kDynamic` if either operand is, or on overflow. A product with 0 is always 0.
int64_t addSizes(int64_t a, int64_t b);
int64_t multiplySizes(int64_t a, int64_t b);

/// A message if the slice goes out of the bounds of the source, whose rank must be the slice's.
std::optional<std::string> findOutOfBounds(const Slice& slice, ArrayRef<int64_t> sourceShape);

/// The dims of size 1 that `reduced` leaves out of `sizes`; nothing if it is not such a shape.
std::optional<llvm::SmallBitVector> droppedDims(ArrayRef<int64_t> sizes, ArrayRef<int64_t> reduced);
/// The same for a view, whose strides tell which of several such dims it keeps.
std::optional<llvm::SmallBitVector> droppedDims(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides,
                                                ArrayRef<int64_t> reduced,
                                                ArrayRef<int64_t> reducedStrides);

/// The layout of a view of the slice, with no dim dropped.
StridedLayout sliceLayout(const Slice& slice, const StridedLayout& source);

}  // namespace oplens::ir
