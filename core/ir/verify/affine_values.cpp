#include "core/ir/verify/affine_values.h"

#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// Chains of definitions can be long and can share links, so only this many are followed.
constexpr unsigned kMaxValuesVisited = 64;

bool mayOpenScope(const Op* op) {
  return op == nullptr || op->isBroken || op->kind == OpKind::Func || op->kind == OpKind::Module ||
         op->kind == OpKind::None;
}

bool liesInFunction(const Op& op) {
  const Op* scope = op.parentOp();
  while (!mayOpenScope(scope)) scope = scope->parentOp();
  return scope != nullptr && scope->kind == OpKind::Func;
}

class Tracer {
 public:
  explicit Tracer(Release release) : release_(release) {}

  bool mayBe(const Value* value, bool isDim) {
    if (value == nullptr || ++visited_ > kMaxValuesVisited) return true;
    const Op* source = value->definingOp;
    const Op* owner = source != nullptr ? source->parentOp() : value->ownerBlock->parent->parent;
    if (mayOpenScope(owner)) return true;
    if (source == nullptr) return isDim && countsAsCounter(*value, *owner);
    if (source->isBroken) return true;
    switch (source->kind) {
      case OpKind::None:
      case OpKind::Constant:
      case OpKind::TensorDim:
      case OpKind::MemRefDim:
        return true;
      case OpKind::AffineApply:
        return allMayBe(*source, isDim);
      case OpKind::FuncCall:
        return false;
      default: {
        const bool keepsDims = has(release_, Feature::LinearizingKeepsDims) &&
                               (source->kind == OpKind::AffineDelinearizeIndex ||
                                source->kind == OpKind::AffineLinearizeIndex);
        // Whatever a pure op makes of symbols is one.
        return has(release_, Feature::PureOpsKeepSymbols) && allMayBe(*source, isDim && keepsDims);
      }
    }
  }

 private:
  /// Up to LLVM 20, so did the values that an `affine.for` carries.
  bool countsAsCounter(const Value& argument, const Op& owner) const {
    return owner.kind == OpKind::AffineParallel ||
           (owner.kind == OpKind::AffineFor &&
            (argument.position == 0 || has(release_, Feature::CarriedValuesAreDims)));
  }

  bool allMayBe(const Op& op, bool isDim) {
    return llvm::all_of(op.operands, [&](const Use& use) {
      return (!use.type || use.type.isIndex()) && mayBe(use.value, isDim);
    });
  }

  Release release_;
  unsigned visited_ = 0;
};

}  // namespace

bool mayBeAffineSymbol(const Use& use, Release release) {
  return Tracer(release).mayBe(use.value, /*isDim=*/false) || !liesInFunction(*use.user);
}

bool mayBeAffineDim(const Use& use, Release release) {
  return Tracer(release).mayBe(use.value, /*isDim=*/true) || !liesInFunction(*use.user);
}

}  // namespace oplens::ir
