// Finds loops among blocks and branches, as `convert-scf-to-cf` leaves them:
//
//   ^header(%i: index):
//     %more = arith.cmpi slt, %i, %n : index
//     cf.cond_br %more, ^body, ^exit
//   ^body:
//     ...
//     cf.br ^header(%next : index)
#pragma once

#include <unordered_map>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "core/ir/tree.h"

namespace oplens::exec::registers {

/// The blocks that run in turn between the header's first edge and the branch back to it. One of
/// them may be the header of an inner loop, which goes on at its second edge.
using LoopBody = SmallVector<const ir::Block*, 3>;

class BranchLoops {
 public:
  void findIn(const ir::Region& region);

  /// Null unless the block is a header.
  const LoopBody* bodyOf(const ir::Block& block) const;
  /// Whether the block is part of some loop's body.
  bool isInBody(const ir::Block& block) const { return inBodies_.contains(&block); }
  /// The edge along which a block of a body is left for the next.
  const ir::Successor& edgeAfter(const ir::Block& block) const {
    return block.ops.back()->successors.back();
  }

 private:
  bool isHeader(const ir::Block& block, unsigned depth);

  llvm::DenseMap<const ir::Block*, unsigned> predecessorCounts_;
  llvm::DenseSet<const ir::Block*> examined_;
  /// Not a `DenseMap`, since pointers to the bodies must survive insertions.
  std::unordered_map<const ir::Block*, LoopBody> bodies_;
  llvm::DenseSet<const ir::Block*> inBodies_;
};

}  // namespace oplens::exec::registers
