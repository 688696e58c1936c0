#include "core/exec/vector/window.h"

#include <algorithm>

#include <llvm/Support/MathExtras.h>

#include "core/ir/shapes/vector.h"

namespace oplens::exec {
namespace {

/// Some lanes of the vector, and where in the base they start.
struct Box {
  Indices lane;
  Indices sizes;
  Indices index;
};
using BoxVisitor = function_ref<void(const Box& box, const View& memory)>;

/// `index` is out of bounds in `dim`.
[[noreturn]] void stopOutOfBounds(Frame& frame, const Window& window, ArrayRef<int64_t> index,
                                  unsigned dim) {
  const ir::Op& op = *window.shaped.user;
  const size_t rank =
      window.base.rank() - laneShapeOf(frame.context(), typeOf(window.shaped)).size();
  const std::string fact =
      formatted("the index {0} is out of bounds: {1} has the shape {2}",
                indexText(index.take_front(rank)), frame.machine().nameOf(window.shaped),
                shapeText(ArrayRef(window.base.shape).take_front(rank)));
  if (!ir::isTransfer(op) || index[dim] < 0) undefinedBehaviour(op.nameRange, fact);
  const auto* walker =
      llvm::find_if(window.dims, [&](const Window::Dim& each) { return each.source == dim; });
  const ir::NamedAttr* promise = op.findAttr("in_bounds");
  if (walker == window.dims.end() || promise == nullptr) {
    undefinedBehaviour(op.nameRange,
                       fact + formatted(", and the vector does not pad dim {0}", dim));
  }
  undefinedBehaviour(op.nameRange, fact,
                     {{promise->valueRange,
                       formatted("'in_bounds' promises that dim {0} of the vector stays inside",
                                 walker - window.dims.begin())}});
}

/// Visits what is left of the box without the lanes that may leave, if anything is.
void visitBox(Frame& frame, const Window& window, Box box, BoxVisitor visit) {
  const View& base = window.base;
  box.index = window.start;
  Indices last = window.start;
  View memory = base;
  memory.strides.clear();
  for (const auto [dim, lane, size] : llvm::zip(window.dims, box.lane, box.sizes)) {
    memory.strides.push_back(dim.source ? base.strides[*dim.source] : 0);
    if (!dim.source) continue;
    const int64_t whole = base.shape[*dim.source];
    int64_t& first = box.index[*dim.source];
    if (llvm::AddOverflow(first, lane, first)) first = INT64_MAX;
    if (dim.mayLeave && first >= whole) return;
    if (dim.mayLeave && first >= 0) size = std::min(size, whole - first);
    last[*dim.source] = first >= whole ? first : std::min(first + size - 1, whole);
  }
  for (unsigned dim = 0; dim < base.rank(); ++dim) {
    if (box.index[dim] >= 0 && last[dim] < base.shape[dim]) continue;
    if (box.index[dim] >= 0) box.index[dim] = last[dim];
    stopOutOfBounds(frame, window, box.index, dim);
  }
  memory.shape = box.sizes;
  memory.offset += base.positionOf(box.index);
  visit(box, memory);
}

void forEachBox(Frame& frame, const Window& window, const View& vector, BoxVisitor visit) {
  const bool fits =
      vector.element == window.base.element && vector.rank() == window.dims.size() &&
      (ir::isTransfer(*window.shaped.user) || liesInLastDims(vector, window.base)) &&
      llvm::all_of(window.masks, [&](const View& mask) { return mask.shape == vector.shape; });
  if (!fits) malformed(*window.shaped.user, "its vector does not fit its memory or its mask");
  Box box{Indices(vector.rank(), 0), vector.shape};
  if (window.masks.empty()) return visitBox(frame, window, box, visit);

  const auto isSelected = [&](ArrayRef<int64_t> lane) {
    return llvm::all_of(window.masks,
                        [&](const View& mask) { return isSet(mask, mask.positionOf(lane)); });
  };
  if (vector.rank() == 0) return isSelected({}) ? visitBox(frame, window, box, visit) : void();
  const int64_t rowLength = vector.shape.back();
  box.sizes.assign(vector.rank(), 1);
  forEachIndex(ArrayRef(vector.shape).drop_back(), [&](ArrayRef<int64_t> row) {
    Indices lane(row);
    for (lane.push_back(0); lane.back() < rowLength; ++lane.back()) {
      if (!isSelected(lane)) continue;
      box.lane = lane;
      while (lane.back() < rowLength && isSelected(lane)) ++lane.back();
      box.sizes.back() = lane.back() - box.lane.back();
      visitBox(frame, window, box, visit);
    }
  });
}

void noteStoredBox(Tracing& tracing, const Window& window, const Box& box, const ir::Use& value) {
  forEachIndex(box.sizes, [&](ArrayRef<int64_t> steps) {
    Indices lane = box.lane;
    Indices index = box.index;
    for (const auto [dim, at, step] : llvm::zip(window.dims, lane, steps)) {
      at += step;
      if (dim.source) index[*dim.source] += step;
    }
    tracing.noteStored(window.shaped, window.base, index, value, lane);
  });
}

}  // namespace

Window windowAt(Frame& frame, const ir::Use& shaped, const View& view, ArrayRef<int64_t> start,
                unsigned vectorRank) {
  if (start.size() != view.rank()) malformed(*shaped.user, "it needs an index for each dim");
  Window window{shaped, view.withLanes(laneShapeOf(frame.context(), typeOf(shaped))),
                Indices(start)};
  const unsigned rank = window.base.rank();
  window.start.resize(rank);
  window.dims.resize(vectorRank);
  for (unsigned back = 1; back <= std::min(rank, vectorRank); ++back) {
    window.dims[vectorRank - back].source = rank - back;
  }
  return window;
}

void readWindow(Frame& frame, const Window& window, const View& vector) {
  forEachBox(frame, window, vector, [&](const Box& box, const View& memory) {
    frame.noteAccess(window.shaped, Access::Read, memory);
    boxOf(vector, box.lane, box.sizes).copyFrom(memory);
  });
}

void writeWindow(Frame& frame, const Window& window, const ir::Use& value) {
  const View& vector = frame.view(value);
  forEachBox(frame, window, vector, [&](const Box& box, const View& memory) {
    if (typeOf(window.shaped).isMemRef()) frame.noteAccess(window.shaped, Access::Write, memory);
    memory.copyFrom(boxOf(vector, box.lane, box.sizes));
    if (frame.machine().tracing) noteStoredBox(*frame.machine().tracing, window, box, value);
  });
}

}  // namespace oplens::exec
