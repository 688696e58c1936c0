#include "core/exec/tracing/loop_variables.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace oplens::exec {
namespace {

using Variables = SmallVector<const ir::Value*, 4>;

void addFirstCounter(const ir::Block& header, Variables& variables) {
  const auto* counter = llvm::find_if(header.arguments, [](const ir::Value& argument) {
    const ScalarType type = argument.type.scalar();
    return type.isIndex() || (type.isInteger() && !type.isBool());
  });
  if (counter != header.arguments.end()) variables.push_back(counter);
}

/// A loop of branches runs from a header to the last block that branches back to it.
void addBranchLoops(const ir::Block& block, Variables& variables) {
  const ArrayRef<ir::Block*> blocks = block.parent->blocks;
  const size_t position = llvm::find(blocks, &block) - blocks.begin();
  llvm::SmallPtrSet<const ir::Block*, 8> targets;
  for (const ir::Block* later : blocks.drop_front(position)) {
    if (later->ops.empty()) continue;
    for (const ir::Successor& successor : later->ops.back()->successors) {
      targets.insert(successor.block);
    }
  }
  for (const ir::Block* header : blocks.take_front(position + 1)) {
    if (targets.contains(header)) addFirstCounter(*header, variables);
  }
}

}  // namespace

SmallVector<const ir::Value*, 4> loopVariablesAround(const ir::Block& block) {
  using enum ir::OpKind;
  const ir::Op* owner = block.parent != nullptr ? block.parent->parent : nullptr;
  if (owner == nullptr) return {};
  Variables variables;
  if (owner->kind != Func && owner->parent != nullptr) {
    variables = loopVariablesAround(*owner->parent);
  }
  const ir::Block& entry = *block.parent->blocks.front();
  if (llvm::is_contained({ScfFor, AffineFor, ScfWhile}, owner->kind)) {
    addFirstCounter(entry, variables);
  } else if (llvm::is_contained({ScfParallel, ScfForall, AffineParallel, LinalgTiledLoop,
                                 TensorGenerate, TensorPad},
                                owner->kind)) {
    for (const ir::Value& argument : entry.arguments) {
      if (argument.type.isIndex()) variables.push_back(&argument);
    }
  }
  addBranchLoops(block, variables);
  return variables;
}

}  // namespace oplens::exec
