// The ops of func, cf and scf. Parallel loops run in row-major order on one thread.
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

const ir::Op& functionNamedBy(Frame& frame, const ir::Op& op, StringRef attribute) {
  const ir::Op* function = frame.machine().facts->symbolNamedBy(op, attribute);
  if (function == nullptr || function->kind != OpKind::Func) {
    malformed(op, "it names no function of the func dialect");
  }
  return *function;
}

void call(Frame& frame, const ir::Op& op) {
  const ir::Op& callee = functionNamedBy(frame, op, "callee");
  frame.setResults(op, frame.machine().call(callee, frame.take(op.operands), op));
}

void callIndirect(Frame& frame, const ir::Op& op) {
  const auto* callee = std::get_if<const ir::Op*>(&frame.slot(*op.operand("callee").value));
  if (callee == nullptr) malformed(op, "its callee is no function");
  frame.setResults(op, frame.machine().call(**callee, frame.take(op.operandGroup("operands")), op));
}

void assertion(Frame& frame, const ir::Op& op) {
  if (frame.definedScalar(op.operand("condition")).bits.isOne()) return;
  throw Stop{Stop::Kind::AssertionFailed, op.nameRange,
             "assertion failed: " + printable(op.attr("msg").asString().value_or(""))};
}

void conversionCast(Frame& frame, const ir::Op& op) {
  const bool changesNothing = llvm::all_of_zip(
      op.operands, op.results,
      [](const ir::Use& from, const ir::Value& to) { return typeOf(from) == to.type; });
  if (!changesNothing) malformed(op, "it stands for a conversion that has no meaning yet");
  frame.setResults(op, frame.take(op.operands));
}

void forLoop(Frame& frame, const ir::Op& op) {
  const bool isUnsigned = static_cast<bool>(op.attr("unsignedCmp"));
  const ScalarType type = frame.scalar(op.operand("lower")).type;
  // Two more bits keep the counter from wrapping past the upper bound.
  const auto bound = [&](StringRef name) {
    const llvm::APInt& bits = frame.definedScalar(op.operand(name)).bits;
    return isUnsigned ? bits.zext(type.width() + 2) : bits.sext(type.width() + 2);
  };
  const llvm::APInt lower = bound("lower");
  const llvm::APInt upper = bound("upper");
  const llvm::APInt step = bound("step");
  if (!step.isStrictlyPositive()) {
    undefinedBehaviour(op.operand("step").range, "the step of a loop must be positive");
  }
  RunContext::Work work(frame.context(), op.name);
  const double share = step.roundToDouble() / (upper - lower).roundToDouble();
  double done = 0;
  Values carried = frame.take(op.operandGroup("inits"));
  for (llvm::APInt at = lower; at.slt(upper); at += step, work.reach(done += share)) {
    carried.insert(carried.begin(), Scalar{type, at.trunc(type.width())});
    frame.runInPlace(op.regions.front(), carried);
  }
  frame.setResults(op, std::move(carried));
}

void whileLoop(Frame& frame, const ir::Op& op) {
  Values carried = frame.take(op.operands);
  for (;;) {
    frame.runInPlace(op.regions[0], carried);
    const Scalar* first = carried.empty() ? nullptr : std::get_if<Scalar>(&carried.front());
    if (first == nullptr) malformed(op, "its first region must end in scf.condition");
    const bool repeats = goesOn(op, *first);
    carried.erase(carried.begin());
    if (!repeats) return frame.setResults(op, std::move(carried));
    frame.runInPlace(op.regions[1], carried);
  }
}

void ifElse(Frame& frame, const ir::Op& op) {
  const bool holds = frame.definedScalar(op.operand("condition")).bits.isOne();
  frame.setResults(op, frame.run(op.regions[holds ? 0 : 1]));
}

void indexSwitch(Frame& frame, const ir::Op& op) {
  const Indices cases = integersOf(op, "cases");
  if (cases.size() + 1 != op.regions.size()) malformed(op, "it needs a region for each case");
  const auto* found = llvm::find(cases, frame.index(op.operand("value")));
  frame.setResults(op, frame.run(op.regions[found == cases.end() ? 0 : found - cases.begin() + 1]));
}

void parallelLoop(Frame& frame, const ir::Op& op) {
  Values totals = frame.take(op.operandGroup("inits"));
  forEachParallelPoint(
      frame, op, frame.indices(op.operandGroup("lower")), frame.indices(op.operandGroup("upper")),
      frame.indices(op.operandGroup("steps")), [&](ArrayRef<int64_t> point) {
        const llvm::SaveAndRestore turn(frame.reductions, MutableArrayRef<Value>(totals));
        frame.run(op.regions.front(), indexValues(point));
      });
  frame.setResults(op, std::move(totals));
}

