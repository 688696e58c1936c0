#include "core/ir/verify/control_flow.h"

#include <string>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

using Ending = RegionDefinition::Ending;

/// Null if it is not certain which of its op's regions this is.
const RegionDefinition* definitionOf(const Region& region) {
  static const RegionDefinition kHidden{.name = "body",
                                        .mayBeEmpty = false,
                                        .mayHaveManyBlocks = false,
                                        .endings = {{"linalg.yield"}}};
  const Op& owner = *region.parent;
  if (owner.has(Trait::HiddenRegion)) return &kHidden;
  const ArrayRef<RegionDefinition> declared = owner.definition->regions;
  if (owner.reading == Reading::Skimmed || declared.empty()) return nullptr;
  const size_t position = &region - owner.regions.data();
  if (position < declared.size()) return &declared[position];
  return isList(declared.back().arity) ? &declared.back() : nullptr;
}

/// By the name of today, or by an old one.
bool isNamed(const Op& op, StringRef name) {
  return op.name == name || op.definition->successor == name;
}

/// `return` for `func.return`, in a function.
StringRef shortNameIn(const Op& owner, StringRef name) {
  return dialectOf(name) == owner.definition->defaultDialect ? name.split('.').second : name;
}

/// A terminator that is out of place draws its own fault, and so does text that was not read.
bool mayHaveTerminator(const Block& block, Release release) {
  if (block.ops.empty()) return false;
  if (!block.ops.back()->isCertain() || block.ops.back()->reading == Reading::Skimmed) return true;
  return llvm::any_of(llvm::reverse(block.ops), [&](const Op* op) {
    return op->isBroken ||
           (op->definition != nullptr && op->definition->has(Trait::Terminator, release));
  });
}

bool checkEnd(Check& check, const Block& block, const RegionDefinition& declared) {
  const Op& op = check.op;
  if (mayHaveTerminator(block, check.release) || check.has(Trait::NoTerminator)) return true;
  const Ending* ending = declared.endingIn(check.release);
  Range place = block.ops.empty() ? block.labelRange : block.ops.back()->nameRange;
  // MLIR reads a custom form's `{}` as a region with no block.
  if (ending == nullptr && place.empty() && block.arguments.empty()) return true;
  const bool isLeftOut = ending != nullptr && ending->isImplicit && !op.isGenericForm;
  if (isLeftOut && (op.results.empty() || !check.has(Trait::YieldsResults))) return true;
  const std::string wanted =
      ending != nullptr ? formatted("'{0}'", shortNameIn(op, ending->op)) : "a terminator";
  if (isLeftOut || check.has(Trait::Structured)) {
    return check.fail(FaultKind::YieldMismatch, op.nameRange, "the body of '{0}' must end in {1}",
                      op.name, wanted);
  }
  if (place.empty()) place = op.nameRange;
  return check
      .fail(FaultKind::MissingTerminator, place, "the block must end in {0}{1}", wanted,
            ending != nullptr && declared.mayHaveManyBlocks ? " or a branch" : "")
      .note(place == op.nameRange ? Range() : op.nameRange, formatted("in this '{0}'", op.name));
}

bool checkBlockCount(Check& check, const Region& region, const RegionDefinition& declared) {
  const Op& op = check.op;
  if (region.blocks.size() > 1 && !declared.mayHaveManyBlocks) {
    return check.fail(FaultKind::BadRegion, region.blocks[1]->labelRange,
                      "the body of '{0}' must be one block, but has {1}", op.name,
                      region.blocks.size());
  }
  if (!region.blocks.empty()) return true;
  const bool isLeftOut = !op.isGenericForm && region.range.empty();
  if (!declared.mayBeEmpty && !isLeftOut) {
    return check.fail(FaultKind::BadRegion, op.nameRange, "'{0}' needs a body", op.name);
  }
  return op.results.empty() || !check.has(Trait::YieldsResults) ||
         check.fail(FaultKind::BadRegion, op.nameRange, "'{0}' has results, so it needs an '{1}'",
                    op.name, declared.name);
}

/// The records of built-in ops name each of the built-in terminators that can end a region. Else
/// only an implicit terminator is sure to be the only one.
bool checkEndsRegion(Check& check, const Op& owner) {
  const Op& op = check.op;
  const RegionDefinition* declared = definitionOf(*op.parent->parent);
  if (declared == nullptr) return true;
  const Ending* ending = declared->endingIn(check.release);
  // MLIR does not ask what `vector.yield` stands in.
  const bool endsAnyBlock = check.has(Trait::Branch) || op.kind == OpKind::VectorYield;
  if ((ending != nullptr && isNamed(op, ending->op)) ||
      (declared->mayHaveManyBlocks && endsAnyBlock)) {
    return true;
  }
  const bool areBuiltIn = check.isBuiltIn() && check.parent.isSound;
  if (!areBuiltIn && (ending == nullptr || !ending->isImplicit)) return true;
  const StringRef wanted = ending != nullptr ? shortNameIn(owner, ending->op) : "";
  Failed failed =
      check.fail(FaultKind::MisplacedOp, op.nameRange, "'{0}' cannot end the body of '{1}'{2}",
                 op.name, owner.name, wanted.empty() ? "" : formatted("; use '{0}'", wanted));
  if (wanted.ends_with(".yield") && op.name.ends_with(".yield") && !op.isGenericForm) {
    failed.fix(areBuiltIn ? Safety::Safe : Safety::Unsafe, formatted("Write '{0}'", wanted),
               Edit::replace(op.nameRange, wanted));
  }
  return false;
}

