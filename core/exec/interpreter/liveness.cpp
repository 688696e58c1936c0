#include "core/exec/interpreter/liveness.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <llvm/ADT/SmallPtrSet.h>

namespace oplens::exec {
namespace {

using ir::OpKind;
using Receivers = SmallVector<const ir::Value*, 2>;

/// Whether it runs at most one of its regions, once.
bool runsOnce(const ir::Op& op) {
  return op.kind == OpKind::ScfIf || op.kind == OpKind::ScfIndexSwitch ||
         op.kind == OpKind::ScfExecuteRegion || op.kind == OpKind::AffineIf ||
         op.kind == OpKind::MemRefAllocaScope || op.kind == OpKind::VectorMask;
}

/// If the use reads no element, the values that it is passed on to, if any.
std::optional<Receivers> receiversOf(const ir::Use& use) {
  const ir::Op& user = *use.user;
  if (user.kind == OpKind::TensorDim || user.kind == OpKind::TensorRank) return Receivers();
  // All the lists below end together, whatever bounds and counters they start with.
  const auto counterparts = [&](ArrayRef<ir::Use> uses,
                                ArrayRef<ArrayRef<ir::Value>> lists) -> std::optional<Receivers> {
    const auto fromEnd = static_cast<size_t>(uses.end() - &use);
    Receivers receivers;
    for (const ArrayRef<ir::Value> values : lists) {
      if (fromEnd > values.size()) return std::nullopt;
      receivers.push_back(values.end() - fromEnd);
    }
    return receivers;
  };
  for (const ir::Successor& successor : user.successors) {
    if (successor.block != nullptr && successor.operands.begin() <= &use &&
        &use < successor.operands.end()) {
      return counterparts(successor.operands, {successor.block->arguments});
    }
  }
  const bool isYield = user.kind == OpKind::ScfYield || user.kind == OpKind::AffineYield;
  const ir::Op& owner = isYield ? *user.parentOp() : user;
  if (owner.kind == OpKind::TensorCast || (isYield && runsOnce(owner))) {
    return counterparts(user.operands, {owner.results});
  }
  if ((owner.kind == OpKind::ScfFor || owner.kind == OpKind::AffineFor) && !owner.isBroken &&
      !owner.regions.front().blocks.empty()) {
    return counterparts(user.operands,
                        {owner.results, owner.regions.front().blocks.front()->arguments});
  }
  return std::nullopt;
}

/// The uses that read elements, or pass them on to a value that has such a use or is observed.
llvm::DenseSet<const ir::Use*> findElementUses(ArrayRef<const ir::Value*> values,
                                               const llvm::DenseSet<const ir::Value*>& observed) {
  llvm::DenseMap<const ir::Value*, SmallVector<const ir::Use*, 2>> senders;
  std::vector<const ir::Use*> pending;
  for (const ir::Value* value : values) {
    for (const ir::Use* use = value->firstUse; use != nullptr; use = use->nextUse) {
      const std::optional<Receivers> receivers = receiversOf(*use);
      if (!receivers) pending.push_back(use);
      for (const ir::Value* receiver : receivers.value_or(Receivers())) {
        if (observed.contains(receiver)) pending.push_back(use);
        senders[receiver].push_back(use);
      }
    }
  }
  llvm::DenseSet<const ir::Use*> found;
  while (!pending.empty()) {
    const ir::Use* use = pending.back();
    pending.pop_back();
    found.insert(use);
    llvm::append_range(pending, std::exchange(senders[use->value], {}));
  }
  return found;
}

ArrayRef<ir::Successor> successorsOf(const ir::Block& block) {
  return block.ops.empty() ? ArrayRef<ir::Successor>() : block.ops.back()->successors;
}

}  // namespace

Liveness::Liveness(const ir::Op& root, const llvm::DenseSet<const ir::Value*>& observed) {
  for (const ir::Value& result : root.results) slotCount_ = std::max(slotCount_, result.slot + 1);
  std::vector<const ir::Value*> shaped;
  collect(root, shaped);
  const llvm::DenseSet<const ir::Use*> elementUses = findElementUses(shaped, observed);
  for (const ir::Value* value : shaped) addValue(*value, elementUses);
}

ArrayRef<uint32_t> Liveness::deadAfter(const ir::Op& op) const {
  const auto found = deadAfter_.find(&op);
  return found == deadAfter_.end() ? ArrayRef<uint32_t>() : found->second;
}

ArrayRef<uint32_t> Liveness::deadOnEntry(const ir::Block& block) const {
  const auto found = deadOnEntry_.find(&block);
  return found == deadOnEntry_.end() ? ArrayRef<uint32_t>() : found->second;
}

void Liveness::collect(const ir::Op& op, std::vector<const ir::Value*>& shaped) {
  const auto add = [&](ArrayRef<ir::Value> values, bool canDie) {
    for (const ir::Value& value : values) {
      slotCount_ = std::max(slotCount_, value.slot + 1);
      if (canDie && value.type.isShaped()) shaped.push_back(&value);
    }
  };
  for (const ir::Use& use : op.operands) {
    if (use.value != nullptr) slotCount_ = std::max(slotCount_, use.value->slot + 1);
  }
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) {
      for (const ir::Successor& successor : successorsOf(*block)) {
        predecessors_[successor.block].push_back(block);
      }
      // The shared outputs of a `forall` stay in their slots from one iteration to the next.
      add(block->arguments, op.kind != OpKind::ScfForall);
      for (const ir::Op* inner : block->ops) {
        add(inner->results, true);
        collect(*inner, shaped);
      }
    }
  }
}