void reduce(Frame& frame, const ir::Op& op) {
  for (const auto [use, region] : llvm::zip(op.operands, op.regions)) {
    if (frame.reductions.empty()) malformed(op, "its loop has no result for it");
    Value& total = frame.reductions.front();
    frame.reductions = frame.reductions.drop_front();
    Values combined = frame.run(region, {std::move(total), frame.take(use)});
    if (combined.size() != 1) malformed(op, "each region must return one value");
    total = std::move(combined.front());
  }
}

void forall(Frame& frame, const ir::Op& op) {
  const auto bounds = [&](StringRef attribute, StringRef group) {
    return withOperands(frame, op, integersOf(op, attribute), op.operandGroup(group));
  };
  const ir::Region& body = op.regions.front();
  const ArrayRef<ir::Use> outputs = op.operandGroup("outputs");
  if (body.blocks.empty() || body.blocks.front()->arguments.size() < outputs.size()) {
    malformed(op, "its body needs an argument for each output");
  }
  const ArrayRef<ir::Value> shared = body.blocks.front()->arguments.take_back(outputs.size());
  for (const auto [argument, use] : llvm::zip(shared, outputs))
    frame.set(argument, frame.writable(use));
  forEachParallelPoint(frame, op, bounds("staticLowerBound", "lower"),
                       bounds("staticUpperBound", "upper"), bounds("staticStep", "steps"),
                       [&](ArrayRef<int64_t> point) { frame.run(body, indexValues(point)); });
  Values results;
  for (const ir::Value& argument : shared)
    results.push_back(std::exchange(frame.slot(argument), {}));
  frame.setResults(op, std::move(results));
}

void runOnce(Frame& frame, const ir::Op& op) {
  frame.setResults(op, frame.run(op.regions.front()));
}

}  // namespace

Handler controlHandler(OpKind kind) {
  switch (kind) {
    case OpKind::FuncCall:
      return call;
    case OpKind::FuncCallIndirect:
      return callIndirect;
    case OpKind::FuncConstant:
      return [](Frame& frame, const ir::Op& op) {
        frame.setResult(op, &functionNamedBy(frame, op, "value"));
      };
    case OpKind::CfAssert:
      return assertion;
    case OpKind::UnrealizedConversionCast:
      return conversionCast;
    case OpKind::ScfFor:
      return forLoop;
    case OpKind::ScfWhile:
      return whileLoop;
    case OpKind::ScfIf:
      return ifElse;
    case OpKind::ScfIndexSwitch:
      return indexSwitch;
    case OpKind::ScfParallel:
      return parallelLoop;
    case OpKind::ScfReduce:
      return reduce;
    case OpKind::ScfForall:
      return forall;
    case OpKind::ScfExecuteRegion:
    case OpKind::ScfForallInParallel:
      return runOnce;
    case OpKind::VectorPrint:
      return runVectorPrint;
    default:
      return nullptr;
  }
}

bool goesOn(const ir::Op& loop, const Scalar& condition) {
  if (condition.undefined)
    usedUndefined(loop.nameRange, "the loop's condition", condition.undefined);
  return condition.bits.isOne();
}

void forEachPoint(Frame& frame, const ir::Op& op, ArrayRef<int64_t> lower, ArrayRef<int64_t> upper,
                  ArrayRef<int64_t> steps, function_ref<void(ArrayRef<int64_t>)> visit) {
  if (lower.size() != upper.size() || lower.size() != steps.size()) {
    malformed(op, "it needs two bounds and a step for each loop");
  }
  if (llvm::any_of(steps, [](int64_t step) { return step <= 0; })) {
    undefinedBehaviour(op.nameRange, "the step of a loop must be positive");
  }
  Indices turns;
  double total = 1;
  for (const auto [from, to, step] : llvm::zip(lower, upper, steps)) {
    if (from >= to) return;
    const uint64_t further = (static_cast<uint64_t>(to) - static_cast<uint64_t>(from) - 1) / step;
    turns.push_back(static_cast<int64_t>(std::min<uint64_t>(further + 1, INT64_MAX)));
    total *= static_cast<double>(turns.back());
  }
  RunContext::Work work(frame.context(), op.name);
  double done = 0;
  Indices point(lower.size());
  forEachIndex(turns, [&](ArrayRef<int64_t> turn) {
    for (size_t loop = 0; loop < point.size(); ++loop) {
      point[loop] =
          static_cast<int64_t>(lower[loop] + static_cast<uint64_t>(turn[loop]) * steps[loop]);
    }
    visit(point);
    work.reach(++done / total);
  });
}

void forEachParallelPoint(Frame& frame, const ir::Op& op, ArrayRef<int64_t> lower,
                          ArrayRef<int64_t> upper, ArrayRef<int64_t> steps,
                          function_ref<void(ArrayRef<int64_t>)> visit) {
  Races::Loop loop(frame.machine().races, op);
  forEachPoint(frame, op, lower, upper, steps, [&](ArrayRef<int64_t> point) {
    loop.startIteration(point);
    visit(point);
  });
}

}  // namespace oplens::exec
