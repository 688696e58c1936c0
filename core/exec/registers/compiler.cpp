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

/// A dead tensor of up to this size stays in its slot, for its op to fill again.
constexpr size_t kKeptTensorBytes = 16 << 10;

/// Past this, further vectors of a function stay in their slots.
constexpr size_t kMaxVectorBytes = 32 << 20;

/// The vector that an insertion at a fixed place may overwrite, since nothing else uses it. Doing
/// that again in the next iteration does no harm, as the same lanes are overwritten.
const ir::Value* overwrittenBy(const ir::Op* op) {
  if (op == nullptr || op->operands.size() != 2 ||
      (op->kind != OpKind::VectorInsert && op->kind != OpKind::VectorInsertStridedSlice)) {
    return nullptr;
  }
  const ir::Value* old = op->operands.back().value;
  return old->firstUse->nextUse == nullptr && old->definingOp != nullptr ? old : nullptr;
}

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

TypedRegister Compiler::registerOf(const ir::Value& value) const {
  if (!isInRegister(value)) throw NotCompilable();
  return {value.slot, value.type.scalar()};
}

RegisterId Compiler::indexIn(const ir::Use& use) const {
  if (!use.value->type.isIndex()) throw NotCompilable();
  return use.value->slot;
}

RegisterId Compiler::temporary(size_t count) {
  const RegisterId first = program.initial.size();
  program.initial.resize(first + count);
  program.info.resize(first + count, {.level = static_cast<uint16_t>(open_.size() - 1)});
  return first;
}

RegisterId Compiler::constant(int64_t index) {
  const RegisterId id = temporary();
  program.initial[id].bits = static_cast<uint64_t>(index);
  program.info[id] = {.isConstant = true};
  return id;
}

SmallVector<RegisterId, 4> Compiler::mixedList(ArrayRef<int64_t> statics,
                                               ArrayRef<ir::Use> operands) {
  if (llvm::count(statics, kDynamic) != std::ssize(operands)) throw NotCompilable();
  SmallVector<RegisterId, 4> ids;
  const ir::Use* next = operands.begin();
  for (const int64_t value : statics) {
    ids.push_back(value == kDynamic ? indexIn(*next++) : constant(value));
  }
  return ids;
}

Lanes Compiler::lanesOf(const ir::Value& value) const {
  const Lanes* lanes = program.lanesOf(value);
  return lanes != nullptr ? *lanes : Lanes::ofNumber(registerOf(value));
}

Lanes Compiler::temporaryLanes(ScalarType element, size_t count) {
  const size_t laneBytes = Lanes::laneBytesOf(element);
  const size_t dataBytes = llvm::alignTo(count, Lanes::kPadding) * laneBytes;
  // A kernel that starts at any lane may read as far as the padding goes.
  const size_t bytes = dataBytes + std::max(count * sizeof(OriginId), Lanes::kPadding * laneBytes);
  program.vectorBytes += bytes;
  if (program.vectorBytes > 2 * kMaxVectorBytes) {
    program.vectorBytes -= bytes;
    throw NotCompilable();
  }
  const RegisterId header = temporary(1 + llvm::divideCeil(bytes, sizeof(Register)));
  const uint32_t data = (header + 1) * sizeof(Register);
  return {header,
          data,
          static_cast<uint32_t>(data + dataBytes),
          static_cast<uint32_t>(count),
          static_cast<uint32_t>(laneBytes),
          element};
}

Indices Compiler::shapeOf(const ir::Value& value) const {
  return exec::shapeOf(machine.context, value.type);
}

