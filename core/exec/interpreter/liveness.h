// Where the elements of each tensor and memref are last needed, so that their memory can be freed
// or reused there. A dead value keeps its shape, so this insertion is done in place:
//
//   %new = tensor.insert %x into %old[%i] : tensor<?xf32>
//   %size = tensor.dim %old, %c0 : tensor<?xf32>
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "core/ir/tree.h"

namespace oplens::exec {

class Liveness {
 public:
  /// Covers the values defined inside `root`. An `observed` value still has its elements right
  /// after its definition, even if no op needs them.
  Liveness(const ir::Op& root, const llvm::DenseSet<const ir::Value*>& observed);

  /// Enough for every value that the op defines or uses.
  uint32_t slotCount() const { return slotCount_; }
  /// Whether this is the last use of the elements, so that its op may reuse their memory.
  bool isLast(const ir::Use& use) const { return lastUses_.contains(&use); }
  /// The slots that are dead once the op has run.
  ArrayRef<uint32_t> deadAfter(const ir::Op& op) const;
  /// Those that are dead once the block has its arguments.
  ArrayRef<uint32_t> deadOnEntry(const ir::Block& block) const;

 private:
  /// The ops of one block that need a value's elements, themselves or in their regions.
  struct Users {
    const ir::Op* last = nullptr;
    unsigned usesInLast = 0;
    const ir::Use* directUse = nullptr;  ///< By `last` itself.
  };
  using UsersByBlock = llvm::SmallDenseMap<const ir::Block*, Users, 4>;
  using Slots = SmallVector<uint32_t, 2>;

  void collect(const ir::Op& op, std::vector<const ir::Value*>& shaped);
  void addValue(const ir::Value& value, const llvm::DenseSet<const ir::Use*>& elementUses);
  /// `home` is the block that defines the value, or null if that lies outside the region.
  void markDeaths(const ir::Value& value, const UsersByBlock& users, const ir::Region& region,
                  const ir::Block* home);
  void markLastUse(const ir::Value& value, const UsersByBlock& users, const ir::Block& block);

  uint32_t slotCount_ = 0;
  llvm::DenseMap<const ir::Block*, SmallVector<const ir::Block*, 2>> predecessors_;
  llvm::DenseSet<const ir::Use*> lastUses_;
  llvm::DenseMap<const ir::Op*, Slots> deadAfter_;
  llvm::DenseMap<const ir::Block*, Slots> deadOnEntry_;
};

}  // namespace oplens::exec
