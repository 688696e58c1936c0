#include "core/exec/registers/branch_loops.h"

namespace oplens::exec::registers {
namespace {

constexpr unsigned kMaxBranchLoopDepth = 64;

bool endsIn(const ir::Block& block, ir::OpKind kind) {
  return !block.ops.empty() && block.ops.back()->kind == kind;
}

}  // namespace

void BranchLoops::findIn(const ir::Region& region) {
  for (const ir::Block* block : region.blocks) {
    if (block->ops.empty()) continue;
    for (const ir::Successor& edge : block->ops.back()->successors)
      ++predecessorCounts_[edge.block];
  }
  for (const ir::Block* block : region.blocks.drop_front()) isHeader(*block, 0);
}

const LoopBody* BranchLoops::bodyOf(const ir::Block& block) const {
  const auto found = bodies_.find(&block);
  return found == bodies_.end() ? nullptr : &found->second;
}

bool BranchLoops::isHeader(const ir::Block& block, unsigned depth) {
  if (predecessorCounts_.lookup(&block) != 2 || !endsIn(block, ir::OpKind::CfCondBr) ||
      depth > kMaxBranchLoopDepth) {
    return false;
  }
  if (!examined_.insert(&block).second) return bodies_.contains(&block);
  LoopBody body;
  const ir::Block* next = block.ops.back()->successors.front().block;
  for (; next != &block; next = edgeAfter(*next).block) {
    const bool isPlain = predecessorCounts_.lookup(next) == 1 && endsIn(*next, ir::OpKind::CfBr);
    if (!isPlain && !isHeader(*next, depth + 1)) return false;
    body.push_back(next);
  }
  inBodies_.insert(body.begin(), body.end());
  bodies_[&block] = std::move(body);
  return true;
}

}  // namespace oplens::exec::registers