void Liveness::addValue(const ir::Value& value, const llvm::DenseSet<const ir::Use*>& elementUses) {
  const ir::Block& home =
      value.definingOp != nullptr ? *value.definingOp->parent : *value.ownerBlock;
  UsersByBlock users;
  for (const ir::Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
    if (!elementUses.contains(use)) continue;
    for (const ir::Op* op = use->user; op != nullptr; op = op->parentOp()) {
      Users& inBlock = users[op->parent];
      if (inBlock.last == nullptr || inBlock.last->range.begin < op->range.begin) inBlock = {op};
      if (inBlock.last == op) ++inBlock.usesInLast;
      if (inBlock.last == use->user) inBlock.directUse = use;
      if (op->parent->parent == home.parent) break;
    }
  }
  if (!users.empty()) return markDeaths(value, users, *home.parent, &home);
  (value.definingOp != nullptr ? deadAfter_[value.definingOp] : deadOnEntry_[&home])
      .push_back(value.slot);
}

void Liveness::markDeaths(const ir::Value& value, const UsersByBlock& users,
                          const ir::Region& region, const ir::Block* home) {
  SmallVector<const ir::Block*, 4> usingBlocks;
  for (const auto& entry : users) {
    if (entry.first->parent == &region) usingBlocks.push_back(entry.first);
  }
  if (usingBlocks.empty() && !region.blocks.empty()) {
    deadOnEntry_[region.blocks.front()].push_back(value.slot);
  }
  llvm::SmallPtrSet<const ir::Block*, 4> liveAtEnd;
  for (SmallVector<const ir::Block*, 4> pending = usingBlocks; !pending.empty();) {
    const ir::Block* block = pending.pop_back_val();
    if (block == home) continue;
    for (const ir::Block* predecessor : predecessors_[block]) {
      if (liveAtEnd.insert(predecessor).second) pending.push_back(predecessor);
    }
  }
  for (const ir::Block* block : usingBlocks) {
    if (!liveAtEnd.contains(block)) markLastUse(value, users, *block);
  }
  // A value that only one way out of a block needs dies on the others.
  for (const ir::Block* block : liveAtEnd) {
    for (const ir::Successor& successor : successorsOf(*block)) {
      const ir::Block* next = successor.block;
      const bool isLive = next == home ? value.definingOp == nullptr
                                       : liveAtEnd.contains(next) || users.contains(next);
      if (!isLive) deadOnEntry_[next].push_back(value.slot);
    }
  }
}

void Liveness::markLastUse(const ir::Value& value, const UsersByBlock& users,
                           const ir::Block& block) {
  const Users inBlock = users.lookup(&block);
  deadAfter_[inBlock.last].push_back(value.slot);
  if (inBlock.directUse != nullptr) {
    if (inBlock.usesInLast == 1) lastUses_.insert(inBlock.directUse);
  } else if (runsOnce(*inBlock.last)) {
    for (const ir::Region& region : inBlock.last->regions)
      markDeaths(value, users, region, nullptr);
  }
}

}  // namespace oplens::exec
