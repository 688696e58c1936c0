#include "core/ir/parse/draft.h"

namespace oplens::ir {

void Draft::start(Op& newOp) {
  op = &newOp;
  resultNames.clear();
  attributes.clear();
  regions.clear();
  branches.clear();
  arguments.clear();
  mentions.clear();
  guessedValues.clear();
  segmentSizes.clear();
}

void Draft::makeGroups(const OpDefinition* definition) {
  groupCount_ = definition != nullptr ? definition->groups.size() : 2;
  operandGroupCount_ = definition != nullptr ? definition->operandGroupCount : 1;
  if (groups_.size() < groupCount_) groups_.resize(groupCount_);
  for (Group& each : groups()) {
    each.values.clear();
    each.types.clear();
    each.hasWrittenTypes = false;
  }
}

size_t Draft::namedResultCount() const {
  size_t count = 0;
  for (const ResultName& result : resultNames) count += result.count;
  return count;
}

NamedAttr* Draft::findAttribute(StringRef name) {
  auto* found = llvm::find_if(attributes, [&](const NamedAttr& each) { return each.name == name; });
  return found == attributes.end() ? nullptr : found;
}

}  // namespace oplens::ir
