// Tensors, memrefs and vectors at run time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/exec/values/buffer.h"

namespace oplens::exec {

/// A shape, strides, or the position of an element.
using Indices = SmallVector<int64_t, 4>;

/// Elements are stored as the machine has them, in a power of two of bytes with the unused high
/// bits zero: `i1` is a byte that is 0 or 1, `f16` two bytes, `index` eight. A complex element is
/// its two parts, the real one first.
inline size_t bytesOf(ScalarType element) {
  return std::bit_ceil((size_t{element.width()} + 7) / 8) * (element.isComplex() ? 2 : 1);
}

/// Elements of a buffer. A tensor or a vector is always dense and row-major; a memref has any
/// strides.
struct View {
  std::shared_ptr<Buffer> buffer;
  ScalarType element;
  Indices shape;
  Indices strides;     ///< In elements.
  int64_t offset = 0;  ///< In elements.
  int64_t byteShift = 0;
  /// Where the elements are vectors, how many lanes each has; `element` is then a lane's type. A
  /// `memref<3xvector<2x4xf32>>` has the shape 3 and 8 lanes. Read and write it through
  /// `withLanes`.
  int64_t lanes = 1;
  /// The op that made this memref as a view of another; empty if none did. A view may not be freed.
  Range viewedAt;

  /// Dense and zeroed. Nothing if there is no room.
  static std::optional<View> allocate(const std::shared_ptr<MemoryBudget>& budget,
                                      ScalarType element, ArrayRef<int64_t> shape);

  unsigned rank() const { return static_cast<unsigned>(shape.size()); }
  int64_t count() const;
  bool isDense() const;
  bool contains(ArrayRef<int64_t> index) const;
  /// Whether every element lies inside the buffer.
  bool fitsBuffer() const;
  /// Whether no other view holds the buffer. Tensors and vectors are copy-on-write: copies share a
  /// buffer, so only its sole owner may write in place. A value lets go of its buffer at its last
  /// use, so a chain of updates copies nothing.
  bool ownsBuffer() const { return buffer.use_count() == 1; }
  /// The address of the element at index 0, 0, ...
  std::byte* data() const { return buffer->data() + byteAt(0); }

  /// A position counts elements from `data()`. In a dense view it is the row-major position.
  int64_t positionOf(ArrayRef<int64_t> index) const;
  /// Counts from the start of the buffer.
  size_t byteAt(int64_t position) const {
    return static_cast<size_t>(byteShift) +
           static_cast<size_t>(offset + position) * lanes * bytesOf(element);
  }
  Scalar load(int64_t position) const;
  void store(int64_t position, const Scalar& value) const;
  Scalar at(ArrayRef<int64_t> index) const { return load(positionOf(index)); }

  View slice(ArrayRef<int64_t> offsets, ArrayRef<int64_t> sizes, ArrayRef<int64_t> steps) const;
  /// The elements of a dense view, in another shape.
  View reshaped(ArrayRef<int64_t> newShape) const;

  /// One element, as a view of rank 0.
  View elementAt(int64_t position) const {
    return {buffer, element, {}, {}, offset + position, byteShift, lanes};
  }
  /// The lanes of each element as further dims, of this shape.
  View withLanes(ArrayRef<int64_t> laneShape) const;
  /// The opposite: the last dims, which must be dense, become the lanes of one element.
  View asVectors(unsigned laneRank) const;
  /// Visits the bytes of the buffer that hold the elements, a contiguous stretch at a time.
  void forEachStretch(function_ref<void(size_t offset, size_t bytes)> visit) const;

  void fill(const Scalar& value) const;
  /// From a view of the same shape and element size, undefined elements included.
  void copyFrom(const View& source) const;
  /// Counts as a write of every element.
  void setOrigin(Origin origin) const;
  /// Whether no element is uninitialised or poison.
  bool isDefined() const;
  /// The index of the first undefined element, in row-major order.
  std::optional<Indices> firstUndefined() const;

  // The buffer must have stamps.
  void setStamp(ArrayRef<int64_t> index, Stamp stamp) const;

 private:
  void copyStampsFrom(const View& source) const;
};

Indices denseStrides(ArrayRef<int64_t> shape);
/// Steps to the next index in row-major order; false after the last.
bool advance(MutableArrayRef<int64_t> index, ArrayRef<int64_t> shape);
void forEachIndex(ArrayRef<int64_t> shape, function_ref<void(ArrayRef<int64_t>)> visit);
/// The index at a row-major position.
Indices indexAt(int64_t position, ArrayRef<int64_t> shape);
/// "[1, 2]".
std::string indexText(ArrayRef<int64_t> index);

}  // namespace oplens::exec
