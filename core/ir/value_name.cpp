#include "core/ir/value_name.h"

namespace oplens::ir {

std::string valueName(StringRef text, const Value& value) {
  const StringRef name = value.nameRange.in(text);
  if (value.definingOp == nullptr || name.empty()) return name.str();
  const ArrayRef<Value> results = value.definingOp->results;
  const auto isNamedApart = [&](const Value& other) { return other.nameRange != value.nameRange; };
  const Value* first = llvm::partition_point(results.take_front(value.position), isNamedApart);
  const bool isAlone = first + 1 == results.end() || isNamedApart(first[1]);
  return isAlone ? name.str() : formatted("{0}#{1}", name, &value - first);
}

}  // namespace oplens::ir
