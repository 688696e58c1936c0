// The ops of scf.

#include <algorithm>
#include <array>

#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool expectPositiveStep(Check& check, const Use& step) {
  const std::optional<int64_t> value = constantOf(step);
  return !value || *value > 0 ||
         check.fail(FaultKind::BadLoop, step.range, "the step is {0}, but must be positive",
                    *value);
}

bool checkFor(Check& check) {
  const Op& op = check.op;
  const ArrayRef<Use> inits = op.operandGroup("inits");
  Types arguments{op.operand("lower").type};
  llvm::append_range(arguments, typesOf(inits));
  return (!check.has(Feature::ForNeedsPositiveStep) ||
          expectPositiveStep(check, op.operand("step"))) &&
         checkCarriedCount(check, inits) &&
         check.expectArguments(op.regions.front(), arguments,
                               "the counter, then each carried value");
}

bool checkForall(Check& check) {
  const Op& op = check.op;
  const auto lower = check.requireList("staticLowerBound", op.operandGroup("lower"));
  const auto upper =
      lower ? check.requireList("staticUpperBound", op.operandGroup("upper")) : std::nullopt;
  const auto steps =
      upper ? check.requireList("staticStep", op.operandGroup("steps")) : std::nullopt;
  if (!steps) return false;
  const size_t rank = lower->size();
  if (upper->size() != rank || steps->size() != rank) {
    return check.fail(FaultKind::BadLoop, op.nameRange,
                      "'{0}' needs two bounds and a step for each counter", op.name);
  }
  const ArrayRef<Attr> mapping = op.attr("mapping").items();
  const auto isBuiltin = [](Attr entry) { return entry && !entry.is(AttrKind::Dialect); };
  if (check.has(Feature::ForallChecksMapping) && llvm::any_of(mapping, isBuiltin)) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("mapping"),
                      "'mapping' must list attributes such as #gpu.thread<x>");
  }
  const size_t mapped =
      llvm::count_if(mapping, [](Attr entry) { return !entry.dialectName().contains("mask"); });
  if (mapped != 0 && mapped != rank) {
    return check.fail(FaultKind::BadLoop, check.placeOfAttr("mapping"),
                      "the loop has {0}, but 'mapping' has {1}", counted(rank, "counter"),
                      counted(mapped, "entry", "entries"));
  }
  // Without shared outputs, the results come from the terminator alone.
  if (!check.has(Feature::ForallHasSharedOutputs)) return true;
  const ArrayRef<Use> outputs = op.operandGroup("outputs");
  return checkCarriedCount(check, outputs) &&
         check.expectIndexArguments(rank, typesOf(outputs),
                                    "the counters, then each of 'shared_outs'");
}

bool checkInParallel(Check& check) {
  const Region& body = check.op.regions[0];
  if (body.blocks.empty()) return true;
  for (const Op* op : body.blocks[0]->ops) {
    if (op->kind == OpKind::TensorParallelInsertSlice || op->kind == OpKind::None || op->isBroken) {
      continue;
    }
    return check.fail(FaultKind::MisplacedOp, op->nameRange,
                      "'{0}' holds only 'tensor.parallel_insert_slice'", check.op.name);
  }
  return true;
}

bool checkIndexSwitch(Check& check) {
  const auto cases = check.requireList("cases");
  if (!cases) return false;
  if (cases->size() + 1 != check.op.regions.size()) {
    return check.fail(FaultKind::BadRegion, check.op.nameRange, "the switch has {0}, but {1}",
                      counted(cases->size(), "case value"),
                      counted(check.op.regions.size() - 1, "case"));
  }
  SmallVector<int64_t, 4> sorted = *cases;
  llvm::sort(sorted);
  if (const auto* twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    return check.fail(FaultKind::Redefinition, check.op.nameRange,
                      "the switch has two cases for {0}", *twice);
  }
  return true;
}

