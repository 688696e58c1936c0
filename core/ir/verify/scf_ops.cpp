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
  const Use& lower = check.operand(0);
  const ArrayRef<Use> inits = check.operandsFrom(3);
  if (!check.expect(lower,
                    check.has(Feature::ForTakesIntegers) ? Want::IntegerOrIndex : Want::Index) ||
      !check.expectType(check.operand(1), lower.type, "the type of the lower bound") ||
      !check.expectType(check.operand(2), lower.type, "the type of the lower bound") ||
      (check.has(Feature::ForNeedsPositiveStep) && !expectPositiveStep(check, check.operand(2))) ||
      !checkCarriedValues(check, inits)) {
    return false;
  }
  Types arguments{lower.type};
  llvm::append_range(arguments, typesOf(inits));
  return check.expectArguments(check.op.regions[0], arguments,
                               "the counter, then each carried value");
}

bool checkForall(Check& check) {
  const Op& op = check.op;
  const auto lower = check.requireList("staticLowerBound", op.segment(0));
  const auto upper = lower ? check.requireList("staticUpperBound", op.segment(1)) : std::nullopt;
  const auto steps = upper ? check.requireList("staticStep", op.segment(2)) : std::nullopt;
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
  const ArrayRef<Use> outputs = op.segment(3);
  return check.expect(outputs, Want::RankedTensor) && checkCarriedValues(check, outputs) &&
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

bool checkNoArguments(Check& check) {
  return llvm::all_of(check.op.regions, [&](const Region& region) {
    return check.expectArguments(region, {}, "nothing is passed to it");
  });
}

bool checkIf(Check& check) {
  return check.expect(check.operand(0), Want::Bool) && checkNoArguments(check) &&
         checkElseGivesResults(check);
}

bool checkIndexSwitch(Check& check) {
  const auto cases = check.requireList("cases");
  if (!cases || !check.expect(check.operand(0), Want::Index)) return false;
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
  const size_t rank = op.segment(2).size();
  if (rank == 0 || op.segment(0).size() != rank || op.segment(1).size() != rank) {
    return check.fail(FaultKind::BadLoop, op.nameRange,
                      "'{0}' needs some counters, with two bounds and a step for each", op.name);
  }
  return check.expect(op.operands.take_front(3 * rank), Want::Index) &&
         llvm::all_of(op.segment(2),
                      [&](const Use& step) { return expectPositiveStep(check, step); }) &&
         check.expectIndexArguments(rank, {}, "an index for each counter") &&
         checkCarriedValues(check, op.segment(3)) && checkReductions(check);
}

bool checkReduce(Check& check) {
  const Op& op = check.op;
  const Op* loop = op.parentOp();
  if (loop == nullptr || (check.parent.isSound && loop->kind != OpKind::ScfParallel)) {
    return check.fail(FaultKind::MisplacedOp, op.nameRange, "'{0}' must stand in 'scf.parallel'",
                      op.name);
  }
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
  return check.expect(check.operand(0), Want::Bool) &&
         check.expectPassed(
             FaultKind::YieldMismatch, check.operandsFrom(1), typesOf(loop.results),
             [] { return "the loop gives"; }, loop.nameRange);
}

bool checkScfYield(Check& check) {
  const Op& owner = *check.op.parentOp();
  if (owner.kind == OpKind::ScfExecuteRegion && !check.has(Feature::ExecuteRegionChecksYield))
    return false;
  if (owner.kind != OpKind::ScfWhile && owner.kind != OpKind::ScfParallel) {
    return checkYieldsResults(check);
  }
  return check.expectPassed(
      FaultKind::YieldMismatch, check.op.operands,
      owner.kind == OpKind::ScfWhile ? typesOf(owner.operands) : Types(),
      [] { return "the loop carries"; }, owner.nameRange);
}

constexpr std::array kScfChecks{
    OpCheck{OpKind::ScfCondition, checkCondition},
    OpCheck{OpKind::ScfExecuteRegion, checkNoArguments},
    OpCheck{OpKind::ScfFor, checkFor},
    OpCheck{OpKind::ScfForall, checkForall},
    OpCheck{OpKind::ScfForallInParallel, checkInParallel},
    OpCheck{OpKind::ScfIf, checkIf},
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
