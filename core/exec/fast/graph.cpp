#include "core/exec/fast/graph.h"

namespace oplens::exec::fast {

std::vector<bool> Graph::liveNodes() const {
  std::vector<bool> live(nodes.size());
  for (const Output& output : outputs) live[output.after] = true;
  for (const NodeId trap : traps) live[trap] = true;
  for (size_t id = nodes.size(); id-- > 0;) {
    if (!live[id]) continue;
    for (const NodeId operand : nodes[id].operands) live[operand] = true;
    for (const NodeId guard : nodes[id].guards) live[guard] = true;
  }
  return live;
}

std::optional<NodeId> Graph::foldedInto(const Output& output) const {
  const Node& update = nodes[output.after];
  if (!update.kernels.fold) return std::nullopt;
  for (const unsigned side : {0, 1}) {
    const NodeId other = update.operands[1 - side];
    if (update.operands[side] == output.before && !nodes[other].readsOutput) return other;
  }
  return std::nullopt;
}

}  // namespace oplens::exec::fast
