// What both the instructions and the loop nests read from an op before it runs.
#pragma once

#include <optional>

#include "core/exec/values/view.h"
#include "core/ir/shapes/slice.h"

namespace oplens::exec::registers {

/// Whether it is a ranked tensor or memref whose elements fit registers.
bool holdsNumbers(Type type);

/// A load or a store of memref or affine, `tensor.extract` or `tensor.insert`.
struct ElementAccess {
  const ir::Use* shaped = nullptr;
  const ir::Use* stored = nullptr;  ///< Null for a load.
};
/// Nothing unless `holdsNumbers`.
std::optional<ElementAccess> elementAccessOf(const ir::Op& op);

struct StaticSlice : ir::Slice {
  /// The dims of the source that a rank-reducing slice keeps.
  SmallVector<unsigned, 4> keptDims;
};
/// Of a subview or a slice op. Nothing unless `holdsNumbers`, and it lists every dim.
std::optional<StaticSlice> staticSliceOf(const ir::Op& op);

/// A view of the same elements in any order, with dims merged into the longest runs possible.
/// Broadcast dims and simple overlaps are removed.
View footprintOf(const View& view);

/// Lends a buffer, for one scope, to a view that an instruction keeps. A reference that stayed
/// there would make the buffer look shared, and so force a copy before the next write.
class Borrowed {
 public:
  Borrowed(View& view, const View& owner) : view_(view) { view.buffer = owner.buffer; }
  ~Borrowed() { view_.buffer.reset(); }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

 private:
  View& view_;
};

}  // namespace oplens::exec::registers
