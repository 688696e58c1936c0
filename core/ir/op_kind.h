#pragma once

#include <cstdint>

namespace oplens::ir {

/// The tag by which an op's own C++ is found: its checks, its rewrites and its meaning when run.
/// An old name has the kind of today's op, so `linalg.init_tensor` is `TensorEmpty`. For what ops
/// have in common, ask for a `Trait`.
enum class OpKind : uint8_t {
  None,  ///< It has no C++ of its own, or no definition at all.
#define OPLENS_OP_KIND(name) name,
#include "core/ir/op_kinds.def"
};

}  // namespace oplens::ir
