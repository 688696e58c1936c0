#include "core/ir/shapes/slice.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace oplens::ir {
namespace {

/// Keeps, from left to right, each dim that `isNextKept` accepts.
std::optional<llvm::SmallBitVector> dropUnitDims(ArrayRef<int64_t> sizes, size_t keptCount,
                                                 function_ref<bool(size_t, size_t)> isNextKept) {
  llvm::SmallBitVector dropped(sizes.size());
  size_t kept = 0;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (kept < keptCount && isNextKept(dim, kept)) {
      ++kept;
    } else if (sizes[dim] == 1) {
      dropped.set(dim);
    } else {
      return std::nullopt;
    }
  }
  if (kept != keptCount) return std::nullopt;
  return dropped;
}

}  // namespace

std::optional<SmallVector<int64_t, 4>> staticSizes(const Op& op, StringRef attribute) {
  const Attr list = op.attr(attribute);
  // Dense elements may be a splat of any length.
  const bool isList = list.is(AttrKind::DenseArray)
                          ? list.type().scalar() == ScalarType::integer(64)
                          : list.is(AttrKind::Array);
  return isList ? list.asIntegers() : std::nullopt;
}

Slice sliceOf(const Op& op) {
  const auto list = [&](StringRef name) {
    return staticSizes(op, name).value_or(SmallVector<int64_t, 4>());
  };
  return {list("static_offsets"), list("static_sizes"), list("static_strides")};
}

int64_t addSizes(int64_t a, int64_t b) {
  if (a == kDynamic || b == kDynamic) return kDynamic;
  return llvm::checkedAdd(a, b).value_or(kDynamic);
}

int64_t multiplySizes(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  if (a == kDynamic || b == kDynamic) return kDynamic;
  return llvm::checkedMul(a, b).value_or(kDynamic);
}

std::optional<std::string> findOutOfBounds(const Slice& slice, ArrayRef<int64_t> sourceShape) {
  for (const auto [dim, extent] : llvm::enumerate(sourceShape)) {
    const int64_t offset = slice.offsets[dim];
    const int64_t size = slice.sizes[dim];
    if (extent == kDynamic || offset == kDynamic || size == 0) continue;
    if (offset < 0 || offset >= extent) {
      return formatted("the slice starts at {0} in dim {1}, whose size is {2}", offset, dim,
                       extent);
    }
    const int64_t stride = slice.strides[dim];
    if (size == kDynamic || stride == kDynamic) continue;
    const int64_t last = addSizes(offset, multiplySizes(size - 1, stride));
    if (last == kDynamic) return formatted("the slice overflows in dim {0}", dim);
    if (last < 0 || last >= extent) {
      return formatted("the slice reaches position {0} in dim {1}, whose size is {2}", last, dim,
                       extent);
    }
  }
  return std::nullopt;
}

std::optional<llvm::SmallBitVector> droppedDims(ArrayRef<int64_t> sizes,
                                                ArrayRef<int64_t> reduced) {
  return dropUnitDims(sizes, reduced.size(),
                      [&](size_t dim, size_t kept) { return sizes[dim] == reduced[kept]; });
}

std::optional<llvm::SmallBitVector> droppedDims(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides,
                                                ArrayRef<int64_t> reduced,
                                                ArrayRef<int64_t> reducedStrides) {
  return dropUnitDims(sizes, reduced.size(), [&](size_t dim, size_t kept) {
    return sizes[dim] == reduced[kept] && strides[dim] == reducedStrides[kept];
  });
}

StridedLayout sliceLayout(const Slice& slice, const StridedLayout& source) {
  StridedLayout layout{.offset = source.offset};
  for (const auto [dim, stride] : llvm::enumerate(source.strides)) {
    layout.offset = addSizes(layout.offset, multiplySizes(slice.offsets[dim], stride));
    layout.strides.push_back(multiplySizes(slice.strides[dim], stride));
  }
  return layout;
}

}  // namespace oplens::ir