void Compiler::placeVector(const ir::Value& value) {
  const ScalarType element = value.type.element().scalar();
  const int64_t count = elementCount(shapeOf(value)).value_or(0);
  if (program.lanesOf(value) != nullptr || !fitsRegister(element) || count <= 0 ||
      count > Lanes::kMaxCount || program.vectorBytes > kMaxVectorBytes) {
    return;
  }
  const ir::Value* old = overwrittenBy(value.definingOp);
  const bool shares = old != nullptr && old->type == value.type && program.lanesOf(*old) != nullptr;
  Lanes lanes = shares ? *program.lanesOf(*old) : temporaryLanes(element, count);
  lanes.header = value.slot;
  program.vectors.push_back(lanes);
  program.info[value.slot].lanes = program.vectors.size();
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

void Compiler::emitMoves(ArrayRef<ir::Use> sources, ArrayRef<ir::Value> targets,
                         ArrayRef<uint32_t> dead) {
  if (sources.size() != targets.size()) throw NotCompilable();
  SmallVector<Move, 4> moves;
  for (const auto [use, target] : llvm::zip(sources, targets)) {
    if (target.type.isVector()) placeVector(target);
    moves.push_back({use.value, &target, liveness.isLast(use)});
  }
  emitMoves(moves, dead);
}

void Compiler::emitMoves(ArrayRef<ir::Value> sources, ArrayRef<ir::Value> targets) {
  if (sources.size() != targets.size()) throw NotCompilable();
  SmallVector<Move, 4> moves;
  for (const auto [source, target] : llvm::zip(sources, targets)) {
    moves.push_back({&source, &target, true});
  }
  emitMoves(moves, {});
}

void Compiler::emitMoves(ArrayRef<Move> moves, ArrayRef<uint32_t> dead) {
  llvm::SmallDenseSet<uint32_t, 8> busy(dead.begin(), dead.end());
  for (const Move& move : moves) busy.insert(move.source->slot);
  SmallVector<std::pair<Move, uint32_t>, 4> delayed;
  SmallVector<std::pair<Lanes, Lanes>, 0> delayedLanes;
  SmallVector<uint32_t, 4> stillDead(dead);
  for (const Move& move : moves) {
    if (!move.target->type || move.source->type != move.target->type) throw NotCompilable();
    if (move.isLastUse) llvm::erase(stillDead, move.source->slot);
    const Lanes* lanes = program.lanesOf(*move.source);
    if ((lanes == nullptr) != (program.lanesOf(*move.target) == nullptr)) throw NotCompilable();
    if (lanes != nullptr) {
      const Lanes target = lanesOf(*move.target);
      const bool waits = busy.contains(move.target->slot);
      const Lanes next = waits ? temporaryLanes(target.element, target.count) : target;
      emitLambda([from = lanesOf(*move.source), next](Register* r) { copyLanes(r, from, next); });
      if (waits) delayedLanes.emplace_back(next, target);
      continue;
    }
    if (!busy.contains(move.target->slot)) {
      emitMove(move, move.source->slot, move.target->slot);
      continue;
    }
    const uint32_t parked = isInRegister(*move.source) ? temporary() : program.slotCount++;
    emitMove(move, move.source->slot, parked);
    delayed.emplace_back(Move{move.source, move.target, true}, parked);
  }
  emitRelease(stillDead);
  for (const std::pair<Lanes, Lanes>& pair : delayedLanes) {
    emitLambda([pair](Register* r) { copyLanes(r, pair.first, pair.second); });
  }
  for (const auto& [move, parked] : delayed) emitMove(move, parked, move.target->slot);
}

void Compiler::emitMove(const Move& move, uint32_t from, uint32_t to) {
  if (isInRegister(*move.source)) return emitLambda([=](Register* r) { r[to] = r[from]; });
  if (!move.isLastUse) {
    return emitLambda([=](Register*, Activation& a) { a.slot(to) = a.slot(from); });
  }
  emitLambda([=](Register*, Activation& a) {
    View* view = a.viewAt(from);
    std::shared_ptr<Buffer> buffer = view != nullptr ? std::move(view->buffer) : nullptr;
    a.slot(to) = a.slot(from);
    if (view != nullptr) a.viewAt(to)->buffer = std::move(buffer);
  });
}

void Compiler::emitRelease(ArrayRef<uint32_t> dead) {
  for (const uint32_t slot : dead) {
    if (program.info[slot].lanes != 0) continue;
    const size_t kept = isTensor_[slot] && open_.size() > 1 ? kKeptTensorBytes : 0;
    emitLambda([=](Register*, Activation& a) {
      View* view = a.viewAt(slot);
      if (view == nullptr || !view->buffer) return;
      if (view->buffer->size() >= kept || view->buffer.use_count() != 1) view->buffer.reset();
    });
  }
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

void Compiler::placeValuesOf(const ir::Block& block) {
  const auto place = [&](ArrayRef<ir::Value> values) {
    for (const ir::Value& value : values) {
      program.info[value.slot].level = open_.size() - 1;
      isTensor_[value.slot] = value.definingOp != nullptr && value.type.isTensor();
      if (value.type.isVector()) placeVector(value);
    }
  };
  place(block.arguments);
  for (const ir::Op* op : block.ops) place(op->results);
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
  // The values under these are numbered afresh, and an unknown op cannot run.
  const bool runsRegions =
      op.kind != OpKind::None && op.kind != OpKind::Func && op.kind != OpKind::Module;
  if (!runsRegions && !op.regions.empty()) throw NotCompilable();
  for (const ir::Region& region : op.regions) addRegion(region);
  return instruction([&op, captures = capturesOf(op), depth = depth_](Register*, Activation& a) {
    a.handle(op, captures, depth);
  });
}

}  // namespace oplens::exec::registers
