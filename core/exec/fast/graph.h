// A nest's body as a dataflow graph of kernels. `C[i] += A[i] * 2` has a `Load` of `A`, a
// `Constant`, a `Call` that multiplies, a `Load` of `C` and a `Call` that adds. The last two nodes
// are the `before` and the `after` of its one output.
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
  /// Calls that run first, and fail on operands that this one cannot take, such as a zero divisor.
  SmallVector<NodeId, 2> guards;
  Arithmetic kernels;
  Parameters parameters;
  /// Set if the call is exactly this op on the lane's own type.
  std::optional<ScalarOp> op;

  LoopSet loops = 0;  ///< The loops that its value depends on.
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
  /// Gives `x` if the output's update is `element = op(element, x)`, where the op is commutative
  /// and `x` reads no output.
  std::optional<NodeId> foldedInto(const Output& output) const;
};

}  // namespace oplens::exec::fast
