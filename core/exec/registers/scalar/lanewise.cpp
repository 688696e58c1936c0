#include "core/exec/registers/scalar/lanewise.h"

#include "core/exec/fast/lowering/builder.h"

namespace oplens::exec::registers {

std::optional<Lanewise> Lanewise::of(const Operation& operation, ArrayRef<ScalarType> operands,
                                     size_t maxCount) {
  using fast::Node;
  if (hasFlags(operation.op, operation.immediate)) return std::nullopt;
  fast::GraphBuilder builder;
  SmallVector<fast::Value, 3> values;
  for (const ScalarType type : operands) {
    const Node load{
        .kind = Node::Kind::Load, .lane = fast::laneOf(type), .immediate = values.size()};
    values.push_back(fast::Value::any(builder.add(load), type));
  }
  const fast::Lane lane = fast::laneOf(operation.type);
  fast::NodeId result =
      builder.in(lane, builder.apply({operation.op, operation.type, values, operation.immediate}));
  if (builder.graph.nodes[result].kind != Node::Kind::Call) {
    result = builder.call(fast::resizeKernel(lane, lane), lane, {result});
  }
  builder.graph.outputs.push_back({.after = result});

  Lanewise lanewise;
  const std::vector<bool> live = builder.graph.liveNodes();
  const fast::InstructionSet instructions = fast::bestInstructionSet();
  std::vector<unsigned> strips(live.size());
  for (const auto [id, node] : llvm::enumerate(builder.graph.nodes)) {
    if (!live[id]) continue;
    if (node.kind == Node::Kind::Load || id == result) {
      strips[id] = id == result ? kResult : node.immediate;
    } else {
      strips[id] = lanewise.pointers_.size();
      lanewise.pointers_.push_back(
          lanewise.scratch_.emplace_back(maxCount * bytesOf(node.lane)).data());
    }
    if (node.kind == Node::Kind::Constant) {
      fast::splatKernel(node.lane).portable(lanewise.pointers_.back(), &node.immediate, nullptr,
                                            nullptr, maxCount, {});
    }
    if (node.kind != Node::Kind::Call) continue;
    Call& call = lanewise.calls_.emplace_back(
        Call{node.kernels.lanewise.on(instructions), strips[id], {}, node.parameters});
    for (const auto [strip, operand] : llvm::zip(call.operands, node.operands)) {
      strip = strips[operand];
    }
    lanewise.isCheap_ &= node.kernels.lanewise.portable != fast::interpretKernel().portable;
  }
  if (lanewise.calls_.size() == 1)
    lanewise.fold_ = builder.graph.nodes[result].kernels.fold.on(instructions);
  const bool callsLibrary = libmFunction(operation.op) || operation.op == ScalarOp::RemF ||
                            operation.op == ScalarOp::Round;
  lanewise.isCheap_ &= !canFail(operation.op) && !callsLibrary;
  return lanewise;
}

}  // namespace oplens::exec::registers
