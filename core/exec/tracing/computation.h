// What a traced run remembers of how it came by one scalar.
#pragma once

#include <cstdint>

#include "core/exec/values/view.h"
#include "core/ir/tree.h"

namespace oplens::exec {

/// A stamp below this is the offset of an op in the text; see tracing.h.
inline constexpr Stamp kFirstNumbered = Stamp{1} << (8 * sizeof(Offset));

/// A scalar, or one element of a tensor, a memref or a vector.
struct Place {
  const ir::Value* value = nullptr;  ///< Null if it has no name.
  Indices index;
  Scalar scalar;
};

/// One run of a scalar op or a store, one point of a vector op, or all the points of a structured
/// op that write one element.
struct Computation {
  struct Counter {
    const ir::Value* variable = nullptr;
    int64_t value = 0;
  };

  const ir::Op* op = nullptr;
  Place result;
  SmallVector<Place, 2> sources;
  uint64_t omittedSources = 0;
  SmallVector<Counter, 3> iteration;  ///< Of the loops around the op, outermost first.
};

/// An input or a constant, whose elements have the stamps from `first` on.
struct NumberedData {
  Stamp first = 0;
  Indices shape;
  const ir::Value* value = nullptr;
  std::optional<unsigned> input;  ///< Its place in `Outcome::inputs`, unless it is a constant.

  Indices indexOf(Stamp stamp) const { return indexAt(static_cast<int64_t>(stamp - first), shape); }
};

}  // namespace oplens::exec
