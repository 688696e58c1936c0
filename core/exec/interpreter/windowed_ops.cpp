// LLVM 13's `conv`, `pooling_max`, `pooling_min` and `pooling_sum`. They take any rank and a
// padding, so they have no formula: each becomes a loop nest over a padded copy of its input.
#include <cmath>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {
namespace {

/// The windowed dims of the input start at `firstDim`.
struct Window {
  Indices strides;
  Indices dilations;
  Indices padding;  ///< Low and high for each dim.
  unsigned firstDim = 0;

  Window(const ir::Op& op, unsigned count, unsigned firstDim)
      : strides(op.attr("strides").asIntegers().value_or(Indices(count, 1))),
        dilations(op.attr("dilations").asIntegers().value_or(Indices(count, 1))),
        padding(op.attr("padding").asIntegers().value_or(Indices(2 * count, 0))),
        firstDim(firstDim) {
    if (strides.size() != count || dilations.size() != count || padding.size() != 2 * count ||
        llvm::any_of(padding, [](int64_t size) { return size < 0 || size > INT32_MAX; })) {
      malformed(op, "it needs a stride, a dilation and two paddings for each window dim");
    }
  }

  AffineExpr index(unsigned dim, unsigned outputLoop, unsigned windowLoop) const {
    return AffineExpr::dim(outputLoop) * AffineExpr::constant(strides[dim]) +
           AffineExpr::dim(windowLoop) * AffineExpr::constant(dilations[dim]);
  }

  View padded(RunContext& context, const View& input, const Scalar& value, Range where) const {
    Indices shape = input.shape;
    Indices low(input.rank(), 0);
    for (size_t dim = 0; dim < strides.size(); ++dim) {
      low[firstDim + dim] = padding[2 * dim];
      shape[firstDim + dim] += padding[2 * dim] + padding[2 * dim + 1];
    }
    View copy = context.allocate(input.element, shape, where);
    copy.fill(value);
    copy.slice(low, input.shape, Indices(input.rank(), 1)).copyFrom(input);
    return copy;
  }
};

void run(Frame& frame, const ir::Op& op, const LoopNest& nest, ArrayRef<StringRef> names) {
  op::StructuredOp definition;
  for (const StringRef name : names) definition.operands.push_back({.name = name.str()});
  const NestRun nestRun{nest, op.name, op.nameRange};
  checkAccesses(frame.context(), nestRun, definition);
  runNest(frame.context(), nestRun);
}

/// The loops are the batch, the output's positions, the features, the channels and the window.
void convolve(Frame& frame, const ir::Op& op, const View& filter, const View& input,
              const View& output) {
  if (output.rank() < 2 || filter.element != output.element) malformed(op, "its types disagree");
  const unsigned rank = output.rank();
  const unsigned count = rank - 2;
  const Window window(op, count, 1);
  Indices sizes = output.shape;
  sizes.push_back(filter.shape[count]);
  sizes.append(filter.shape.begin(), filter.shape.begin() + count);
  SmallVector<AffineMap, 3> maps(3, AffineMap::identity(sizes.size()));
  maps[0].results.erase(maps[0].results.begin(), maps[0].results.begin() + rank + 1);
  maps[0].results.insert(maps[0].results.end(), {AffineExpr::dim(rank), AffineExpr::dim(rank - 1)});
  maps[1].results.resize(rank);
  for (unsigned dim = 0; dim < count; ++dim) {
    maps[1].results[1 + dim] = window.index(dim, 1 + dim, rank + 1 + dim);
  }
  maps[1].results.back() = AffineExpr::dim(rank);
  maps[2].results.resize(rank);

  const ScalarType type = output.element;
  ScalarProgram body;
  for (const unsigned operand : {0, 1, 2}) body.argument(operand, type);
  const ScalarId product =
      body.apply(type.isFloat() ? ScalarOp::MulF : ScalarOp::MulI, type, {0, 1});
  body.yields = {body.apply(type.isFloat() ? ScalarOp::AddF : ScalarOp::AddI, type, {product, 2})};
  const View padded = window.padded(frame.context(), input, Scalar::zero(type), op.nameRange);
  run(frame, op, {sizes, {filter, padded, output}, 2, maps, &body}, {"filter", "input", "output"});
}

void pool(Frame& frame, const ir::Op& op, const View& input, const View& extent,
          const View& output) {
  const unsigned rank = output.rank();
  const Window window(op, rank, 0);
  Indices sizes = output.shape;
  sizes.append(extent.shape);
  SmallVector<AffineMap, 2> maps(2, AffineMap::identity(2 * rank));
  for (AffineMap& map : maps) map.results.resize(rank);
  for (unsigned dim = 0; dim < rank; ++dim)
    maps[0].results[dim] = window.index(dim, dim, rank + dim);

  const ScalarType type = output.element;
  ScalarProgram body;
  for (const unsigned operand : {0, 1}) body.argument(operand, type);
  Scalar outside = Scalar::zero(type);
  if (op.name.ends_with("sum")) {
    body.yields = {body.apply(type.isFloat() ? ScalarOp::AddF : ScalarOp::AddI, type, {1, 0})};
  } else {
    const bool isMax = op.name.ends_with("max");
    const uint32_t predicate =
        type.isFloat() ? static_cast<uint32_t>(isMax ? FloatPredicate::Ogt : FloatPredicate::Olt)
                       : static_cast<uint32_t>(isMax ? IntPredicate::Sgt : IntPredicate::Slt);
    const ScalarId keeps = body.apply(type.isFloat() ? ScalarOp::CmpF : ScalarOp::CmpI,
                                      ScalarType::i1(), {1, 0}, predicate);
    body.yields = {body.apply(ScalarOp::Select, type, {keeps, 1, 0})};
    outside.bits = type.isFloat() ? Scalar::ofDouble(isMax ? -INFINITY : INFINITY, type).bits
                   : isMax        ? llvm::APInt::getSignedMinValue(type.width())
                                  : llvm::APInt::getSignedMaxValue(type.width());
  }
  const View padded = window.padded(frame.context(), input, outside, op.nameRange);
  run(frame, op, {sizes, {padded, output}, 1, maps, &body}, {"input", "output"});
}

}  // namespace

bool runWindowed(Frame& frame, const ir::Op& op) {
  const bool isConv = op.name == "linalg.conv";
  if (!isConv && op.name != "linalg.pooling_max" && op.name != "linalg.pooling_min" &&
      op.name != "linalg.pooling_sum") {
    return false;
  }
  if (op.operands.size() != 3) malformed(op, "it takes three operands");
  const View& first = frame.readable(op.operands[0]);
  const View& second = isConv ? frame.readable(op.operands[1]) : frame.view(op.operands[1]);
  const View output = frame.writable(op.operands[2]);
  if (first.rank() != output.rank() || second.rank() != output.rank() ||
      (isConv ? second : first).element != output.element || output.element.isComplex()) {
    malformed(op, "its operands must have one rank and one real element type");
  }
  (isConv ? convolve : pool)(frame, op, first, second, output);
  return true;
}

}  // namespace oplens::exec
