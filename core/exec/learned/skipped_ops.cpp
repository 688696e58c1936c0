// A dead op that can run still does, so that its undefined behaviour is found and it can be traced.
#include "core/exec/learned/learned_ops.h"
#include "core/exec/values/scalar.h"
#include "core/ir/structured.h"

namespace oplens::exec {
namespace {

class SkippedOpFinder {
 public:
  SkippedOpFinder(const ir::DialectSet& dialects, llvm::DenseSet<const ir::Op*>& skipped)
      : dialects_(dialects), skipped_(skipped) {}

  void search(const ir::Op& root) {
    if (!anyAtOrBelow(root, [&](const ir::Op& op) { return &op != &root && mayNotRun(op); }))
      return;
    findDeadIn(root);
    findSkippedIn(root);
  }

 private:
  static bool anyAtOrBelow(const ir::Op& op, function_ref<bool(const ir::Op&)> holds) {
    bool found = holds(op);
    for (const ir::Region& region : op.regions) {
      for (const ir::Block* block : region.blocks) {
        ir::walk(*block, [&](const ir::Op& inner) { found = found || holds(inner); });
      }
    }
    return found;
  }

  bool isIgnored(const ir::Op& op) const {
    return op.kind == ir::OpKind::None && dialects_.roleOf(op.name) == ir::Role::Ignore;
  }

  bool mayNotRun(const ir::Op& op) const {
    if (op.kind == ir::OpKind::None) {
      return !isReturn(op) && (!hasPlainMeaning(op, dialects_) || op.has(ir::Trait::ConstantLike));
    }
    const auto cannotBeHeld = [](const ir::Value& result) {
      return !isSupported(result.type.element().element().scalar());
    };
    return op.kind == ir::OpKind::UnrealizedConversionCast ||
           llvm::any_of(op.results, cannotBeHeld) ||
           (op.kind == ir::OpKind::Constant && op.attr("value").is(ir::AttrKind::DenseResource));
  }

  /// Apart from the ops in its regions.
  bool hasNoEffect(const ir::Op& op) const {
    using enum ir::OpKind;
    if (op.has(ir::Trait::Pure) || op.has(ir::Trait::ConstantLike)) return true;
    if (op.kind == None) {
      return llvm::is_contained({ir::Role::Identity, ir::Role::Constant, ir::Role::Ignore},
                                dialects_.roleOf(op.name));
    }
    const auto isMemRef = [](const ir::Use& use) { return use.type.isMemRef(); };
    const bool computesValues = llvm::is_contained({"linalg", "tensor"}, ir::dialectOf(op.name)) ||
                                ir::isStructured(op) ||
                                llvm::is_contained({ScfIf, ScfFor, ScfYield, VectorTransferRead,
                                                    VectorTransferWrite, UnrealizedConversionCast},
                                                   op.kind);
    return computesValues && llvm::none_of(op.operands, isMemRef);
  }

  bool isInDeadOp(const ir::Op* op) const {
    while (op != nullptr && !dead_.contains(op)) op = op->parentOp();
    return op != nullptr;
  }

  bool isDead(const ir::Op& op) const {
    if (op.has(ir::Trait::Terminator) || (op.results.empty() && !isIgnored(op))) return false;
    for (const ir::Value& result : op.results) {
      for (const ir::Use* use = result.firstUse; use != nullptr; use = use->nextUse) {
        if (!isInDeadOp(use->user)) return false;
      }
    }
    // What a learned op says of its effects holds for its regions too.
    if (op.kind == ir::OpKind::None) return hasNoEffect(op);
    return !anyAtOrBelow(op, [&](const ir::Op& each) { return !hasNoEffect(each); });
  }

  /// Backwards, so that the users of a value come before it.
  void findDeadIn(const ir::Op& owner) {
    for (const ir::Region& region : llvm::reverse(owner.regions)) {
      for (const ir::Block* block : llvm::reverse(region.blocks)) {
        for (const ir::Op* op : llvm::reverse(block->ops)) {
          if (isDead(*op)) {
            dead_.insert(op);
          } else {
            findDeadIn(*op);
          }
        }
      }
    }
  }

  void findSkippedIn(const ir::Op& owner) {
    const auto lacksValue = [&](const ir::Use& use) {
      return use.value == nullptr || skipped_.contains(use.value->definingOp);
    };
    const auto wouldStop = [&](const ir::Op& op) {
      return mayNotRun(op) || llvm::any_of(op.operands, lacksValue);
    };
    for (const ir::Region& region : owner.regions) {
      for (const ir::Block* block : region.blocks) {
        for (const ir::Op* op : block->ops) {
          if (!dead_.contains(op)) {
            findSkippedIn(*op);
          } else if (anyAtOrBelow(*op, wouldStop)) {
            skipped_.insert(op);
          }
        }
      }
    }
  }

  const ir::DialectSet& dialects_;
  llvm::DenseSet<const ir::Op*>& skipped_;
  llvm::DenseSet<const ir::Op*> dead_;
};

}  // namespace

void addSkippedOps(const ir::Op& root, const ir::DialectSet& dialects,
                   llvm::DenseSet<const ir::Op*>& skipped) {
  SkippedOpFinder(dialects, skipped).search(root);
}

}  // namespace oplens::exec
