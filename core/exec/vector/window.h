// The part of a tensor or a memref that a vector is read from or written to. Loads, stores and
// transfers differ only in how they describe it.
//
// Reading a `vector<2x4xf32>` at [1, 3] of a `memref<8x5xf32>` has the start {1, 3} and the dims
// {0, 1}. If lanes may leave in dim 1, one box of 2 by 2 lanes is copied, and the rest is padding.
// A mask cuts each row into a box for each run of lanes that it selects.
#pragma once

#include <algorithm>
#include <optional>

#include "core/exec/vector/vector_ops.h"

namespace oplens::exec {

struct Window {
  struct Dim {
    std::optional<unsigned> source;  ///< The dim that it walks; nothing if it is broadcast.
    bool mayLeave = false;           ///< Whether lanes past the end are skipped.
  };

  const ir::Use& shaped;
  View base;  ///< The value of `shaped`, with the lanes of its elements as further dims.
  Indices start;
  SmallVector<Dim, 4> dims;  ///< For each dim of the vector.
  /// Each in the vector's shape. A lane is skipped unless all select it.
  SmallVector<View, 2> masks;
};

/// Whether the vector has no more dims than the base, but for leading dims of size 1.
inline bool liesInLastDims(const View& vector, const View& base) {
  return llvm::all_of(ArrayRef(vector.shape).drop_back(std::min(vector.rank(), base.rank())),
                      [](int64_t size) { return size == 1; });
}

/// The vector lies along the last dims of the view, which is the value of `shaped`.
Window windowAt(Frame& frame, const ir::Use& shaped, const View& view, ArrayRef<int64_t> start,
                unsigned vectorRank);

// These stop at a lane that is out of bounds and not skipped.
void readWindow(Frame& frame, const Window& window, const View& vector);
void writeWindow(Frame& frame, const Window& window, const ir::Use& value);

}  // namespace oplens::exec
