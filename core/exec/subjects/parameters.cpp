#include "core/exec/subjects/parameters.h"

#include <algorithm>

#include "core/op/complete.h"

namespace oplens::exec {
namespace {

/// The same for every `?`, which makes most functions' shapes agree.
constexpr int64_t kMadeUpSize = 4;

Parameter parameterOf(const ir::Value& value, Type type) {
  Indices shape(type.shape());
  if (type.isShaped() && !type.isRanked()) shape = {kMadeUpSize};
  std::ranges::replace(shape, kDynamic, kMadeUpSize);
  return {&value, type, shape};
}

using SettledShapes = llvm::DenseMap<const ir::Value*, Indices>;

/// Where the usual size does not suit an op, as in a convolution, lets the op choose its operands'.
void settleShapes(const ir::Op& op, const ir::Structured& model, SettledShapes& settled) {
  op::Arguments open = model.arguments;
  for (const auto [use, operand] : llvm::zip(op.operands, open.operands)) {
    const auto known = settled.find(use.value);
    if (known != settled.end() && compatibleShapes(known->second, operand.shape)) {
      operand.shape = known->second;
    }
  }
  op::Arguments chosen = open;
  for (op::OperandType& operand : chosen.operands) {
    std::ranges::replace(operand.shape, kDynamic, kMadeUpSize);
  }
  if (!op::instantiate(*model.definition, chosen)) {
    const auto completed = op::completeArguments(*model.definition, open, op::FreeSizes::MakeUp);
    if (!completed) return;
    chosen = *completed;
  }
  for (const auto [use, operand] : llvm::zip(op.operands, chosen.operands)) {
    settled.try_emplace(use.value, operand.shape);
  }
}

}  // namespace

std::vector<Parameter> parametersOfFunction(Machine& machine, const ir::Op& function,
                                            ArrayRef<GivenValue> inputs) {
  const ArrayRef<ir::Block*> blocks = function.regions.front().blocks;
  const ArrayRef<ir::Value> arguments = blocks.front()->arguments;
  SettledShapes settled;
  for (const auto [argument, input] : llvm::zip(arguments, inputs)) {
    if (input.shape()) settled[&argument] = *input.shape();
  }
  const auto isOpen = [](const ir::Value& value) {
    return value.type.isRanked() && !value.type.hasStaticShape();
  };
  if (llvm::any_of(arguments, isOpen)) {
    ir::walk(*blocks.front(), [&](const ir::Op& op) {
      if (ir::isStructured(op) && ir::canLower(op)) settleShapes(op, machine.modelOf(op), settled);
    });
  }
  std::vector<Parameter> parameters;
  for (const ir::Value& argument : arguments) {
    Parameter& parameter = parameters.emplace_back(parameterOf(argument, argument.type));
    if (settled.contains(&argument)) parameter.madeUpShape = settled[&argument];
  }
  return parameters;
}

std::vector<Parameter> parametersOfOp(const ir::Op& op, const ir::Structured& model,
                                      llvm::SetVector<const ir::Op*>& constants) {
  const auto completed =
      op::completeArguments(*model.definition, model.arguments, op::FreeSizes::MakeUp);
  std::vector<Parameter> parameters;
  const auto isNew = [&](const ir::Value* value) {
    return llvm::none_of(parameters, [&](const Parameter& known) { return known.value == value; });
  };
  for (const auto [position, use] : llvm::enumerate(op.operands)) {
    if (!isNew(use.value)) continue;
    Parameter& parameter = parameters.emplace_back(parameterOf(*use.value, typeOf(use)));
    if (completed && parameter.type.isRanked())
      parameter.madeUpShape = completed->operands[position].shape;
    parameter.isOutput = position >= model.definition->inputCount();
  }
  if (parameters.size() < op.operands.size()) {
    // Sizes that all differ would not suit a value that is several of the operands.
    SettledShapes settled;
    settleShapes(op, model, settled);
    for (Parameter& parameter : parameters) {
      if (settled.contains(parameter.value)) parameter.madeUpShape = settled[parameter.value];
    }
  }
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) {
      ir::walk(*block, [&](const ir::Op& inner) {
        for (const ir::Use& use : inner.operands) {
          const ir::Op* definer = use.value->definingOp;
          const ir::Op* holder =
              definer != nullptr ? definer : use.value->ownerBlock->parent->parent;
          while (holder != nullptr && holder != &op) holder = holder->parentOp();
          if (holder != nullptr || !isNew(use.value)) continue;
          if (definer != nullptr && definer->kind == ir::OpKind::Constant) {
            constants.insert(definer);
          } else {
            parameters.push_back(parameterOf(*use.value, typeOf(use)));
          }
        }
      });
    }
  }
  return parameters;
}

}  // namespace oplens::exec
