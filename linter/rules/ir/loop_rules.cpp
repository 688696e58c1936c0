// The warnings about an op's loops and the sizes that they cover.

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/ir/shapes/slice.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

/// The op again, under the author's names. For a message only: it costs far more than the checks.
ir::Structured withNames(const IrContext& context) {
  return *ir::lowerWithNames(context.file, *context.op,
                             context.structured->model.arguments.release);
}

struct Window {
  int64_t reach = 0;  ///< How many positions the windows span.
  int64_t stride = 0;
  unsigned outputLoop = 0;
};

/// Of an index such as `oh * 2 + kh`, over loops of static size.
std::optional<Window> windowOf(const AffineExpr& index, ArrayRef<op::LoopInstance> loops) {
  const std::optional<LinearForm> form =
      index.isBinary() ? linearize(index, loops.size()) : std::nullopt;
  if (!form) return std::nullopt;
  Window window{.reach = ir::addSizes(form->offset, 1)};
  for (const auto [position, step] : llvm::enumerate(form->coefficients)) {
    if (step == 0) continue;
    if (step < 0 || loops[position].size <= 0) return std::nullopt;
    window.reach = ir::addSizes(window.reach, ir::multiplySizes(step, loops[position].size - 1));
    if (loops[position].loop.iterator == op::Iterator::Parallel) {
      window.stride = step;
      window.outputLoop = position;
    }
  }
  if (window.stride == 0 || window.reach == kDynamic) return std::nullopt;
  return window;
}

void checkUnreadInput(const IrContext& context, Reporter& out) {
  if (context.op->kind != ir::OpKind::LinalgNamed) return;
  const op::StructuredOp& definition = *context.structured->model.definition;
  const op::Instance& instance = context.structured->instance;
  if (!definition.hasInterface(op::kConvolutionInterface) || instance.uncheckedMismatch) return;
  const ir::Use& input = context.op->operands[0];
  for (const auto [dim, size] : llvm::enumerate(input.type.shape())) {
    const std::optional<Window> window = windowOf(instance.maps[0].results[dim], instance.loops);
    if (!window || size == kDynamic || size - window->reach < window->stride) continue;
    if (hasIneffectiveAttribute(context)) return;
    const op::LoopInstance& loop = instance.loops[window->outputLoop];
    out.report(input.range,
               "dim {0} of {1} is {2}, but the windows read only the first {3}, at a stride of {4}",
               dim, definition.operands[0].name, size, window->reach, window->stride)
        .note(context.op->operands[loop.source.operand].range,
              formatted("`{0}` is {1} in {2}", loop.loop.name, loop.size,
                        definition.operands[loop.source.operand].name));
    return;
  }
}

/// A loop of a `generic` that comes back to the same element of an output.
struct Revisit {
  unsigned loop = 0;
  unsigned operand = 0;
};

std::optional<Revisit> findRevisit(const IrContext& context, op::Iterator iterator,
                                   function_ref<bool(unsigned operand)> isSuspect) {
  const ir::Op& op = *context.op;
  if (op.kind != ir::OpKind::LinalgGeneric) return std::nullopt;
  const op::Instance& instance = context.structured->instance;
  for (unsigned operand = op.inputs().size(); operand < op.operands.size(); ++operand) {
    for (unsigned loop = 0; loop < instance.loops.size(); ++loop) {
      if (instance.loops[loop].loop.iterator == iterator && instance.loops[loop].size != 1 &&
          !instance.maps[operand].usesDim(loop) && isSuspect(operand)) {
        return Revisit{loop, operand};
      }
    }
  }
  return std::nullopt;
}

/// The word "parallel" of this loop, if the op itself spells its iterator types out.
std::optional<Range> findParallelWord(const IrContext& context, unsigned loop) {
  constexpr StringRef kWord = "parallel";
  const Range list = context.op->findAttr("iterator_types")->valueRange;
  SmallVector<StringRef, 8> entries;
  context.text(list).split(entries, ',');
  if (!context.op->range.contains(list) ||
      entries.size() != context.structured->instance.loops.size()) {
    return std::nullopt;
  }
  const size_t at = entries[loop].rfind(kWord);
  if (at == StringRef::npos) return std::nullopt;
  return Range::of(entries[loop].substr(at, kWord.size()), context.file.text());
}

