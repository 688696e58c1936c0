// LLVM 13's `conv` and `pooling_*`, each as a loop nest over a padded copy of its input.
#include <cmath>

#include "core/exec/interpreter/handlers.h"
#include "core/ir/window_ops.h"

namespace oplens::exec {
namespace {

/// What changes no result.
Scalar paddingValue(const ir::Op& op, ScalarType type) {
  Scalar value = Scalar::zero(type);
  const bool isMax = op.name.ends_with("max");
  if (!isMax && !op.name.ends_with("min")) return value;
  value.bits = type.isFloat() ? Scalar::ofDouble(isMax ? -INFINITY : INFINITY, type).bits
               : isMax        ? llvm::APInt::getSignedMinValue(type.width())
                              : llvm::APInt::getSignedMaxValue(type.width());
  return value;
}

View padded(RunContext& context, const ir::Op& op, const ir::WindowOp& window, const View& input) {
  Indices shape = input.shape;
  for (auto [size, before, after] :
       llvm::zip_equal(shape, window.paddingBefore, window.paddingAfter)) {
    size += before + after;
  }
  View copy = context.allocate(input.element, shape, op.nameRange);
  copy.fill(paddingValue(op, input.element));
  copy.slice(window.paddingBefore, input.shape, Indices(input.rank(), 1)).copyFrom(input);
  return copy;
}

}  // namespace

void runWindowed(Frame& frame, const ir::Op& op) {
  Result<ir::WindowOp, std::string> window = ir::lowerWindowOp(op);
  if (!window) malformed(op, window.error());
  const op::StructuredOp& definition = *window->model.definition;
  op::Arguments& arguments = window->model.arguments;

  SmallVector<View, 3> operands{frame.readable(op.operands[0]), frame.readable(op.operands[1]),
                                frame.writable(op.operands[2])};
  View& input = operands[window->input];
  if (input.element.isComplex()) malformed(op, "it takes no complex numbers");
  if (window->pads()) input = padded(frame.context(), op, *window, input);
  for (auto [argument, view] : llvm::zip_equal(arguments.operands, operands)) {
    argument.shape = view.shape;
  }

  const Result<op::Instance, op::Refusal> instance = op::instantiate(definition, arguments);
  if (!instance) malformed(op, instance.error().message);
  const Indices sizes = loopSizesOf(*instance);
  const NestRun run{
      {sizes, operands, definition.inputCount(), instance->maps, &bodyOf(*instance, op.nameRange)},
      op.name,
      op.nameRange};
  checkAccesses(frame.context(), run, definition);
  runNest(frame.context(), run);
}

}  // namespace oplens::exec
