// A body as kernels on strips.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/exec/fast/kernels/kernels.h"
#include "core/exec/fast/layout.h"

namespace oplens::exec::fast {

/// A position in `Graph::nodes`. A node's operands and guards come before it.
using NodeId = uint32_t;

struct Node {
  enum class Kind : uint8_t {
    Constant,  ///< The bits in `immediate`.
    Index,     ///< The position in loop `immediate`.
    Load,      ///< The element of stream `immediate`.
    Gather,    ///< The element at a byte offset, its operand, from the base of stream `immediate`.
    Call,      ///< `kernels.lanewise` on the operands.
  };

  Kind kind = Kind::Call;
  Lane lane = Lane::Narrow;
  uint64_t immediate = 0;
  SmallVector<NodeId, 3> operands;
  /// Calls that fail on the values that this one must not be given.
  SmallVector<NodeId, 2> guards;
  Arithmetic kernels;
  Parameters parameters;
  /// Set if the call is exactly this op on the lane's own type.
  std::optional<ScalarOp> op;

  LoopSet loops = 0;  ///< Those that its value depends on.
  bool readsOutput = false;
};

struct Output {
  unsigned stream = 0;
  std::optional<NodeId> before;  ///< The load of the element, if there is one.
  NodeId after = 0;
};

struct Graph {
  std::vector<Stream> streams;
  std::vector<Node> nodes;
  SmallVector<Output, 2> outputs;
  /// Nodes that must run even if no output needs them, since they find undefined behaviour.
  SmallVector<NodeId, 2> traps;

  /// For each node, whether an output or a trap needs it.
  std::vector<bool> liveNodes() const;
  /// If the output becomes `op(its element, x)` for a commutative op, and `x` reads no output: `x`.
  std::optional<NodeId> foldedInto(const Output& output) const;
};

}  // namespace oplens::exec::fast