void checkParallelLoops(const IrContext& context, Reporter& out) {
  const auto revisit = findRevisit(context, op::Iterator::Parallel, [](unsigned) { return true; });
  if (!revisit) return;
  const ir::Use& output = context.op->operands[revisit->operand];
  const std::optional<Range> word = findParallelWord(context, revisit->loop);
  Diagnostic& found = out.report(
      word.value_or(context.op->nameRange),
      "loop `{0}` is parallel, but does not index '{1}', so its iterations write the same element",
      withNames(context).definition->loops[revisit->loop].name, context.text(output.range));
  found.note(output.range, "the output");
  const ArrayRef<AffineMap> outputs =
      ArrayRef(context.structured->instance.maps).drop_front(context.op->inputs().size());
  if (word &&
      llvm::none_of(outputs, [&](const AffineMap& map) { return map.usesDim(revisit->loop); })) {
    found.fix(Safety::Unsafe, "Make it a reduction", Edit::replace(*word, "reduction"));
  }
}

void checkReductions(const IrContext& context, Reporter& out) {
  const auto argument = [&](unsigned operand) -> const ir::Value& {
    return context.op->regions[0].blocks[0]->arguments[operand];
  };
  const auto revisit = findRevisit(context, op::Iterator::Reduction, [&](unsigned operand) {
    return argument(operand).firstUse == nullptr;
  });
  if (!revisit) return;
  const Range unread = argument(revisit->operand).nameRange;
  out.report(context.op->nameRange,
             "loop `{0}` reduces into '{1}', but the body never reads it, so only the last "
             "iteration counts",
             withNames(context).definition->loops[revisit->loop].name,
             context.text(context.op->operands[revisit->operand].range))
      .note(unread, formatted("'{0}' is the value so far", context.text(unread)));
}

void checkUncheckedSizes(const IrContext& context, Reporter& out) {
  if (context.structured == nullptr || !context.structured->instance.uncheckedMismatch) return;
  const ir::Structured named = withNames(context);
  ir::Fault fault = ir::faultOf(
      *context.op, *op::instantiate(*named.definition, named.arguments)->uncheckedMismatch);
  out.report(fault.range, "{0}; MLIR does not check this, because a loop is dynamic", fault.message)
      .notes = std::move(fault.notes);
}

constexpr std::array kLoopRules{
    Rule{
        .name = "unread-input",
        .severity = Severity::Warning,
        .summary = "The windows of a convolution or a pooling leave a whole stride or more of its "
                   "input unread.",
        .why = "MLIR asks only that the windows fit inside the input. A forgotten `strides` looks "
               "exactly like this.",
        .bad =
            R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_max
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
        .good =
            R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
        .checkIr = checkUnreadInput,
    },
    Rule{
        .name = "parallel-dim-not-in-output",
        .severity = Severity::Warning,
        .summary = "A `parallel` loop of a `linalg.generic` does not occur in an output's map.",
        .why = "Iterations that are declared independent then write the same element, so tiling or "
               "vectorizing the op changes its result.",
        .fix = "Marks the loop as a `reduction`, if no output uses it.",
        .bad = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
        .checkIr = checkParallelLoops,
    },
    Rule{
        .name = "reduction-ignores-output",
        .severity = Severity::Warning,
        .summary = "A `linalg.generic` reduces into an output that its body never reads.",
        .why = "Each iteration overwrites the one before, so only the last survives.",
        .bad = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %x, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
        .checkIr = checkReductions,
    },
    Rule{
        .name = "unchecked-shape-mismatch",
        .severity = Severity::Warning,
        .summary = "Static sizes contradict each other in an op that also has a dynamic loop.",
        .why = "One dynamic range turns off all of MLIR's size checks for the op, so the mistake "
               "shows only at run time.",
        .bad = R"(func.func @f(%a: memref<?x8xf32>, %b: memref<6x5xf32>, %c: memref<?x5xf32>) {
  linalg.matmul
      ins(%a, %b : memref<?x8xf32>, memref<6x5xf32>) outs(%c : memref<?x5xf32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<?x8xf32>, %b: memref<8x5xf32>, %c: memref<?x5xf32>) {
  linalg.matmul
      ins(%a, %b : memref<?x8xf32>, memref<8x5xf32>) outs(%c : memref<?x5xf32>)
  return
}
)",
        .checkIr = checkUncheckedSizes,
    },
};

}  // namespace

ArrayRef<Rule> loopRules() { return kLoopRules; }

}  // namespace oplens::linter
