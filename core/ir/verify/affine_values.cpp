#include "core/ir/verify/affine_values.h"

namespace oplens::ir {
namespace {

/// Chains of definitions can be long and can share links, so only this many are followed.
constexpr unsigned kMaxValuesVisited = 64;

bool mayOpenScope(const Op* op) {
  return op == nullptr || op->isBroken || op->kind == OpKind::Func || op->kind == OpKind::Module ||
         op->kind == OpKind::Unknown;
}

bool liesInFunction(const Op& op) {
  const Op* scope = op.parentOp();
  while (!mayOpenScope(scope)) scope = scope->parentOp();
  return scope != nullptr && scope->kind == OpKind::Func;
}

class Tracer {
 public:
  bool mayBe(const Value* value, bool isDim) {
    if (value == nullptr || ++visited_ > kMaxValuesVisited) return true;
    const Op* source = value->definingOp;
    const Op* owner = source != nullptr ? source->parentOp() : value->ownerBlock->parent->parent;
    if (mayOpenScope(owner)) return true;
    if (source == nullptr) {
      return isDim && (owner->kind == OpKind::AffineFor || owner->kind == OpKind::AffineParallel);
    }
    switch (source->kind) {
      case OpKind::AffineApply:
      case OpKind::AffineDelinearizeIndex:
      case OpKind::AffineLinearizeIndex:
        return allMayBe(*source, isDim);
      case OpKind::Scalar:
      case OpKind::AffineMin:
      case OpKind::AffineMax:
        return allMayBe(*source, /*isDim=*/false);
      case OpKind::MemRefLoad:
      case OpKind::AffineLoad:
        return false;
      default:
        return true;
    }
  }

 private:
  bool allMayBe(const Op& op, bool isDim) {
    return llvm::all_of(op.operands, [&](const Use& use) { return mayBe(use.value, isDim); });
  }

  unsigned visited_ = 0;
};

}  // namespace

bool mayBeAffineSymbol(const Use& use) {
  return Tracer().mayBe(use.value, /*isDim=*/false) || !liesInFunction(*use.user);
}

bool mayBeAffineDim(const Use& use) {
  return Tracer().mayBe(use.value, /*isDim=*/true) || !liesInFunction(*use.user);
}

}  // namespace oplens::ir
