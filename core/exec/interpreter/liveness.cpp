#include "core/exec/interpreter/liveness.h"

#include <algorithm>

#include <llvm/ADT/SmallPtrSet.h>

namespace oplens::exec {
namespace {

using ir::OpKind;

/// Whether it runs at most one of its regions, once.
bool runsOnce(const ir::Op& op) {
  return op.kind == OpKind::ScfIf || op.kind == OpKind::ScfIndexSwitch ||
         op.kind == OpKind::ScfExecuteRegion || op.kind == OpKind::AffineIf ||
         op.kind == OpKind::MemRefAllocaScope;
}

}  // namespace

Liveness::Liveness(const ir::Op& root) {
  for (const ir::Value& result : root.results) slotCount_ = std::max(slotCount_, result.slot + 1);
  addRegions(root);
}

ArrayRef<uint32_t> Liveness::deadAfter(const ir::Op& op) const {
  const auto found = deaths_.find(&op);
  return found == deaths_.end() ? ArrayRef<uint32_t>() : found->second;
}

void Liveness::addRegions(const ir::Op& op) {
  for (const ir::Use& use : op.operands) {
    if (use.value != nullptr) slotCount_ = std::max(slotCount_, use.value->slot + 1);
  }
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) {
      if (block->ops.empty()) continue;
      for (const ir::Successor& successor : block->ops.back()->successors) {
        predecessors_[successor.block].push_back(block);
      }
    }
    for (const ir::Block* block : region.blocks) {
      for (const ir::Value& argument : block->arguments) addValue(argument, *block);
      for (const ir::Op* inner : block->ops) {
        for (const ir::Value& result : inner->results) addValue(result, *block);
        addRegions(*inner);
      }
    }
  }
}

void Liveness::addValue(const ir::Value& value, const ir::Block& home) {
  slotCount_ = std::max(slotCount_, value.slot + 1);
  // The shared outputs of a `forall` stay in their slots from one turn to the next.
  const bool isShared =
      value.definingOp == nullptr && home.parent->parent->kind == OpKind::ScfForall;
  if (!value.type.isShaped() || isShared) return;
  if (value.firstUse == nullptr && value.definingOp != nullptr) {
    deaths_[value.definingOp].push_back(value.slot);
  }

  UsersByBlock users;
  for (const ir::Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
    for (const ir::Op* op = use->user; op != nullptr; op = op->parentOp()) {
      Users& inBlock = users[op->parent];
      if (inBlock.last == nullptr || inBlock.last->range.begin < op->range.begin) inBlock = {op};
      if (inBlock.last == op) ++inBlock.usesInLast;
      if (inBlock.last == use->user) inBlock.directUse = use;
      if (op->parent->parent == home.parent) break;
    }
  }

  SmallVector<const ir::Block*, 4> usingBlocks;
  for (const auto& entry : users) {
    if (entry.first->parent == home.parent) usingBlocks.push_back(entry.first);
  }
  llvm::SmallPtrSet<const ir::Block*, 4> liveAtEnd;
  for (SmallVector<const ir::Block*, 4> pending = usingBlocks; !pending.empty();) {
    const ir::Block* block = pending.pop_back_val();
    if (block == &home) continue;
    for (const ir::Block* predecessor : predecessors_[block]) {
      if (liveAtEnd.insert(predecessor).second) pending.push_back(predecessor);
    }
  }
  for (const ir::Block* block : usingBlocks) {
    if (!liveAtEnd.contains(block)) markDeath(value, users, *block);
  }
}

void Liveness::markDeath(const ir::Value& value, const UsersByBlock& users,
                         const ir::Block& block) {
  const Users inBlock = users.lookup(&block);
  if (inBlock.last == nullptr) return;
  deaths_[inBlock.last].push_back(value.slot);
  if (inBlock.directUse != nullptr) {
    if (inBlock.usesInLast == 1) lastUses_.insert(inBlock.directUse);
  } else if (runsOnce(*inBlock.last)) {
    for (const ir::Region& region : inBlock.last->regions) {
      if (region.blocks.size() == 1) markDeath(value, users, *region.blocks.front());
    }
  }
}

}  // namespace oplens::exec
