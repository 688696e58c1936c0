// Every op that lowers to the op model: named ops, `generic`, `map` and their like.
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/interpreter/lower_region.h"
#include "core/exec/registers/activation.h"
#include "core/ir/window_ops.h"
#include "core/types/feature.h"

namespace oplens::exec {
namespace {

View operandView(Frame& frame, const ir::Op& op, const ir::Use& use, bool isOutput) {
  elementOf(op, typeOf(use));
  if (typeOf(use).isVector()) {
    const View vector = frame.readable(use);
    if (isOutput || !has(frame.machine().facts->releaseOf(op), Feature::VectorIsOneElement)) {
      cannotEvaluate(op.nameRange, "a Linalg op that loops over the lanes of a vector");
    }
    return vector.asVectors(vector.rank());
  }
  if (typeOf(use).isShaped()) return isOutput ? frame.writable(use) : frame.readable(use);
  return frame.context().cellWith(frame.scalar(use), op.nameRange);
}

const op::Instance& instanceFor(const ir::Op& op, Machine::Prepared& prepared,
                                ArrayRef<View> operands) {
  op::Arguments& arguments = prepared.model.arguments;
  for (const auto [type, view] : llvm::zip(arguments.operands, operands)) {
    if (type.shape != view.shape) prepared.instance.reset();
    type.shape = view.shape;
  }
  if (prepared.instance) return *prepared.instance;
  Result<op::Instance, op::Refusal> instance =
      op::instantiate(*prepared.model.definition, arguments);
  if (!instance) {
    const ir::Fault fault = ir::faultOf(op, instance.error());
    undefinedBehaviour(fault.range, "at run time " + fault.message, fault.notes);
  }
  return prepared.instance.emplace(std::move(*instance));
}

/// An operand counts only if its map is sure to reach all of its elements.
void noteAccesses(Frame& frame, const ir::Op& op, const LoopNest& nest) {
  if (!frame.machine().races.isWatching() || llvm::is_contained(nest.sizes, 0)) return;
  for (const auto [position, use, view, map] :
       llvm::enumerate(op.operands, nest.operands, nest.maps)) {
    if (!typeOf(use).isMemRef() || !map.isProjectedPermutation()) continue;
    frame.noteAccess(use, position < nest.inputCount ? Access::Read : Access::Write, view);
  }
}

/// Runs a region that holds more than scalar ops: loads, loops, calls.
void interpretPoint(Frame& frame, const ir::Op& op, ArrayRef<View> outputs,
                    ArrayRef<Scalar> elements, SmallVectorImpl<Scalar>& yields) {
  Values values = frame.run(op.regions.front(), Values(elements.begin(), elements.end()));
  if (values.size() != outputs.size()) malformed(op, "its body must yield a value for each output");
  for (const auto [value, output] : llvm::zip(values, outputs)) {
    yields.push_back(yieldedScalar(op, {std::move(value)}, output.element));
  }
  for (const ir::Use& use : op.operands) {
    if (typeOf(use).isMemRef()) frame.readable(use);  // The body may have freed it.
  }
}

}  // namespace

void runStructured(Frame& frame, const ir::Op& op) {
  if (ir::isWindowOp(op)) return runWindowed(frame, op);
  Machine& machine = frame.machine();
  Machine::Prepared& prepared = machine.prepared(op);
  const op::StructuredOp& definition = *prepared.model.definition;
  const unsigned inputCount = definition.inputCount();
  SmallVector<View, 4> operands;
  for (const ir::Use& use : op.operands) {
    operands.push_back(operandView(frame, op, use, operands.size() >= inputCount));
  }

  // A body that calls back into this op may instantiate it anew, so such a body keeps a copy.
  const op::Instance* instance = &instanceFor(op, prepared, operands);
  std::optional<op::Instance> ownInstance;
  const Indices sizes = loopSizesOf(*instance);
  NestRun run{{sizes, operands, inputCount, instance->maps}, op.name, op.nameRange};
  checkAccesses(machine.context, run, definition);
  noteAccesses(frame, op, run.nest);

  const auto interpret = [&](ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                             SmallVectorImpl<Scalar>& yields) {
    const llvm::SaveAndRestore current(frame.point, point);
    interpretPoint(frame, op, run.nest.outputs(), elements, yields);
  };
  std::optional<LoweredRegion> lowered;
  std::optional<registers::PointCode> compiled;
  const bool hasVectors = llvm::any_of(op.operands, [](const ir::Use& use) {
    return typeOf(use).isVector() || typeOf(use).element().isVector();
  });
  if (hasVectors) {
    instance = &ownInstance.emplace(*instance);
    run.nest.maps = instance->maps;
  } else if (op.regions.empty() || op.regions.front().blocks.empty()) {
    run.nest.body = &bodyOf(*instance, op.nameRange);
  } else if (lowered = lowerRegion(frame, op.regions.front(), run.nest); lowered) {
    run.nest.body = &lowered->program;
    run.ranges = lowered->ranges;
  } else {
    instance = &ownInstance.emplace(*instance);
    run.nest.maps = instance->maps;
    run.region = interpret;
    if (frame.activation() != nullptr) compiled = frame.activation()->pointCodeOf(op, run.nest);
    if (compiled) run.compiledRegion = &*compiled;
  }
  if (hasVectors) {
    runOnVectorElements(frame, op, run.nest, *instance);
  } else if (machine.tracing) {
    machine.tracing->runStructured(op, run, definition, *instance);
  } else {
    runNest(machine.context, run);
  }

  Values results;
  for (size_t operand = inputCount; operand < operands.size(); ++operand) {
    if (typeOf(op.operands[operand]).isTensor()) results.emplace_back(std::move(operands[operand]));
  }
  frame.setResults(op, std::move(results));
}

}  // namespace oplens::exec
