#include <cstdint>
#include <optional>

#include "core/ir/shapes/slice.h"
#include "linter/ir_lint.h"
#include "linter/rules/ir/attribute_effects.h"

namespace oplens::linter {
namespace {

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

void checkUnreadInput(const OpContext& context, Reporter& out) {
  if (context.op.kind != ir::OpKind::LinalgNamed) return;
  const op::StructuredOp& definition = *context.structured->model.definition;
  const op::Instance& instance = context.structured->instance;
  if (!definition.hasInterface(op::kConvolutionInterface) || instance.uncheckedMismatch) return;
  const ir::Use& input = context.op.operands[0];
  for (const auto [dim, size] : llvm::enumerate(input.type.shape())) {
    const std::optional<Window> window = windowOf(instance.maps[0].results[dim], instance.loops);
    if (!window || size == kDynamic || size - window->reach < window->stride) continue;
    if (hasIneffectiveAttribute(context)) return;
    const op::LoopInstance& loop = instance.loops[window->outputLoop];
    out.report(input.range,
               "dim {0} of {1} is {2}, but the windows read only the first {3}, at a stride of {4}",
               dim, definition.operands[0].name, size, window->reach, window->stride)
        .note(context.op.operands[loop.source.operand].range,
              formatted("`{0}` is {1} in {2}", loop.loop.name, loop.size,
                        definition.operands[loop.source.operand].name));
    return;
  }
}

}  // namespace

extern const Rule kUnreadInput{
    .name = "unread-input",
    .severity = Severity::Warning,
    .summary =
        "The windows of a convolution or a pooling leave a whole stride or more of its "
        "input unread.",
    .why =
        "MLIR asks only that the windows fit inside the input. A forgotten `strides` looks "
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
    .visits = ir::isStructured,
    .checkOp = checkUnreadInput,
};

}  // namespace oplens::linter
