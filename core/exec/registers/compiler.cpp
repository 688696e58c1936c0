#include "core/exec/registers/compiler.h"

#include <algorithm>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/fusion.h"
#include "core/exec/registers/scalar/arithmetic.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

bool isInside(const ir::Value& value, const ir::Op& op) {
  const ir::Op* owner =
      value.definingOp != nullptr ? value.definingOp->parentOp() : value.ownerBlock->parent->parent;
  while (owner != nullptr && owner != &op) owner = owner->parentOp();
  return owner != nullptr;
}

}  // namespace

SmallVector<const ir::Value*, 0> capturesOf(const ir::Op& op) {
  llvm::SmallSetVector<const ir::Value*, 8> captures;
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) {
      ir::walk(*block, [&](const ir::Op& inner) {
        for (const ir::Use& use : inner.operands) {
          // A skimmed op may mention names that are no values.
          if (use.value == nullptr) continue;
          if ((isInRegister(*use.value) || use.value->type.isVector()) && !isInside(*use.value, op))
            captures.insert(use.value);
        }
      });
    }
  }
  return {captures.begin(), captures.end()};
}

std::unique_ptr<Program> compile(Machine& machine, const ir::Op& root) {
  auto program = std::make_unique<Program>();
  try {
    Compiler compiler(machine, root, *program);
    for (const ir::Region& region : root.regions) compiler.addRegion(region);
  } catch (const NotCompilable&) {
    return nullptr;
  } catch (const Stop&) {
    return nullptr;  // The interpreter stops only if it comes to the op.
  }
  program->imports = capturesOf(root);
  return program;
}

Compiler::Compiler(Machine& machine, const ir::Op& root, Program& program)
    : machine(machine), program(program), liveness(machine.livenessOf(root)) {
  program.slotCount = liveness.slotCount();
  program.initial.resize(program.slotCount);
  program.info.resize(program.slotCount);
  isTensor_.resize(program.slotCount);
}

void Compiler::hoist(std::unique_ptr<Instruction> next, RegisterId result,
                     ArrayRef<RegisterId> operands) {
  uint16_t level = 0;
  for (const RegisterId operand : operands) level = std::max(level, program.info[operand].level);
  // What the header of a finished loop defined is still in use, further out.
  level = std::min<size_t>(level, open_.size() - 1);
  program.info[result].level = level;
  open_[level]->instructions.push_back(std::move(next));
}

void Compiler::emitScalar(const Operation& operation, RegisterId result,
                          ArrayRef<TypedRegister> operands) {
  std::unique_ptr<Instruction> next =
      scalarInstruction(operation, result, operands, program.origins);
  const auto [divisor, type] = operands.back();
  const bool isSafeDivisor = program.info[divisor].isConstant &&
                             llvm::SignExtend64(program.initial[divisor].bits, type.width()) > 0;
  if (canTrap(operation.op) && !isSafeDivisor) return emit(std::move(next));
  SmallVector<RegisterId, 3> ids;
  for (const TypedRegister& operand : operands) ids.push_back(operand.id);
  hoist(std::move(next), result, ids);
}

Code Compiler::aside(function_ref<void()> fill) {
  Code code;
  Code* const outer = std::exchange(open_.back(), &code);
  const auto close = llvm::make_scope_exit([&] { open_.back() = outer; });
  fill();
  return code;
}

Code Compiler::nested(function_ref<void()> fill) {
  Code code;
  open_.push_back(&code);
  const auto close = llvm::make_scope_exit([&] { open_.pop_back(); });
  fill();
  return code;
}

Code Compiler::inlined(const ir::Region& region,
                       function_ref<void(const ir::Op* terminator)> finish) {
  if (region.blocks.size() != 1) throw NotCompilable();
  const llvm::SaveAndRestore nesting(depth_, depth_ + 1);
  program.depth = std::max(program.depth, depth_);
  return nested([&] {
    const ir::Op* terminator = emitOps(*region.blocks.front());
    if (terminator != nullptr && !leavesRegion(*terminator)) throw NotCompilable();
    finish(terminator);
  });
}

Code Compiler::inlined(const ir::Region& region, ArrayRef<ir::Value> targets) {
  if (region.blocks.empty() && targets.empty()) return {};
  return inlined(region, [&](const ir::Op* yield) {
    if (yield != nullptr) return emitMoves(yield->operands, targets, liveness.deadAfter(*yield));
    if (!targets.empty()) throw NotCompilable();
  });
}

void Compiler::addRegion(const ir::Region& region) {
  if (region.blocks.empty()) return;
  const llvm::SaveAndRestore nesting(depth_, depth_ + 1);
  program.depth = std::max(program.depth, depth_);
  program.branchLoops.findIn(region);
  llvm::SmallDenseMap<const ir::Block*, size_t> positions;
  // The text may use a value above the block that defines it.
  nested([&] {
    for (const ir::Block* block : region.blocks) {
      placeValuesOf(*block);
      if (!program.branchLoops.isInBody(*block)) positions.try_emplace(block, positions.size());
    }
  });
  auto compiled = std::make_unique<CompiledRegion>();
  compiled->blocks.resize(positions.size());
  const auto find = [&](const ir::Block* block) -> CompiledBlock* {
    const auto found = positions.find(block);
    return found != positions.end() ? &compiled->blocks[found->second] : nullptr;
  };
  for (const ir::Block* block : region.blocks) {
    CompiledBlock* target = find(block);
    if (target != nullptr) target->code = nested([&] { fillBlock(*block, *target, find); });
  }
  program.regions[&region] = std::move(compiled);
}

