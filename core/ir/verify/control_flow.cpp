#include "core/ir/verify/control_flow.h"

#include "core/ir/structured.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// How the blocks of one region must end.
struct Ending {
  OpKind terminator = OpKind::None;  ///< `Unknown` if they need none.
  StringRef name;
  bool isImplicit = false;  ///< The custom form may leave out one that has no operands.
  bool hasManyBlocks = false;
};

Ending endingOf(const Region& region, Release release) {
  const Op& owner = *region.parent;
  constexpr Ending kLinalgYield{OpKind::LinalgYield, "linalg.yield"};
  constexpr Ending kScfYield{OpKind::ScfYield, "scf.yield", true};
  if (isStructured(owner)) return kLinalgYield;
  switch (owner.kind) {
    case OpKind::Func:
      return {OpKind::FuncReturn, "return", false, true};
    case OpKind::LinalgTiledLoop:
      return {OpKind::LinalgYield, "linalg.yield", true};
    case OpKind::TensorPad:
      if (owner.name == "linalg.pad_tensor") return kLinalgYield;
      [[fallthrough]];
    case OpKind::TensorGenerate:
      return {OpKind::TensorYield, "tensor.yield"};
    case OpKind::MemRefAllocaScope:
      return {OpKind::MemRefAllocaScopeReturn, "memref.alloca_scope.return", true};
    case OpKind::MemRefGenericAtomicRmw:
      return {OpKind::MemRefAtomicYield, "memref.atomic_yield"};
    case OpKind::ScfExecuteRegion:
      return {OpKind::ScfYield, "scf.yield", false, true};
    case OpKind::ScfFor:
    case OpKind::ScfIf:
    case OpKind::ScfIndexSwitch:
      return kScfYield;
    case OpKind::ScfForall:
      return {OpKind::ScfForallInParallel, "scf.forall.in_parallel", true};
    case OpKind::ScfParallel:
      return has(release, Feature::ReduceIsTerminator)
                 ? Ending{OpKind::ScfReduce, "scf.reduce", true}
                 : kScfYield;
    case OpKind::ScfReduce:
      return {OpKind::ScfReduceReturn, "scf.reduce.return"};
    case OpKind::ScfWhile:
      if (&region == &owner.regions.front()) return {OpKind::ScfCondition, "scf.condition"};
      return {OpKind::ScfYield, "scf.yield"};
    case OpKind::AffineFor:
    case OpKind::AffineIf:
    case OpKind::AffineParallel:
      return {OpKind::AffineYield, "affine.yield", true};
    default:
      return {};
  }
}

bool isBranch(OpKind kind) {
  return kind == OpKind::CfBr || kind == OpKind::CfCondBr || kind == OpKind::CfSwitch;
}

bool isTerminator(const Op& op, Release release) {
  switch (op.kind) {
    case OpKind::FuncReturn:
    case OpKind::LinalgYield:
    case OpKind::TensorYield:
    case OpKind::MemRefAllocaScopeReturn:
    case OpKind::MemRefAtomicYield:
    case OpKind::ScfCondition:
    case OpKind::ScfForallInParallel:
    case OpKind::ScfReduceReturn:
    case OpKind::ScfYield:
    case OpKind::AffineYield:
      return true;
    case OpKind::ScfReduce:
      return has(release, Feature::ReduceIsTerminator);
    default:
      return isBranch(op.kind);
  }
}

/// A terminator that is out of place draws its own fault, and so does text that was not read.
bool mayHaveTerminator(const Block& block, Release release) {
  if (!block.ops.empty() && block.ops.back()->kind == OpKind::None) return true;
  return llvm::any_of(llvm::reverse(block.ops),
                      [&](const Op* op) { return op->isBroken || isTerminator(*op, release); });
}

bool mayBeEmpty(const Region& region) {
  const Op& owner = *region.parent;
  if (owner.kind == OpKind::ScfIf || owner.kind == OpKind::AffineIf) {
    return &region != &owner.regions.front();
  }
  return owner.kind == OpKind::Func ||
         (isStructured(owner) && !owner.isGenericForm && region.range.empty());
}

bool checkEnd(Check& check, const Block& block, const Ending& ending) {
  const Op& op = check.op;
  if (ending.terminator == OpKind::None || mayHaveTerminator(block, check.release)) return true;
  const bool isLeftOut = ending.isImplicit && !op.isGenericForm;
  const bool yieldsResults = op.kind != OpKind::ScfForall && op.kind != OpKind::ScfParallel;
  if (isLeftOut && (op.results.empty() || !yieldsResults)) return true;
  if (isLeftOut || isStructured(op)) {
    return check.fail(FaultKind::YieldMismatch, op.nameRange, "the body of '{0}' must end in '{1}'",
                      op.name, ending.name);
  }
  Range place = block.ops.empty() ? block.labelRange : block.ops.back()->nameRange;
  if (place.empty()) place = op.nameRange;
  return check
      .fail(FaultKind::MissingTerminator, place, "the block must end in '{0}'{1}", ending.name,
            ending.hasManyBlocks ? " or a branch" : "")
      .note(place == op.nameRange ? Range() : op.nameRange, formatted("in this '{0}'", op.name));
}

