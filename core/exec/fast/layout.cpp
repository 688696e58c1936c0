#include "core/exec/fast/layout.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include <llvm/Support/CheckedArithmetic.h>
#include <llvm/Support/MathExtras.h>

namespace oplens::exec::fast {
namespace {

Layout::Operand layOutOperand(const View& view, const AffineMap& map, ArrayRef<int64_t> sizes) {
  const auto bytes = static_cast<int64_t>(exec::bytesOf(view.element));
  const Stream start{view.data(), static_cast<size_t>(bytes), Extents(sizes.size(), 0)};
  Stream stream = start;
  for (const auto& [index, size, stride] : llvm::zip_equal(map.results, view.shape, view.strides)) {
    // The index is in bounds, so here it is 0, however large the stride or its own factors are.
    if (size == 1) continue;
    const std::optional<LinearForm> form = linearize(index, sizes.size());
    if (!form) return {start, false};
    stream.base += form->offset * stride * bytes;
    for (size_t loop = 0; loop < sizes.size(); ++loop) {
      if (sizes[loop] > 1) stream.strides[loop] += form->coefficients[loop] * stride * bytes;
    }
  }
  return {stream};
}

/// Whether the spans from the first to the last byte of two views overlap.
bool mayOverlap(const View& a, const View& b) {
  if (a.buffer != b.buffer) return false;
  const auto spanOf = [](const View& view) {
    const auto bytes = static_cast<int64_t>(exec::bytesOf(view.element));
    const int64_t first = view.data() - view.buffer->data();
    std::pair span{first, first + bytes};
    for (const auto& [size, stride] : llvm::zip_equal(view.shape, view.strides)) {
      (stride < 0 ? span.first : span.second) += (size - 1) * stride * bytes;
    }
    return span;
  };
  const auto [aBegin, aEnd] = spanOf(a);
  const auto [bBegin, bEnd] = spanOf(b);
  return aBegin < bEnd && bBegin < aEnd;
}

/// Whether some steps of the loops, forwards or back, add up to the distance. The loops are given
/// as step and size, with the longest step last. If that is hard to tell, it says yes.
bool canBridge(int64_t distance, ArrayRef<std::pair<int64_t, int64_t>> loops) {
  if (loops.empty()) return distance == 0;
  const auto [step, size] = loops.back();
  int64_t reach = 0;
  for (const auto& [shorter, count] : loops.drop_back()) reach += shorter * (count - 1);
  if (reach >= step) return true;
  const int64_t first = std::max(llvm::divideCeilSigned(distance - reach, step), 1 - size);
  const int64_t last = std::min(llvm::divideFloorSigned(distance + reach, step), size - 1);
  for (int64_t steps = first; steps <= last; ++steps) {
    if (canBridge(distance - steps * step, loops.drop_back())) return true;
  }
  return false;
}

/// Whether two streams move together and never reach the same element, as in an unrolled loop.
bool areInterleaved(const Stream& a, const Stream& b, ArrayRef<int64_t> sizes) {
  const int64_t distance = a.base - b.base;
  if (a.strides != b.strides || a.elementBytes != b.elementBytes ||
      distance % static_cast<int64_t>(a.elementBytes) != 0) {
    return false;
  }
  SmallVector<std::pair<int64_t, int64_t>, 8> loops;
  for (const auto& [stride, size] : llvm::zip_equal(a.strides, sizes)) {
    if (stride != 0) loops.emplace_back(std::abs(stride), size);
  }
  llvm::sort(loops);
  return !canBridge(distance, loops);
}

bool resolveAliases(const LoopNest& nest, Layout& layout) {
  for (unsigned output = nest.inputCount; output < nest.operands.size(); ++output) {
    if (!layout.operands[output].isLinear) return false;
    for (unsigned other = 0; other < output; ++other) {
      if (!mayOverlap(nest.operands[other], nest.operands[output])) continue;
      Layout::Operand& operand = layout.operands[other];
      if (operand.isLinear &&
          areInterleaved(operand.stream, layout.operands[output].stream, layout.sizes))
        continue;
      if (other >= nest.inputCount || !operand.isLinear ||
          operand.stream != layout.operands[output].stream ||
          nest.operands[other].element != nest.operands[output].element) {
        return false;
      }
      operand.sameAs = output;
    }
  }
  return true;
}

/// The loops whose position is needed for more than a linear address.
LoopSet loopsWithVisibleIndex(const LoopNest& nest, const Layout& layout) {
  LoopSet loops = 0;
  for (const ScalarInstruction& instruction : nest.body->instructions) {
    if (instruction.kind == ScalarInstruction::Kind::LoopIndex)
      loops |= only(instruction.immediate);
  }
  for (const auto& [operand, map] : llvm::zip_equal(layout.operands, nest.maps)) {
    for (unsigned loop = 0; !operand.isLinear && loop < nest.sizes.size(); ++loop) {
      if (map.usesDim(loop)) loops |= only(loop);
    }
  }
  return loops;
}

void mergeLoops(Layout& layout, unsigned inputCount, LoopSet fixed) {
  const auto isIndependent = [&](unsigned loop) {
    return llvm::all_of(llvm::drop_begin(layout.operands, inputCount), [&](const auto& output) {
      return contains(loopsThatSeparate(output.stream, layout.sizes), loop);
    });
  };
  for (unsigned inner = 0; inner < layout.sizes.size(); ++inner) {
    if (layout.sizes[inner] == 1 || contains(fixed, inner)) continue;
    // The outer loop moves in to the inner one. An ordered loop must not pass another.
    bool passesOrderedLoop = false;
    for (unsigned outer = inner; outer-- > 0;) {
      if (layout.sizes[outer] == 1) continue;
      const auto continues = [&](const Layout::Operand& operand) {
        const Extents& strides = operand.stream.strides;
        return strides[outer] == strides[inner] * layout.sizes[inner];
      };
      const bool isOrdered = !isIndependent(outer);
      if (contains(fixed, outer) || (isOrdered && passesOrderedLoop) ||
          !llvm::all_of(layout.operands, continues)) {
        passesOrderedLoop |= isOrdered;
        continue;
      }
      layout.sizes[inner] *= std::exchange(layout.sizes[outer], 1);
      for (Layout::Operand& operand : layout.operands) operand.stream.strides[outer] = 0;
    }
  }
}

bool isAligned(const View& view) {
  return view.byteShift % static_cast<int64_t>(exec::bytesOf(view.element.part())) == 0;
}

}  // namespace

LoopSet Stream::loops() const {
  LoopSet used = 0;
  for (unsigned loop = 0; loop < strides.size(); ++loop) {
    if (strides[loop] != 0) used |= only(loop);
  }
  return used;
}

std::optional<Layout> layOut(const LoopNest& nest) {
  std::optional<int64_t> points = 1;
  for (const int64_t size : nest.sizes) points = points ? llvm::checkedMul(*points, size) : points;
  if (!points || nest.sizes.size() > std::numeric_limits<LoopSet>::digits ||
      nest.outputs().empty() || !llvm::all_of(nest.operands, isAligned)) {
    return std::nullopt;
  }
  Layout layout{.sizes = Extents(nest.sizes)};
  for (const auto& [view, map] : llvm::zip_equal(nest.operands, nest.maps)) {
    layout.operands.push_back(layOutOperand(view, map, nest.sizes));
  }
  if (!resolveAliases(nest, layout)) return std::nullopt;
  mergeLoops(layout, nest.inputCount, loopsWithVisibleIndex(nest, layout));
  return layout;
}

LoopSet loopsThatSeparate(const Stream& stream, ArrayRef<int64_t> sizes) {
  SmallVector<std::pair<int64_t, unsigned>, 8> steps;
  for (unsigned loop = 0; loop < sizes.size(); ++loop) {
    if (sizes[loop] > 1 && stream.strides[loop] != 0) {
      steps.emplace_back(std::abs(stream.strides[loop]), loop);
    }
  }
  llvm::sort(steps);
  // An address gives a loop's index away if one step of that loop, and of each with a longer step,
  // goes further than all the shorter ones can together.
  LoopSet separating = 0;
  int64_t reach = 0;
  for (const auto& [step, loop] : steps) {
    separating = step > reach ? separating | only(loop) : 0;
    reach += step * (sizes[loop] - 1);
  }
  return separating;
}

}  // namespace oplens::exec::fast
