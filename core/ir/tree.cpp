#include "core/ir/tree.h"

#include <numeric>

namespace oplens::ir {

ArrayRef<Use> Op::segment(unsigned position) const {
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
