#include "core/ir/shapes/pack.h"

#include <llvm/ADT/SmallBitVector.h>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

std::optional<std::string> findBadDim(StringRef list, ArrayRef<int64_t> dims, size_t rank) {
  llvm::SmallBitVector seen(rank);
  for (const int64_t dim : dims) {
    if (dim < 0 || static_cast<size_t>(dim) >= rank) {
      return formatted("'{0}' names dim {1}, but the unpacked tensor has rank {2}", list, dim,
                       rank);
    }
    if (seen.test(dim)) return formatted("'{0}' names dim {1} twice", list, dim);
    seen.set(dim);
  }
  return std::nullopt;
}

}  // namespace

Packing packingOf(const Op& op) {
  const auto list = [&](StringRef name) {
    return op.attr(name).asIntegers().value_or(SmallVector<int64_t, 4>());
  };
  return {list("inner_dims_pos"), list("static_inner_tiles"), list("outer_dims_perm")};
}

std::optional<std::string> findBadPacking(const Packing& packing, size_t unpackedRank) {
  for (const int64_t tile : packing.tiles) {
    if (tile != kDynamic && tile <= 0) return formatted("a tile size is {0}", tile);
  }
  if (auto why = findBadDim("inner_dims_pos", packing.innerDims, unpackedRank)) return why;
  if (auto why = findBadDim("outer_dims_perm", packing.outerOrder, unpackedRank)) return why;
  if (!packing.outerOrder.empty() && packing.outerOrder.size() != unpackedRank) {
    return formatted("'outer_dims_perm' lists {0}, but the unpacked tensor has rank {1}",
                     counted(packing.outerOrder.size(), "dim"), unpackedRank);
  }
  if (packing.tiles.size() != packing.innerDims.size()) {
    return formatted("'inner_dims_pos' lists {0}, but 'inner_tiles' has {1}",
                     counted(packing.innerDims.size(), "dim"),
                     counted(packing.tiles.size(), "size"));
  }
  return std::nullopt;
}

SmallVector<int64_t, 6> packedShape(const Packing& packing, ArrayRef<int64_t> unpacked) {
  SmallVector<int64_t, 6> outer(unpacked);
  for (const auto [dim, tile] : llvm::zip_equal(packing.innerDims, packing.tiles)) {
    int64_t& size = outer[dim];
    if (size == kDynamic || tile == kDynamic) {
      size = kDynamic;
    } else {
      size = size / tile + (size % tile != 0 ? 1 : 0);
    }
  }
  SmallVector<int64_t, 6> packed = outer;
  for (const auto [position, dim] : llvm::enumerate(packing.outerOrder)) {
    packed[position] = outer[dim];
  }
  llvm::append_range(packed, packing.tiles);
  return packed;
}

std::optional<std::string> findPartialTile(const Packing& packing, ArrayRef<int64_t> unpacked) {
  for (const auto [dim, tile] : llvm::zip_equal(packing.innerDims, packing.tiles)) {
    const int64_t size = unpacked[dim];
    if (size == kDynamic || tile == kDynamic || size % tile == 0) continue;
    return formatted("dim {0} has size {1}, which is no multiple of its tile size {2}", dim, size,
                     tile);
  }
  return std::nullopt;
}

}  // namespace oplens::ir
