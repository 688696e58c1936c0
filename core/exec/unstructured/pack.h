// `pack` and `unpack`. Each takes a packing that suits the unpacked rank and has no dynamic tile.
#pragma once

#include "core/exec/run_context.h"
#include "core/ir/shapes/pack.h"

namespace oplens::exec {

/// The unpacked shape that the tiles of a packed one cover, padding included.
Indices coveredShape(const ir::Packing& packing, ArrayRef<int64_t> packed);

// These stop if the two shapes disagree.

/// `padding` may be null.
void runPack(RunContext& context, const ir::Packing& packing, const View& source,
             const Scalar* padding, const View& packed, Range where);
void runUnpack(RunContext& context, const ir::Packing& packing, const View& packed,
               const View& unpacked, Range where);

}  // namespace oplens::exec
