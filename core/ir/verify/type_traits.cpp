// The traits that relate all the operand and result types of an op.

#include "core/ir/verify/declared.h"

namespace oplens::ir {
namespace {

bool isMappedOver(Type type) { return type.isTensor() || type.isVector(); }

/// Scalar operands may stand beside vectors or tensors. These have one shape, as each result has.
bool checkMappedShapes(Check& check) {
  const Op& op = check.op;
  const Use* first =
      llvm::find_if(op.operands, [](const Use& use) { return isMappedOver(use.type); });
  if (first == op.operands.end()) {
    return llvm::all_of(op.results, [&](const Value& result) {
      return !isMappedOver(result.type) ||
             check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(result),
                        "'{0}' is elementwise, so it cannot make {1} of scalars", op.name,
                        result.type);
    });
  }
  const auto agrees = [&](const auto& value) {
    return mayHaveSameShape(first->type, value.type) ||
           check.failToAgree("shape", first->type, first, value.type, check.placeOfType(value));
  };
  return llvm::all_of(op.operands,
                      [&](const Use& use) { return !isMappedOver(use.type) || agrees(use); }) &&
         llvm::all_of(op.results, agrees);
}

/// As NumPy does it. False if two sizes differ and neither may be 1.
bool broadcastInto(SmallVectorImpl<int64_t>& joined, ArrayRef<int64_t> shape) {
  if (joined.size() < shape.size()) joined.insert(joined.begin(), shape.size() - joined.size(), 1);
  for (auto [known, size] : llvm::zip(llvm::reverse(joined), llvm::reverse(shape))) {
    if (size == 1 || size == known) continue;
    if (known > 1 && size == kDynamic) continue;
    if (known != 1 && known != kDynamic && size != kDynamic) return false;
    known = size;
  }
  return true;
}

bool checkBroadcast(Check& check) {
  const Op& op = check.op;
  if (op.operands.empty()) return true;
  SmallVector<int64_t, 4> joined;
  for (const Use& use : op.operands) {
    if (!use.type.isRanked()) return true;
    const SmallVector<int64_t, 4> before = joined;
    if (broadcastInto(joined, use.type.shape())) continue;
    return check.fail(FaultKind::ShapeMismatch, check.placeOfType(use),
                      "'{0}' is {1}, which does not broadcast with {2}", check.text(use.range),
                      shapeText(use.type.shape()), shapeText(before));
  }
  return llvm::all_of(op.results, [&](const Value& result) {
    return !result.type.isRanked() ||
           compatibleShapes(result.type.shape().take_back(joined.size()), joined) ||
           check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(result),
                      "the operands broadcast to {0}, but the result is {1}", shapeText(joined),
                      result.type);
  });
}

/// Only C++ says which operands are the destinations, so any will do.
bool checkDestinations(Check& check) {
  const Op& op = check.op;
  return llvm::all_of(op.results, [&](const Value& result) {
    return !result.type.isTensor() ||
           llvm::any_of(op.operands, [&](const Use& use) { return use.type == result.type; }) ||
           check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(result),
                      "the result is {0}, but '{1}' has no destination of that type", result.type,
                      op.name);
  });
}

}  // namespace

bool checkTypeTraits(Check& check) {
  const Op& op = check.op;
  const auto mayHaveShape = [](const auto& value) { return value.type.is(TypeKind::Dialect); };
  if (check.isBuiltIn() || op.reading == Reading::Skimmed || !hasAllTypes(op) ||
      llvm::any_of(op.operands, mayHaveShape) || llvm::any_of(op.results, mayHaveShape)) {
    return true;
  }
  return (!check.has(Trait::Elementwise) || checkMappedShapes(check)) &&
         (!check.has(Trait::Broadcastable) || checkBroadcast(check)) &&
         (!check.has(Trait::DestinationStyle) || checkDestinations(check));
}

}  // namespace oplens::ir