bool checkReductions(Check& check) {
  const Op& op = check.op;
  if (op.regions[0].blocks.empty()) return true;
  Types reduced;
  for (const Op* inner : op.regions[0].blocks[0]->ops) {
    if (inner->isBroken) return true;
    if (inner->kind == OpKind::ScfReduce) llvm::append_range(reduced, typesOf(inner->operands));
  }
  if (reduced.size() != op.results.size()) {
    return check.fail(FaultKind::BadLoop, op.nameRange, "the loop has {0}, but reduces {1}",
                      counted(op.results.size(), "result"), counted(reduced.size(), "value"));
  }
  return llvm::all_of(op.results, [&](const Value& result) {
    return check.expectType(result, reduced[result.position], "the type of the value it reduces");
  });
}

bool checkParallel(Check& check) {
  const Op& op = check.op;
  const size_t rank = op.operandGroup("steps").size();
  if (rank == 0 || op.operandGroup("lower").size() != rank ||
      op.operandGroup("upper").size() != rank) {
    return check.fail(FaultKind::BadLoop, op.nameRange,
                      "'{0}' needs some counters, with two bounds and a step for each", op.name);
  }
  return llvm::all_of(op.operandGroup("steps"),
                      [&](const Use& step) { return expectPositiveStep(check, step); }) &&
         check.expectIndexArguments(rank, {}, "an index for each counter") &&
         checkCarriedCount(check, op.operandGroup("inits")) && checkReductions(check);
}

bool checkReduce(Check& check) {
  const Op& op = check.op;
  if (op.regions.size() != op.operands.size()) {
    return check.fail(FaultKind::BadRegion, op.nameRange, "'{0}' has {1}, but {2}", op.name,
                      counted(op.operands.size(), "value"), counted(op.regions.size(), "region"));
  }
  for (const auto [region, value] : llvm::zip_equal(op.regions, op.operands)) {
    if (!check.expectArguments(region, {value.type, value.type}, "the two values to combine")) {
      return false;
    }
  }
  return true;
}

bool checkReduceReturn(Check& check) {
  return check.expectPassed(FaultKind::YieldMismatch, check.op.operands,
                            check.op.parent->arguments[0].type,
                            [] { return "the reduction gives"; }, {});
}

bool checkWhile(Check& check) {
  const Op& op = check.op;
  return check.expectArguments(op.regions[0], typesOf(op.operands), "one for each initial value") &&
         check.expectArguments(op.regions[1], typesOf(op.results), "one for each result");
}

bool checkCondition(Check& check) {
  const Op& loop = *check.op.parentOp();
  return check.expectPassed(
      FaultKind::YieldMismatch, check.op.operandGroup("values"), typesOf(loop.results),
      [] { return "the loop gives"; }, loop.nameRange);
}

/// For the loops whose results do not come from it.
bool checkScfYield(Check& check) {
  const Op& owner = *check.op.parentOp();
  if (owner.kind != OpKind::ScfWhile && owner.kind != OpKind::ScfParallel) return true;
  return check.expectPassed(
      FaultKind::YieldMismatch, check.op.operands,
      owner.kind == OpKind::ScfWhile ? typesOf(owner.operands) : Types(),
      [] { return "the loop carries"; }, owner.nameRange);
}

constexpr std::array kScfChecks{
    OpCheck{OpKind::ScfCondition, checkCondition},
    OpCheck{OpKind::ScfFor, checkFor},
    OpCheck{OpKind::ScfForall, checkForall},
    OpCheck{OpKind::ScfForallInParallel, checkInParallel},
    OpCheck{OpKind::ScfIndexSwitch, checkIndexSwitch},
    OpCheck{OpKind::ScfParallel, checkParallel},
    OpCheck{OpKind::ScfReduce, checkReduce},
    OpCheck{OpKind::ScfReduceReturn, checkReduceReturn},
    OpCheck{OpKind::ScfWhile, checkWhile},
    OpCheck{OpKind::ScfYield, checkScfYield},
};

}  // namespace

ArrayRef<OpCheck> scfChecks() { return kScfChecks; }

}  // namespace oplens::ir
