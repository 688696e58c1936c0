#include "core/exec/fast/lowering/builder.h"

#include "core/exec/scalar/apply.h"

namespace oplens::exec::fast {

NodeId GraphBuilder::add(Node node) {
  for (const NodeId operand : node.operands) {
    node.loops |= graph.nodes[operand].loops;
    node.readsOutput |= graph.nodes[operand].readsOutput;
  }
  graph.nodes.push_back(std::move(node));
  return graph.nodes.size() - 1;
}

NodeId GraphBuilder::call(Kernel kernel, Lane lane, ArrayRef<NodeId> operands,
                          const Parameters& parameters) {
  return add({.lane = lane,
              .operands = SmallVector<NodeId, 3>(operands),
              .kernels = {kernel},
              .parameters = parameters});
}

NodeId GraphBuilder::arithmetic(ScalarOp op, Arithmetic kernels, Lane lane,
                                ArrayRef<NodeId> operands) {
  return add(
      {.lane = lane, .operands = SmallVector<NodeId, 3>(operands), .kernels = kernels, .op = op});
}

NodeId GraphBuilder::bits(uint64_t value, Lane lane) {
  return add({.kind = Node::Kind::Constant, .lane = lane, .immediate = value});
}

std::optional<uint64_t> GraphBuilder::constantOf(const Value& value) const {
  const Node& node = graph.nodes[value.node];
  return node.kind == Node::Kind::Constant ? std::optional(node.immediate) : std::nullopt;
}

NodeId GraphBuilder::in(Lane lane, const Value& value) {
  const Lane from = graph.nodes[value.node].lane;
  return from == lane ? value.node : call(resizeKernel(from, lane), lane, {value.node});
}

Value GraphBuilder::apply(const Application& application) {
  if (application.op == ScalarOp::Select) return select(application);
  const Value& first = application.operands.front();
  if (application.op == ScalarOp::Bitcast) return {first.node, application.type, first.bound};
  const bool hasFloat = application.type.isFloat() || first.type.isFloat();
  const std::optional<Value> native =
      (hasFloat ? lowerFloatOp : lowerIntegerOp)(*this, application);
  return native ? *native : interpret(application);
}

Value GraphBuilder::select(const Application& application) {
  const Value& a = application.operands[1];
  const Value& b = application.operands[2];
  const uint64_t bound = std::max(a.bound, b.bound);
  const Lane lane = laneFor(bound);
  const NodeId condition = in(Lane::Narrow, application.operands[0]);
  return {call(selectKernel(lane), lane, {condition, in(lane, a), in(lane, b)}), a.type, bound};
}

Value GraphBuilder::interpret(const Application& application) {
  Parameters parameters{
      .numbers = {application.predicate}, .op = application.op, .resultType = application.type};
  SmallVector<NodeId, 3> operands;
  for (const Value& operand : application.operands) {
    parameters.operandTypes[operands.size()] = operand.type;
    operands.push_back(in(Lane::Wide, operand));
  }
  const NodeId node = call(interpretKernel(), Lane::Wide, operands, parameters);
  if (canTrap(application.op)) graph.traps.push_back(node);
  return Value::any(node, application.type);
}

}  // namespace oplens::exec::fast
