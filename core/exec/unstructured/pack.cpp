#include "core/exec/unstructured/pack.h"

#include <functional>

#include "core/exec/values/value_text.h"
#include "core/ir/shapes/slice.h"

namespace oplens::exec {
namespace {

/// A packed tensor's elements, as a view of the unpacked shape rounded up to whole tiles.
View tilesOf(const ir::Packing& packing, const View& rounded) {
  View tiles = rounded;
  tiles.shape = ir::packedShape(packing, rounded.shape);
  Indices outerStrides = rounded.strides;
  for (const auto [dim, tile] : llvm::zip(packing.innerDims, packing.tiles)) {
    outerStrides[dim] *= tile;
    tiles.strides.push_back(rounded.strides[dim]);
  }
  for (unsigned dim = 0; dim < rounded.rank(); ++dim) {
    tiles.strides[dim] = outerStrides[packing.outerOrder.empty() ? dim : packing.outerOrder[dim]];
  }
  return tiles;
}

View cornerOf(const View& view, ArrayRef<int64_t> shape) {
  return view.slice(Indices(view.rank(), 0), shape, Indices(view.rank(), 1));
}

void requireFit(const ir::Packing& packing, const View& packed, const View& unpacked, Range where) {
  const bool fits =
      packed.element == unpacked.element && packed.rank() >= unpacked.rank() &&
      ArrayRef(packed.shape).drop_front(unpacked.rank()) == ArrayRef(packing.tiles) &&
      llvm::all_of_zip(unpacked.shape, coveredShape(packing, packed.shape), std::less_equal<>());
  if (fits) return;
  undefinedBehaviour(
      where, formatted("at run time {0} packs into {1}, not {2}", valueTypeText(unpacked),
                       shapeText(ir::packedShape(packing, unpacked.shape)), valueTypeText(packed)));
}

}  // namespace

Indices coveredShape(const ir::Packing& packing, ArrayRef<int64_t> packed) {
  Indices shape(packed.size() - packing.tiles.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    shape[packing.outerOrder.empty() ? dim : packing.outerOrder[dim]] = packed[dim];
  }
  for (const auto [dim, tile] : llvm::zip(packing.innerDims, packing.tiles)) {
    shape[dim] = ir::multiplySizes(shape[dim], tile);
  }
  return shape;
}

void runPack(RunContext& context, const ir::Packing& packing, const View& source,
             const Scalar* padding, const View& packed, Range where) {
  requireFit(packing, packed, source, where);
  const Indices covered = coveredShape(packing, packed.shape);
  if (covered == source.shape) return packed.copyFrom(tilesOf(packing, source));
  if (padding == nullptr) {
    undefinedBehaviour(where, formatted("at run time {0} does not fill the tiles of {1}, "
                                        "and there is no padding value",
                                        valueTypeText(source), valueTypeText(packed)));
  }
  const View padded = context.allocate(source.element, covered, where);
  padded.fill(*padding);
  cornerOf(padded, source.shape).copyFrom(source);
  packed.copyFrom(tilesOf(packing, padded));
}

void runUnpack(RunContext& context, const ir::Packing& packing, const View& packed,
               const View& unpacked, Range where) {
  requireFit(packing, packed, unpacked, where);
  const Indices covered = coveredShape(packing, packed.shape);
  if (covered == unpacked.shape) return tilesOf(packing, unpacked).copyFrom(packed);
  const View padded = context.allocate(packed.element, covered, where);
  tilesOf(packing, padded).copyFrom(packed);
  unpacked.copyFrom(cornerOf(padded, unpacked.shape));
}

}  // namespace oplens::exec
