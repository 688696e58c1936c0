// The shape rules of `pack` and `unpack`. Any size or tile may be `kDynamic`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/ir/tree.h"

namespace oplens::ir {

struct Packing {
  SmallVector<int64_t, 4> innerDims;   ///< `inner_dims_pos`.
  SmallVector<int64_t, 4> tiles;       ///< One for each of those.
  SmallVector<int64_t, 4> outerOrder;  ///< `outer_dims_perm`; empty for no change.
};

/// What the op's attributes say. A tile that is an operand is `kDynamic`.
Packing packingOf(const Op& op);

/// Why the packing does not fit an unpacked tensor of this rank; nothing if it fits. The functions
/// below need a packing that passes.
std::optional<std::string> findBadPacking(const Packing& packing, size_t unpackedRank);

/// The smallest packed shape that holds the tensor.
SmallVector<int64_t, 6> packedShape(const Packing& packing, ArrayRef<int64_t> unpacked);
/// Names a dim that its tile does not divide, if there is one.
std::optional<std::string> findPartialTile(const Packing& packing, ArrayRef<int64_t> unpacked);

}  // namespace oplens::ir
