#include "core/exec/structured/run_nest.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/types/type.h"

namespace oplens::exec {
namespace {

using Kind = ScalarInstruction::Kind;

bool anyInstruction(const ScalarProgram& body, function_ref<bool(const ScalarInstruction&)> test) {
  return llvm::any_of(body.instructions, [&](const ScalarInstruction& instruction) {
    return instruction.kind == Kind::Apply && test(instruction);
  });
}

/// The elements that the nest reaches in an operand, if they form a box.
std::optional<View> reachedPart(const LoopNest& nest, unsigned operand) {
  Indices offsets;
  Indices sizes;
  Indices loops;
  for (const AffineExpr& result : nest.maps[operand].results) {
    const std::optional<unsigned> loop = result.asDim();
    if (loop ? llvm::is_contained(loops, *loop) : !result.asConstant()) return std::nullopt;
    if (loop) loops.push_back(*loop);
    offsets.push_back(result.asConstant().value_or(0));
    sizes.push_back(loop ? nest.sizes[*loop] : 1);
  }
  return nest.operands[operand].slice(offsets, sizes, Indices(sizes.size(), 1));
}

bool sharesBuffer(const LoopNest& nest, unsigned operand) {
  return llvm::count_if(nest.operands, [&](const View& other) {
           return other.buffer == nest.operands[operand].buffer;
         }) > 1;
}

/// If the only output comes out wholly undefined, whatever the values, marks it so. A large matmul
/// of uninitialised operands would otherwise take minutes to compute nothing.
bool spreadUndefined(const LoopNest& nest) {
  const ScalarProgram& body = *nest.body;
  const bool isPlain = !anyInstruction(body, [](const ScalarInstruction& instruction) {
    return instruction.op == ScalarOp::Select || canTrap(instruction.op);
  });
  if (!isPlain || nest.outputs().size() != 1) return false;
  // Nothing stands for an origin that differs from point to point.
  std::vector<std::optional<Origin>> origins;
  for (const ScalarInstruction& instruction : body.instructions) {
    std::optional<Origin> origin = Origin();
    if (instruction.kind == Kind::Argument) {
      const Buffer& buffer = *nest.operands[instruction.immediate].buffer;
      origin = buffer.uniformOrigin();
      if (!*origin && !buffer.isDefined()) origin.reset();
    }
    for (const ScalarId operand : instruction.operands) {
      if (origin == Origin()) origin = origins[operand];
    }
    origins.push_back(origin);
  }
  const Origin origin = origins[body.yields.front()].value_or(Origin());
  const std::optional<View> written = origin ? reachedPart(nest, nest.inputCount) : std::nullopt;
  if (written) written->setOrigin(origin);
  return written.has_value();
}

bool suitsFastEngine(const LoopNest& nest) {
  if (hasFlags(*nest.body)) return false;
  for (unsigned operand = 0; operand < nest.operands.size(); ++operand) {
    const View& view = nest.operands[operand];
    if (view.buffer->isDefined()) continue;
    const std::optional<View> reached = reachedPart(nest, operand);
    if (readsOperand(*nest.body, operand)) {
      if (!reached.value_or(view).isDefined()) return false;
    } else if (operand >= nest.inputCount && !reached && !view.isDefined()) {
      return false;  // There would be no telling which of its elements were written.
    }
  }
  return true;
}

/// False if the outputs are as good as untouched, and the exact engine must do the work.
bool tryFastEngine(RunContext& context, const NestRun& run) {
  const LoopNest& nest = run.nest;
  const bool mayFault = canFault(*nest.body);
  SmallVector<std::pair<const View*, View>, 2> backups;
  for (unsigned operand = nest.inputCount; mayFault && operand < nest.operands.size(); ++operand) {
    if (!readsOperand(*nest.body, operand) && !sharesBuffer(nest, operand)) continue;
    const View& output = nest.operands[operand];
    std::optional<View> backup = View::allocate(context.budget(), output.element, output.shape);
    if (!backup) return false;
    backup->copyFrom(output);
    backups.emplace_back(&output, std::move(*backup));
  }

  RunContext::Work work(context, run.name);
  const FastResult result = runFast(nest, [&](double done) {
    work.reach(done);
    return context.keepGoing();
  });
  if (result == FastResult::Cancelled) RunContext::cancel();
  if (result == FastResult::Faulted) {
    for (const auto& [output, backup] : backups) output->copyFrom(backup);
  }
  if (result != FastResult::Done) return false;
  for (unsigned operand = nest.inputCount; operand < nest.operands.size(); ++operand) {
    if (const std::optional<View> written = reachedPart(nest, operand)) written->setOrigin({});
  }
  return true;
}

/// `work` gives false if it was cancelled.
void withProgress(RunContext& context, StringRef name, function_ref<bool(KeepGoing)> work) {
  RunContext::Work progress(context, name);
  const bool finished = work([&](double done) {
    progress.reach(done);
    return context.keepGoing();
  });
  if (!finished) RunContext::cancel();
}

bool fitsRegisters(const ScalarProgram& body) {
  return llvm::all_of(body.instructions, [](const ScalarInstruction& instruction) {
    return registers::fitsRegister(instruction.type);
  });
}

/// A point at which an index leaves `[0, size)`, if there is one.
std::optional<Indices> findEscape(RunContext& context, const AffineExpr& index, int64_t size,
                                  ArrayRef<int64_t> loopSizes) {
  const auto escapes = [&](ArrayRef<int64_t> point) {
    const int64_t at = index.evaluate(point).value_or(-1);
    return at < 0 || at >= size;
  };
  Indices point(loopSizes.size(), 0);
  const std::optional<LinearForm> linear = linearize(index, loopSizes.size());
  // The corners of a linear index tell all, as long as nothing between them can wrap.
  const auto isSmall = [&](int64_t factor) { return -size <= factor && factor <= size; };
  if (linear && size <= INT32_MAX && llvm::all_of(linear->coefficients, isSmall)) {
    for (const bool highest : {false, true}) {
      for (size_t loop = 0; loop < point.size(); ++loop) {
        const int64_t factor = linear->coefficients[loop];
        point[loop] = (highest ? factor > 0 : factor < 0) ? loopSizes[loop] - 1 : 0;
      }
      if (escapes(point)) return point;
    }
    return std::nullopt;
  }
  Indices usedSizes(loopSizes);
  for (unsigned loop = 0; loop < usedSizes.size(); ++loop) {
    if (!index.usesDim(loop)) usedSizes[loop] = 1;
  }
  do {
    context.tick();
    if (escapes(point)) return point;
  } while (advance(point, usedSizes));
  return std::nullopt;
}

}  // namespace

void runNest(RunContext& context, const NestRun& run) {
  const LoopNest& nest = run.nest;
  if (llvm::is_contained(nest.sizes, 0)) return;
  context.spend(View{.shape = Indices(nest.sizes)}.count());
  if (run.compiledRegion != nullptr) {
    return withProgress(context, run.name, [&](KeepGoing keepGoing) {
      return registers::runPoints(nest, *run.compiledRegion, keepGoing);
    });
  }
  if (nest.body == nullptr) return runPointByPoint(context, run, run.region);
  if (spreadUndefined(nest)) return;
  const bool wantsFast = context.request().engine == Engine::Fast;
  if (wantsFast && suitsFastEngine(nest) && tryFastEngine(context, run)) return;
  if (wantsFast && !context.writer && fitsRegisters(*nest.body)) {
    return withProgress(context, run.name, [&](KeepGoing keepGoing) {
      return registers::runPoints(nest, run.where, run.ranges, keepGoing);
    });
  }
  ProgramBody body(*nest.body, run.where, run.ranges);
  runPointByPoint(context, run, body);
}

void runPointByPoint(RunContext& context, const NestRun& run, PointBody body) {
  withProgress(context, run.name,
               [&](KeepGoing keepGoing) { return runExact(run.nest, body, keepGoing); });
}

void checkAccesses(RunContext& context, const NestRun& run, const op::StructuredOp& definition) {
  const LoopNest& nest = run.nest;
  if (llvm::is_contained(nest.sizes, 0)) return;
  for (const auto [operand, view, map] : llvm::zip(definition.operands, nest.operands, nest.maps)) {
    for (const auto [index, size] : llvm::zip(map.results, view.shape)) {
      const std::optional<Indices> point = findEscape(context, index, size, nest.sizes);
      if (!point) continue;
      undefinedBehaviour(run.where,
                         formatted("{0}{1} is out of bounds: {0} has the shape {2}", operand.name,
                                   indexText(accessedIndex(map, *point)), shapeText(view.shape)));
    }
  }
}

const ScalarProgram& bodyOf(const op::Instance& instance, Range where) {
  if (!instance.body) {
    if (instance.undefinedFunction.empty()) cannotEvaluate(where, "an op on these element types");
    cannotEvaluate(where,
                   formatted("the function '{0}', for which the configuration has no formula",
                             instance.undefinedFunction));
  }
  for (const ScalarInstruction& instruction : instance.body->instructions) {
    if (isSupported(instruction.type)) continue;
    if (instruction.type.isOpaque()) cannotEvaluate(where, "elements that are not numbers");
    cannotEvaluate(where, formatted("values of type {0}", instruction.type));
  }
  return *instance.body;
}

bool hasFlags(const ScalarProgram& body) {
  return anyInstruction(body, [](const ScalarInstruction& instruction) {
    return hasFlags(instruction.op, instruction.immediate);
  });
}

bool canFault(const ScalarProgram& body) {
  if (llvm::any_of(body.instructions, isLookup)) return true;
  return anyInstruction(body, [&](const ScalarInstruction& instruction) {
    if (!canTrap(instruction.op)) return canFail(instruction.op);
    const ScalarInstruction& divisor = body.instructions[instruction.operands.back()];
    return divisor.kind != Kind::Constant || !divisor.bits.isStrictlyPositive();
  });
}

Indices loopSizesOf(const op::Instance& instance) {
  Indices sizes;
  for (const op::LoopInstance& loop : instance.loops) sizes.push_back(loop.size);
  return sizes;
}

bool readsOperand(const ScalarProgram& body, unsigned operand) {
  return llvm::is_contained(body.yields, operand) ||
         llvm::any_of(body.instructions, [&](const ScalarInstruction& instruction) {
           return llvm::is_contained(instruction.operands, operand);
         });
}

}  // namespace oplens::exec
