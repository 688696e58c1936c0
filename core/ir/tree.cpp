#include "core/ir/tree.h"

#include <numeric>

namespace oplens::ir {

void Op::define(const OpDefinition& newDefinition) {
  definition = &newDefinition;
  name = definition->name;
  kind = definition->kind;
  scalarOp = definition->scalarOp;
  model = definition->modelIn(release);
}

ArrayRef<Use> Op::operandGroup(StringRef groupName) const {
  const std::optional<unsigned> position =
      definition != nullptr ? definition->findGroup(groupName) : std::nullopt;
  return position ? segment(*position) : ArrayRef<Use>();
}

ArrayRef<Use> Op::segment(unsigned position) const {
  if (segmentSizes.empty() && position == 0 && definition != nullptr &&
      definition->operandGroupCount == 1 && reading != Reading::Skimmed) {
    return operands;
  }
  if (position >= segmentSizes.size()) return {};
  const size_t first =
      std::accumulate(segmentSizes.begin(), segmentSizes.begin() + position, size_t{0});
  return operands.slice(first, segmentSizes[position]);
}

const NamedAttr* Op::findAttr(StringRef attrName) const {
  for (const NamedAttr& attribute : attributes) {
    if (attribute.name == attrName) return &attribute;
  }
  return nullptr;
}

Attr Op::attr(StringRef attrName) const {
  const NamedAttr* attribute = findAttr(attrName);
  return attribute != nullptr ? attribute->value : Attr();
}

Op* Op::parentOp() const {
  return parent != nullptr && parent->parent != nullptr ? parent->parent->parent : nullptr;
}

void walk(const Block& block, function_ref<void(const Op&)> visit) {
  for (const Op* op : block.ops) {
    visit(*op);
    for (const Region& region : op->regions) {
      for (const Block* inner : region.blocks) walk(*inner, visit);
    }
  }
}

}  // namespace oplens::ir