bool checkSuccessor(Check& check, const Successor& successor) {
  const Block* target = successor.block;
  if (target == nullptr) return false;
  const StringRef label = check.text(successor.range);
  if (target == target->parent->blocks.front()) {
    return check.fail(FaultKind::BranchMismatch, successor.range,
                      "'{0}' is the entry block, which nothing may branch to", label);
  }
  return check.expectPassed(
      FaultKind::BranchMismatch, successor.operands, typesOf(target->arguments),
      [&] { return formatted("'{0}' takes", label); }, target->labelRange);
}

}  // namespace

bool checkBlocks(Check& check) {
  const Op& op = check.op;
  for (const Region& region : op.regions) {
    const Ending ending = endingOf(region, check.release);
    if (region.blocks.empty() && !mayBeEmpty(region)) {
      return check.fail(FaultKind::BadRegion, op.nameRange, "'{0}' needs a body", op.name);
    }
    if (region.blocks.size() > 1 && !ending.hasManyBlocks) {
      return check.fail(FaultKind::BadRegion, region.blocks[1]->labelRange,
                        "the body of '{0}' must be one block, but has {1}", op.name,
                        region.blocks.size());
    }
    for (const Block* block : region.blocks) {
      if (!checkEnd(check, *block, ending)) return false;
    }
  }
  return true;
}

bool checkTerminator(Check& check) {
  const Op& op = check.op;
  if (!isTerminator(op, check.release)) return true;
  const Op* owner = op.parentOp();
  if (owner == nullptr) {
    // A function whose head was not read leaves its body at the top level.
    return !check.file.unitAt(op.range.begin).hasSyntaxErrors &&
           check.fail(FaultKind::MisplacedOp, op.nameRange, "'{0}' cannot stand at the top level",
                      op.name);
  }
  if (!check.parent.isSound) return false;
  if (const Op* last = op.parent->ops.back(); last != &op) {
    return llvm::none_of(op.parent->ops, [](const Op* other) { return other->isBroken; }) &&
           check.fail(FaultKind::MisplacedOp, op.nameRange,
                      "'{0}' must be the last op of its block", op.name);
  }
  const Ending ending = endingOf(*op.parent->parent, check.release);
  if (op.kind != ending.terminator && !(isBranch(op.kind) && ending.hasManyBlocks)) {
    Failed failed = check.fail(FaultKind::MisplacedOp, op.nameRange,
                               "'{0}' cannot end the body of '{1}'", op.name, owner->name);
    if (ending.name.ends_with(".yield") && op.name.ends_with(".yield") && !op.isGenericForm) {
      failed.fix(Safety::Safe, formatted("Write '{0}'", ending.name),
                 Edit::replace(op.nameRange, ending.name));
    }
    if (!ending.name.empty()) check.fault->message += formatted("; use '{0}'", ending.name);
    return false;
  }
  return llvm::all_of(op.successors,
                      [&](const Successor& successor) { return checkSuccessor(check, successor); });
}

bool checkYieldsResults(Check& check) {
  const Op& owner = *check.op.parentOp();
  return check.expectPassed(
      FaultKind::YieldMismatch, check.op.operands, typesOf(owner.results),
      [&] { return formatted("'{0}' gives", owner.name); }, owner.nameRange);
}

bool checkYieldsElement(Check& check) {
  const Op& owner = *check.op.parentOp();
  return check.expectPassed(FaultKind::YieldMismatch, check.op.operands,
                            owner.results[0].type.element(),
                            [&] { return formatted("'{0}' needs", owner.name); }, {});
}

bool checkCarriedValues(Check& check, ArrayRef<Use> inits) {
  const Op& op = check.op;
  if (inits.size() != op.results.size()) {
    return check.fail(FaultKind::BadLoop, op.nameRange, "the loop carries {0}, but has {1}",
                      counted(inits.size(), "value"), counted(op.results.size(), "result"));
  }
  return llvm::all_of(op.results, [&](const Value& result) {
    return check.expectType(result, inits[result.position].type, "the type of its initial value");
  });
}

bool checkElseGivesResults(Check& check) {
  const Op& op = check.op;
  return op.results.empty() || !op.regions[1].blocks.empty() ||
         check.fail(FaultKind::BadRegion, op.nameRange, "'{0}' has results, so it needs an 'else'",
                    op.name);
}

}  // namespace oplens::ir
