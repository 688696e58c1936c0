#include "core/ir/parse/dominance.h"

#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>

namespace oplens::ir {
namespace {

ArrayRef<Successor> successorsOf(const Block& block) {
  return block.ops.empty() ? ArrayRef<Successor>() : block.ops.back()->successors;
}

/// By the iterative algorithm of Cooper, Harvey and Kennedy. Blocks are numbered in post-order, so
/// a dominator has a higher number than the blocks under it.
class DominatorTree {
 public:
  explicit DominatorTree(const Region& region) {
    number(*region.blocks.front());
    findParents();
    layOutIntervals();
  }

  bool isReachable(const Block* block) const { return numbers_.contains(block); }
  /// The second block must be reachable.
  bool dominates(const Block* a, const Block* b) const {
    if (!isReachable(a)) return false;
    const Node& above = nodes_[numbers_.lookup(a)];
    const size_t start = nodes_[numbers_.lookup(b)].start;
    return above.start <= start && start < above.start + above.size;
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Node {
    const Block* block = nullptr;
    SmallVector<size_t, 2> predecessors;
    size_t parent = kNone;
    // Its subtree, as an interval.
    size_t start = 0;
    size_t size = 1;
  };

  void number(const Block& entry) {
    std::vector<std::pair<const Block*, size_t>> path{{&entry, 0}};
    numbers_[&entry] = kNone;
    while (!path.empty()) {
      auto& [block, visited] = path.back();
      if (visited == successorsOf(*block).size()) {
        numbers_[block] = nodes_.size();
        nodes_.push_back({block});
        path.pop_back();
      } else if (const Block* next = successorsOf(*block)[visited++].block;
                 next != nullptr && numbers_.try_emplace(next, kNone).second) {
        path.emplace_back(next, 0);
      }
    }
    for (size_t from = 0; from < nodes_.size(); ++from) {
      for (const Successor& edge : successorsOf(*nodes_[from].block)) {
        if (edge.block != nullptr) nodes_[numbers_[edge.block]].predecessors.push_back(from);
      }
    }
  }

  size_t commonAncestor(size_t a, size_t b) const {
    while (a != b) {
      size_t& lower = a < b ? a : b;
      lower = nodes_[lower].parent;
    }
    return a;
  }

  void findParents() {
    nodes_.back().parent = nodes_.size() - 1;
    for (bool changed = true; std::exchange(changed, false);) {
      for (Node& node : llvm::drop_begin(llvm::reverse(nodes_))) {
        size_t parent = kNone;
        for (const size_t predecessor : node.predecessors) {
          if (nodes_[predecessor].parent == kNone) continue;
          parent = parent == kNone ? predecessor : commonAncestor(parent, predecessor);
        }
        changed |= std::exchange(node.parent, parent) != parent;
      }
    }
  }

  void layOutIntervals() {
    for (const Node& node : llvm::drop_end(nodes_)) nodes_[node.parent].size += node.size;
    std::vector<size_t> taken(nodes_.size(), 1);
    for (Node& node : llvm::drop_begin(llvm::reverse(nodes_))) {
      node.start = nodes_[node.parent].start + taken[node.parent];
      taken[node.parent] += node.size;
    }
  }

  llvm::DenseMap<const Block*, size_t> numbers_;
  std::vector<Node> nodes_;
};

const Block& blockOf(const Value& value) {
  return value.definingOp != nullptr ? *value.definingOp->parent : *value.ownerBlock;
}

/// A module's ops have no order, and only its dialect knows whether an unknown op's have.
bool isOrdered(const Region* region) {
  return region != nullptr && region->parent->isCertain() &&
         !region->parent->has(Trait::GraphRegions);
}

void checkUse(Cursor& in, const Use& use, const DominatorTree* tree) {
  if (use.user->reading == Reading::Skimmed || (!use.user->isGenericForm && !use.user->isCertain()))
    return;
  const Value& value = *use.value;
  const Block& home = blockOf(value);
  const Op* user = use.user;
  while (user != nullptr && user->parent->parent != home.parent) user = user->parentOp();
  if (user == nullptr || (tree != nullptr && !tree->isReachable(user->parent))) return;

  const bool isSameBlock = user->parent == &home;
  if (isSameBlock ? value.definingOp == nullptr || value.definingOp->range.begin < user->range.begin
                  : tree->dominates(&home, user->parent)) {
    return;
  }
  const char* pattern = isSameBlock ? "'{0}' is used before its definition"
                                    : "'{0}' is not defined on every path to this use";
  in.report(use.user, FaultKind::UndefinedValue, use.range,
            formatted(pattern, use.range.in(in.text())))
      .note(value.nameRange, "it is defined here");
}

void checkRegion(Cursor& in, const Region& region) {
  // A branch that could not be read would make blocks look as if they were not dominated.
  const auto mayLackEdges = [](const Block* block) {
    return llvm::any_of(successorsOf(*block), [](const Successor& edge) { return !edge.block; });
  };
  if (llvm::any_of(region.blocks, mayLackEdges)) return;
  const DominatorTree tree(region);
  const auto checkValues = [&](ArrayRef<Value> values) {
    for (const Value& value : values) {
      for (const Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
        checkUse(in, *use, &tree);
      }
    }
  };
  for (const Block* block : region.blocks) {
    checkValues(block->arguments);
    for (const Op* op : block->ops) checkValues(op->results);
  }
}

}  // namespace

void checkDominance(Cursor& in, ArrayRef<const Use*> earlyUses,
                    ArrayRef<const Region*> branchingRegions) {
  for (const Use* use : earlyUses) {
    if (use->value == nullptr) continue;
    const Region* region = blockOf(*use->value).parent;
    if (isOrdered(region) && region->blocks.size() == 1) checkUse(in, *use, nullptr);
  }
  for (const Region* region : branchingRegions) {
    if (isOrdered(region)) checkRegion(in, *region);
  }
}

}  // namespace oplens::ir