/// A function whose head was not read leaves its body at the top level.
bool mayHaveLostParent(const Check& check) {
  return check.file.unitAt(check.op.range.begin).hasSyntaxErrors;
}

/// Of a learned op, only a format that writes them beside each label says which operands those are.
bool knowsSuccessorOperands(const Check& check) {
  const Op& op = check.op;
  if (check.isBuiltIn()) return true;
  if (!check.has(Trait::Branch) || op.isGenericForm) return false;
  size_t placed = llvm::count_if(op.definition->operands(),
                                 [](const ValueGroup& group) { return group.arity == Arity::One; });
  for (const Successor& successor : op.successors) placed += successor.operands.size();
  return placed == op.operands.size();
}

bool checkSuccessor(Check& check, const Successor& successor) {
  const Block* target = successor.block;
  if (target == nullptr) return false;
  const StringRef label = check.text(successor.range);
  if (target == target->parent->blocks.front()) {
    return check.fail(FaultKind::BranchMismatch, successor.range,
                      "'{0}' is the entry block, which nothing may branch to", label);
  }
  return !knowsSuccessorOperands(check) ||
         check.expectPassed(
             FaultKind::BranchMismatch, successor.operands, typesOf(target->arguments),
             [&] { return formatted("'{0}' takes", label); }, target->labelRange);
}

}  // namespace

bool checkBlocks(Check& check) {
  const auto holdsForEach = [&](auto holds) {
    return llvm::all_of(check.op.regions, [&](const Region& region) {
      const RegionDefinition* declared = definitionOf(region);
      return declared == nullptr || holds(region, *declared);
    });
  };
  return holdsForEach([&](const Region& region, const RegionDefinition& declared) {
           return (!check.has(Trait::NoRegionArguments) ||
                   check.expectArguments(region, {}, "nothing is passed to it")) &&
                  checkBlockCount(check, region, declared);
         }) &&
         holdsForEach([&](const Region& region, const RegionDefinition& declared) {
           return llvm::all_of(region.blocks, [&](const Block* block) {
             return checkEnd(check, *block, declared);
           });
         });
}

bool checkTerminator(Check& check) {
  const Op& op = check.op;
  if (!check.has(Trait::Terminator) || op.reading == Reading::Skimmed) return true;
  const Op* owner = op.parentOp();
  if (owner == nullptr) {
    return !check.isBuiltIn() || (!mayHaveLostParent(check) &&
                                  check.fail(FaultKind::MisplacedOp, op.nameRange,
                                             "'{0}' cannot stand at the top level", op.name));
  }
  if (!check.parent.fitsDefinition) return !check.isBuiltIn();
  if (op.parent->ops.back() != &op) {
    return llvm::none_of(op.parent->ops, [](const Op* other) { return other->isBroken; }) &&
           check.fail(FaultKind::MisplacedOp, op.nameRange,
                      "'{0}' must be the last op of its block", op.name);
  }
  return checkEndsRegion(check, *owner) &&
         (!check.isBuiltIn() || check.parent.isSound || check.has(Trait::Branch));
}

bool checkParent(Check& check) {
  const Op& op = check.op;
  const ArrayRef<StringRef> parents = op.definition->parents;
  if (parents.empty()) return true;
  const Op* owner = op.parentOp();
  // A learned op may take the place of a built-in one by an interface.
  const bool isParentKnown = check.isBuiltIn() ? check.parent.isSound : check.parent.fitsDefinition;
  const bool mayFit =
      owner == nullptr
          ? llvm::is_contained(parents, "builtin.module") || mayHaveLostParent(check) ||
                check.file.unitAt(op.range.begin).isExcerpt
          : !isParentKnown ||
                llvm::any_of(parents, [&](StringRef name) { return isNamed(*owner, name); });
  return mayFit || check.fail(FaultKind::MisplacedOp, op.nameRange, "'{0}' must stand in {1}",
                              op.name, quotedList(parents));
}

bool checkPassedValues(Check& check) {
  const Op& op = check.op;
  if (op.reading == Reading::Skimmed) return true;
  if (!check.isBuiltIn() || !check.has(Trait::ReturnLike)) {
    return llvm::all_of(op.successors, [&](const Successor& successor) {
      return checkSuccessor(check, successor);
    });
  }
  const Op& owner = *op.parentOp();
  return !owner.definition->has(Trait::YieldsResults, check.release) ||
         check.expectPassed(
             FaultKind::YieldMismatch, op.operands, typesOf(owner.results),
             [&] { return formatted("'{0}' gives", owner.name); }, owner.nameRange);
}

bool checkYieldsElement(Check& check) {
  const Op& owner = *check.op.parentOp();
  return check.expectPassed(FaultKind::YieldMismatch, check.op.operands,
                            owner.results.front().type.element(),
                            [&] { return formatted("'{0}' needs", owner.name); }, {});
}

bool checkCarriedCount(Check& check, ArrayRef<Use> inits) {
  const Op& op = check.op;
  return inits.size() == op.results.size() ||
         check.fail(FaultKind::BadLoop, op.nameRange, "the loop carries {0}, but has {1}",
                    counted(inits.size(), "value"), counted(op.results.size(), "result"));
}

}  // namespace oplens::ir
