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

bool isDefinedWithin(const ir::Value& value, const ir::Op& op) {
  const ir::Op* holder =
      value.definingOp != nullptr ? value.definingOp : value.ownerBlock->parent->parent;
  while (holder != nullptr && holder != &op) holder = holder->parentOp();
  return holder != nullptr;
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

OuterUses usesFromOutside(const ir::Op& op) {
  OuterUses uses;
  const auto isNew = [&](const ir::Use& use) {
    const auto isSame = [&](const ir::Use* known) { return known->value == use.value; };
    return use.value != nullptr && llvm::none_of(uses.inputs, isSame);
  };
  for (const ir::Use& use : op.operands) {
    if (isNew(use)) uses.inputs.push_back(&use);
  }
  const auto addOuterOperands = [&](const ir::Op& inner) {
    for (const ir::Use& use : inner.operands) {
      if (!isNew(use) || isDefinedWithin(*use.value, op)) continue;
      const ir::Op* definer = use.value->definingOp;
      if (definer != nullptr && definer->kind == ir::OpKind::Constant) {
        uses.constants.insert(definer);
      } else {
        uses.inputs.push_back(&use);
      }
    }
  };
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) ir::walk(*block, addOuterOperands);
  }
  return uses;
}

std::vector<Parameter> parametersOfOp(const ir::Op& op, const ir::Structured& model,
                                      ArrayRef<const ir::Use*> inputs) {
  const auto completed =
      op::completeArguments(*model.definition, model.arguments, op::FreeSizes::MakeUp);
  // Sizes that all differ would not suit a value that is several of the operands.
  SettledShapes settled;
  const auto isOperand = [&](const ir::Use* use) { return use->user == &op; };
  if (llvm::count_if(inputs, isOperand) < std::ssize(op.operands)) settleShapes(op, model, settled);

  std::vector<Parameter> parameters;
  for (const ir::Use* use : inputs) {
    Parameter& parameter = parameters.emplace_back(parameterOf(*use->value, typeOf(*use)));
    if (!isOperand(use)) continue;
    const size_t position = use - op.operands.data();
    parameter.isOutput = position >= model.definition->inputCount();
    if (settled.contains(use->value)) {
      parameter.madeUpShape = settled[use->value];
    } else if (completed && parameter.type.isRanked()) {
      parameter.madeUpShape = completed->operands[position].shape;
    }
  }
  return parameters;
}

}  // namespace oplens::exec
