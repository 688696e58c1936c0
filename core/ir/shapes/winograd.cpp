#include "core/ir/shapes/winograd.h"

#include <limits>

#include "core/ir/shapes/slice.h"

namespace oplens::ir {
namespace {

using Shape = SmallVector<int64_t, 6>;

/// From (F, H, W, C). A spatial size of 1 means that the transform skips that dim.
Result<Shape, std::string> filterShape(WinogradSize size, ArrayRef<int64_t> filter) {
  const int64_t height = filter[1];
  const int64_t width = filter[2];
  const auto fits = [&](int64_t extent) { return extent == size.r || extent == 1; };
  if (!fits(height) || !fits(width) || (height == 1 && width == 1)) {
    return formatted("the filter's window is {0}, but must be {1}x{1}, {1}x1 or 1x{1}",
                     shapeText({height, width}), size.r);
  }
  const auto tile = [&](int64_t extent) { return extent == size.r ? size.tile() : 1; };
  return Shape{tile(height), tile(width), filter[3], filter[0]};
}

/// From (N, H, W, C). A dim that is skipped has one tile of size 1 for each position.
Shape inputShape(WinogradSize size, ArrayRef<int64_t> input, ArrayRef<int64_t> output) {
  Shape shape{size.tile(), size.tile(), kDynamic, kDynamic, input[0], input[3]};
  for (const size_t dim : {0, 1}) {
    const int64_t extent = input[dim + 1];
    if (extent == kDynamic) continue;
    const bool isSkipped = extent == 1 || (output.size() == shape.size() && output[dim] == 1);
    if (isSkipped) shape[dim] = 1;
    shape[dim + 2] = isSkipped ? extent : (extent - (size.r - 1)) / size.m;
  }
  return shape;
}

/// From (tile height, tile width, tiles down, tiles across, N, F).
Result<Shape, std::string> outputShape(WinogradSize size, ArrayRef<int64_t> value) {
  Shape shape{value[4], kDynamic, kDynamic, value[5]};
  for (const size_t dim : {0, 1}) {
    const int64_t tile = value[dim];
    if (tile == kDynamic || value[dim + 2] == kDynamic) continue;
    if (tile != 1 && tile != size.tile()) {
      return formatted("dim {0} of the input is {1}, but a tile has size {2}", dim, tile,
                       size.tile());
    }
    shape[dim + 1] = multiplySizes(tile == 1 ? 1 : size.m, value[dim + 2]);
  }
  return shape;
}

}  // namespace

std::optional<WinogradSize> winogradSizeOf(const Op& op) {
  const WinogradSize size{op.attr("m").asInteger().value_or(0),
                          op.attr("r").asInteger().value_or(0)};
  const auto isSound = [](int64_t n) { return n > 0 && n < std::numeric_limits<int32_t>::max(); };
  if (!isSound(size.m) || !isSound(size.r)) return std::nullopt;
  return size;
}

Result<Shape, std::string> winogradShape(OpKind kind, WinogradSize size, ArrayRef<int64_t> input,
                                         ArrayRef<int64_t> output) {
  if (kind == OpKind::LinalgWinogradFilterTransform) return filterShape(size, input);
  if (kind == OpKind::LinalgWinogradInputTransform) return inputShape(size, input, output);
  return outputShape(size, input);
}

}  // namespace oplens::ir
