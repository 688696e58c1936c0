#include "core/ir/shapes/slice.h"
#include "core/ir/verify/check.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

bool isExpandShape(const ir::Op& op) {
  return op.kind == ir::OpKind::TensorExpandShape || op.kind == ir::OpKind::MemRefExpandShape;
}

void checkOutputSizes(const OpContext& context, Reporter& out) {
  const ir::Op& op = context.op;
  const auto sizes = ir::staticSizes(op, "static_output_shape");
  if (!sizes) return;
  const Range place = op.findAttr("static_output_shape")->valueRange;
  const Type result = op.results.front().type;
  const ir::Use* next = op.operandGroup("sizes").begin();
  for (const auto [dim, written] : llvm::enumerate(*sizes)) {
    const int64_t inType = result.shape()[dim];
    const int64_t size = written == kDynamic ? ir::constantOf(*next++).value_or(inType) : written;
    if (inType == kDynamic || size == inType) continue;
    out.report(place, "'output_shape' makes dim {0} of the result {1}, but it is {2} in {3}", dim,
               size, inType, result);
    return;
  }
}

}  // namespace

extern const Rule kOutputShapeMismatch{
    .name = "output-shape-mismatch",
    .severity = Severity::Warning,
    .summary = "The `output_shape` of an `expand_shape` contradicts the type of its result.",
    .why =
        "MLIR does not compare them for a tensor, or where a size is a value. Some passes then go "
        "by the type and others by the `output_shape`.",
    .bad = R"(func.func @f(%t: tensor<6xf32>) -> tensor<2x3xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [3, 2] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
)",
    .good = R"(func.func @f(%t: tensor<6xf32>) -> tensor<2x3xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
)",
    .visits = isExpandShape,
    .checkOp = checkOutputSizes,
};

}  // namespace oplens::linter
