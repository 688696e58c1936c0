// Where each tensor and memref is last used, so that its memory can be freed or reused there.
#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "core/ir/tree.h"

namespace oplens::exec {

class Liveness {
 public:
  /// Of the values that are defined inside the op.
  explicit Liveness(const ir::Op& root);

  /// Enough for every value that the op defines or uses.
  uint32_t slotCount() const { return slotCount_; }
  /// Whether the user may take the value for itself.
  bool isLast(const ir::Use& use) const { return lastUses_.contains(&use); }
  /// The slots that are dead once the op has run.
  ArrayRef<uint32_t> deadAfter(const ir::Op& op) const;

 private:
  /// The ops of one block that use a value, themselves or in their regions.
  struct Users {
    const ir::Op* last = nullptr;
    unsigned usesInLast = 0;
    const ir::Use* directUse = nullptr;  ///< By `last` itself.
  };
  using UsersByBlock = llvm::SmallDenseMap<const ir::Block*, Users, 4>;

  void addRegions(const ir::Op& op);
  void addValue(const ir::Value& value, const ir::Block& home);
  void markDeath(const ir::Value& value, const UsersByBlock& users, const ir::Block& block);

  uint32_t slotCount_ = 0;
  llvm::DenseMap<const ir::Block*, SmallVector<const ir::Block*, 2>> predecessors_;
  llvm::DenseSet<const ir::Use*> lastUses_;
  llvm::DenseMap<const ir::Op*, SmallVector<uint32_t, 2>> deaths_;
};

}  // namespace oplens::exec
