#include "core/exec/registers/activation.h"

#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec::registers {

Activation::Activation(Frame& frame, Value* slots, Program& program)
    : frame(frame),
      context(frame.context()),
      races(frame.machine().races),
      origins(program.origins),
      program_(program),
      slots_(slots),
      baseDepth_(frame.machine().depth),
      registers_(program.initial) {}

const CompiledRegion* Activation::enter(const ir::Region& region) {
  const auto found = program_.regions.find(&region);
  if (isInterpreting_ || found == program_.regions.end()) return nullptr;
  if (region.parent == &frame.root()) {
    for (const ir::Value* import : program_.imports) reload(*import);
  }
  return found->second.get();
}

bool Activation::run(const ir::Region& region, Values& values) {
  const CompiledRegion* compiled = enter(region);
  if (compiled == nullptr) return false;
  context.tick();
  for (const auto [argument, value] : llvm::zip(region.blocks.front()->arguments, values)) {
    const Scalar* scalar = std::get_if<Scalar>(&value);
    if (scalar != nullptr && scalar->type == argument.type.scalar() && isInRegister(argument)) {
      registers_[argument.slot] = origins.toRegister(*scalar);
    } else {
      frame.set(argument, std::move(value));
      reload(argument);
    }
  }
  values.clear();
  if (const ir::Op* terminator = runBlocks(*compiled).terminator) {
    for (const ir::Use& use : terminator->operands) spill(*use.value);
    frame.leave(*terminator, values);
  }
  return true;
}

const CompiledBlock& Activation::runBlocks(const CompiledRegion& region) {
  Register* r = registers_.data();
  for (const CompiledBlock* block = &region.blocks.front();;) {
    block->code.run(r, this);
    if (block->edges.empty()) return *block;
    size_t chosen = 0;
    if (const ir::Op* branch = block->branch) {
      const ir::Value& flag = *branch->operands.front().value;
      if (branch->kind == ir::OpKind::CfCondBr && r[flag.slot].undefined == 0) {
        chosen = r[flag.slot].bits != 0 ? 0 : 1;
      } else {
        spill(flag);
        chosen = &frame.chooseSuccessor(*branch) - branch->successors.begin();
      }
    }
    context.tick();
    block->edges[chosen].moves.run(r, this);
    block = block->edges[chosen].target;
  }
}

std::optional<PointCode> Activation::pointCodeOf(const ir::Op& op, const LoopNest& nest) {
  const ir::Region& region = op.regions.front();
  const CompiledRegion* compiled = enter(region);
  if (compiled == nullptr || compiled->blocks.size() != 1) return std::nullopt;
  const CompiledBlock& block = compiled->blocks.front();
  const auto holds = [](const ir::Value& value, const View& view) {
    return isInRegister(value) && value.type.scalar() == view.element;
  };
  PointCode code{.registers = registers_.data(), .origins = &origins};
  for (const auto [argument, view] : llvm::zip(region.blocks.front()->arguments, nest.operands)) {
    if (!holds(argument, view)) return std::nullopt;
    code.arguments.push_back(argument.firstUse ? std::optional(argument.slot) : std::nullopt);
  }
  if (block.terminator == nullptr || block.terminator->operands.size() != nest.outputs().size()) {
    return std::nullopt;
  }
  for (const auto [use, view] : llvm::zip(block.terminator->operands, nest.outputs())) {
    if (!holds(*use.value, view)) return std::nullopt;
    code.yields.push_back(use.value->slot);
  }
  code.body = [this, &op, &block, operands = nest.operands](ArrayRef<int64_t> point) {
    const llvm::SaveAndRestore current(frame.point, point);
    block.code.run(registers_.data(), this);
    for (size_t operand = 0; operand < operands.size(); ++operand) {
      if (operands[operand].buffer->life.freedAt) frame.readable(op.operands[operand]);
    }
  };
  return code;
}

View& Activation::freshTensor(uint32_t position, ScalarType element, ArrayRef<int64_t> shape,
                              Range where) {
  View* old = viewAt(position);
  if (old != nullptr && old->ownsBuffer() && !old->buffer->life.histories &&
      ArrayRef(old->shape) == shape) {
    old->buffer->setOrigin(0, old->buffer->size(), {});
    return *old;
  }
  if (old != nullptr) old->buffer.reset();
  return slots_[position].emplace<View>(context.allocate(element, shape, where));
}

bool Activation::claimTensor(const ir::Use& use, bool isLastUse, uint32_t position) {
  View& source = *viewAt(use.value->slot);
  if (!isLastUse || !source.ownsBuffer()) {
    freshTensor(position, source.element, source.shape, use.user->nameRange).copyFrom(source);
    return false;
  }
  View* old = viewAt(position);
  if (old != nullptr && old->shape == source.shape && old->element == source.element) {
    // The two slots trade buffers, so that both find one in the next iteration.
    std::swap(old->buffer, source.buffer);
  } else {
    slots_[position] = source;
    source.buffer.reset();
  }
  return true;
}

void Activation::handle(const ir::Op& op) {
  for (const ir::Use& use : op.operands) {
    if (use.value != nullptr) spill(*use.value);
  }
  frame.execute(op);
  for (const ir::Value& result : op.results) reload(result);
}

void Activation::handle(const ir::Op& op, ArrayRef<const ir::Value*> captures, unsigned depth) {
  const llvm::SaveAndRestore nesting(frame.machine().depth, baseDepth_ + depth);
  for (const ir::Value* capture : captures) spill(*capture);
  handle(op);
}

void Activation::interpret(const ir::Op& op, unsigned depth) {
  const llvm::SaveAndRestore interpreting(isInterpreting_, true);
  handle(op, capturesOf(op), depth);
}

void Activation::spill(const ir::Value& value) {
  if (isInRegister(value)) {
    slots_[value.slot] = origins.toScalar(registers_[value.slot], value.type.scalar());
  } else if (const Lanes* lanes = program_.lanesOf(value)) {
    const Range where = value.definingOp != nullptr ? value.definingOp->nameRange : value.nameRange;
    const View& view = freshTensor(value.slot, lanes->element, shapeOf(context, value.type), where);
    lanes->write(registers_.data(), view, origins);
  }
}

void Activation::reload(const ir::Value& value) {
  if (const Lanes* lanes = program_.lanesOf(value)) {
    if (const View* view = liveViewAt(value.slot)) lanes->read(registers_.data(), *view, origins);
    return;
  }
  const Scalar* scalar = std::get_if<Scalar>(&slots_[value.slot]);
  if (scalar != nullptr && isInRegister(value))
    registers_[value.slot] = origins.toRegister(*scalar);
}

}  // namespace oplens::exec::registers