void Compiler::fillBlock(const ir::Block& block, CompiledBlock& compiled,
                         function_ref<const CompiledBlock*(const ir::Block*)> find) {
  const bool isLoop = program.branchLoops.bodyOf(block) != nullptr;
  if (isLoop) compileBranchLoop(*this, block);
  const ir::Op* last = isLoop ? block.ops.back() : emitOps(block);
  if (last == nullptr || leavesRegion(*last)) {
    compiled.terminator = last;
    return;
  }
  const ArrayRef<ir::Successor> successors = last->successors.drop_front(isLoop ? 1 : 0);
  if (!isLoop && last->kind != OpKind::CfBr) compiled.branch = last;
  if (last->kind == OpKind::CfCondBr) registerOf(last->operands.front());
  for (const ir::Successor& successor : successors) {
    if (find(successor.block) == nullptr) throw NotCompilable();
    Code moves = aside([&] {
      emitMoves(successor.operands, successor.block->arguments, liveness.deadAfter(*last));
    });
    compiled.edges.push_back({std::move(moves), find(successor.block)});
  }
}

const ir::Op* Compiler::emitOps(const ir::Block& block) {
  placeValuesOf(block);
  findFusions(machine, block, program.fusions);
  // The slots that die in ops that are postponed, by the op that they wait for.
  llvm::DenseMap<const ir::Op*, SmallVector<uint32_t, 4>> deadLater;
  emitRelease(liveness.deadOnEntry(block));
  for (const ir::Op* op : block.ops) {
    if (leavesRegion(*op) || isBranch(*op)) {
      if (op != block.ops.back()) throw NotCompilable();
      return op;
    }
    const bool isSkipped = machine.skipped.contains(op);
    if (const ir::Op* last = program.fusions.lookup(op); last != nullptr && !isSkipped) {
      postpone(*op, *last);
      llvm::append_range(deadLater[last], liveness.deadAfter(*op));
      continue;
    }
    if (!isSkipped) emitOp(*op);
    emitRelease(liveness.deadAfter(*op));
    emitRelease(deadLater.lookup(op));
  }
  return nullptr;
}

void Compiler::postpone(const ir::Op& op, const ir::Op& last) {
  std::unique_ptr<Instruction> next = handled(op);
  Code code = aside([&] {
    emit(std::move(next));
    emitRelease(liveness.deadAfter(op));
  });
  llvm::move(code.instructions, std::back_inserter(postponed[&last].instructions));
}

void Compiler::emitOp(const ir::Op& op) {
  try {
    if (!emitOwnInstruction(op)) emit(handled(op));
    return;
  } catch (const NotCompilable&) {  // NOLINT(bugprone-empty-catch)
  } catch (const Stop&) {           // NOLINT(bugprone-empty-catch)
    // A malformed op stops the run only if it is reached.
  }
  llvm::move(std::exchange(postponed[&op], {}).instructions,
             std::back_inserter(open_.back()->instructions));
  emitLambda([&op, depth = depth_](Register*, Activation& a) { a.interpret(op, depth); });
}

bool Compiler::emitOwnInstruction(const ir::Op& op) {
  if (op.kind == OpKind::None) return false;
  return emitArithmetic(op) || compileMemory(*this, op) || compileControl(*this, op) ||
         compileAffine(*this, op) || compileStructured(*this, op) || compileVector(*this, op);
}

bool Compiler::emitArithmetic(const ir::Op& op) {
  if ((op.kind != OpKind::Scalar && op.kind != OpKind::Constant) ||
      !llvm::all_of(op.results, isInRegister)) {
    return false;
  }
  if (op.kind == OpKind::Constant) {
    const RegisterId id = op.results.front().slot;
    program.initial[id] = program.origins.toRegister(*scalarConstantOf(op));
    program.info[id] = {.isConstant = true};
    return true;
  }
  SmallVector<TypedRegister, 3> operands;
  for (const ir::Use& use : op.operands) {
    if (!isInRegister(*use.value)) return false;
    operands.push_back(registerOf(use));
  }
  for (const ir::Value& result : op.results) {
    emitScalar({op.scalarOp, result.type.scalar(), immediateOf(op, result.position), op.nameRange},
               result.slot, operands);
  }
  return true;
}

std::unique_ptr<Instruction> Compiler::handled(const ir::Op& op) {
  // The values under these are numbered afresh, and no learned op runs a region.
  const bool runsRegions =
      op.kind != OpKind::None && op.kind != OpKind::Func && op.kind != OpKind::Module;
  if (!runsRegions && !op.regions.empty()) throw NotCompilable();
  for (const ir::Region& region : op.regions) addRegion(region);
  return instruction([&op, captures = capturesOf(op), depth = depth_](Register*, Activation& a) {
    a.handle(op, captures, depth);
  });
}

}  // namespace oplens::exec::registers
