// The ops that compute on vectors. Each is a loop nest, as a Linalg op is, and so has the same
// order of arithmetic: the accumulator first, then the lanes in loop order.
#include <utility>

#include <llvm/ADT/Sequence.h>

#include "core/exec/vector/vector_ops.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec {
namespace {

using ir::OpKind;
using Loops = SmallVector<unsigned, 4>;

struct LoopOperand {
  View lanes;
  Loops loops;                   ///< The loop that indexes each dim.
  const ir::Use* use = nullptr;  ///< Null if the lanes are not an operand's.
};

Loops firstLoops(unsigned count) { return llvm::to_vector<4>(llvm::seq(count)); }

LoopOperand loopOperand(Frame& frame, const ir::Use& use, Loops loops) {
  return {lanesOf(frame, use), std::move(loops), &use};
}

/// Gives the new value of the output's lane. The ids of the operands' lanes are 0, 1 and so on.
using BodyBuilder = function_ref<ScalarId(ScalarProgram& body, ScalarId accumulator)>;

/// Updates the output at each point that the frame's mask, if there is one, selects.
void runLoops(Frame& frame, const ir::Op& op, ArrayRef<int64_t> sizes,
              SmallVector<LoopOperand, 4> operands, const LoopOperand& output, BodyBuilder build) {
  const auto maskId = static_cast<ScalarId>(operands.size());
  if (frame.mask != nullptr) {
    operands.push_back(loopOperand(frame, *frame.mask, firstLoops(sizes.size())));
    if (!operands.back().lanes.element.isBool()) malformed(op, "its mask must hold i1");
  }
  const auto inputCount = static_cast<unsigned>(operands.size());
  operands.push_back(output);
  ScalarProgram body;
  SmallVector<View, 4> views;
  SmallVector<AffineMap, 4> maps;
  SmallVector<const ir::Use*, 4> uses;
  for (const LoopOperand& operand : operands) {
    const auto hasSize = [&](unsigned loop, int64_t size) {
      return loop < sizes.size() && sizes[loop] == size;
    };
    if (!llvm::all_of_zip(operand.loops, operand.lanes.shape, hasSize)) {
      malformed(op, "its shapes do not fit each other");
    }
    body.argument(views.size(), operand.lanes.element);
    views.push_back(operand.lanes);
    maps.push_back(AffineMap::ofDims(sizes.size(), operand.loops));
    uses.push_back(operand.use);
  }
  const ScalarId updated = build(body, inputCount);
  body.yields = {frame.mask == nullptr ? updated
                                       : body.apply(ScalarOp::Select, output.lanes.element,
                                                    {maskId, updated, inputCount})};
  runOnLanes(frame, op.results.back(), {sizes, views, inputCount, maps, &body}, uses);
}

/// Applies an op to values that must all have the type.
ScalarId emit(const ir::Op& op, ScalarProgram& body, ScalarOp scalarOp,
              ArrayRef<ScalarId> operands) {
  const ScalarType type = body.typeOf(operands.front());
  if (llvm::any_of(operands, [&](ScalarId id) { return body.typeOf(id) != type; })) {
    malformed(op, "its element types differ");
  }
  return body.apply(scalarOp, type, operands);
}

ScalarOp combinerFor(const ir::Op& op, StringRef kind, ScalarType type) {
  const std::optional<ScalarOp> combiner = ir::combinerOf(kind, type);
  if (!combiner) malformed(op, formatted("'{0}' does not combine values of type {1}", kind, type));
  return *combiner;
}

ScalarId combine(const ir::Op& op, ScalarProgram& body, StringRef kind, ScalarId a, ScalarId b) {
  return emit(op, body, combinerFor(op, kind, body.typeOf(a)), {a, b});
}

/// The op's `acc`, which it may write to; or the value that its kind leaves as it is.
LoopOperand accumulatorOf(Frame& frame, const ir::Op& op, Loops loops) {
  const ArrayRef<ir::Use> given = op.operandGroup("acc");
  if (given.empty()) {
    const View lanes = allocateLanes(frame, op);
    lanes.fill(identityOf(combinerFor(op, ir::combiningKindOf(op), lanes.element), lanes.element));
    return {lanes, std::move(loops)};
  }
  const ir::Use& use = given.front();
  return {typeOf(use).isVector() ? frame.writable(use) : lanesOf(frame, use), std::move(loops),
          &use};
}

void reduceLanes(Frame& frame, const ir::Op& op) {
  const ir::Use& source = op.operands.front();
  const Indices sizes = frame.view(source).shape;
  Loops kept;
  if (op.kind == OpKind::VectorMultiDimReduction) {
    const Indices reduced = integersOf(op, "reduction_dims");
    kept = firstLoops(sizes.size());
    llvm::erase_if(kept, [&](unsigned dim) { return llvm::is_contained(reduced, int64_t{dim}); });
  }
  const LoopOperand total = accumulatorOf(frame, op, kept);
  runLoops(frame, op, sizes, {loopOperand(frame, source, firstLoops(sizes.size()))}, total,
           [&](ScalarProgram& body, ScalarId accumulator) {
             return combine(op, body, ir::combiningKindOf(op), accumulator, 0);
           });
  setLanes(frame, op, total.lanes);
}

/// Narrower operands are widened to the accumulator's type, as signed.
ScalarId widened(const ir::Op& op, ScalarProgram& body, ScalarId value, ScalarType type) {
  const ScalarType from = body.typeOf(value);
  if (from == type) return value;
  const ScalarOp cast = type.isFloat() ? ScalarOp::ExtF : ScalarOp::ExtSI;
  if (!castConnects(cast, from, type)) {
    cannotEvaluate(op.nameRange, formatted("a contraction of {0} into {1}", from, type));
  }
  return body.apply(cast, type, {value});
}

void runProducts(Frame& frame, const ir::Op& op, ArrayRef<int64_t> sizes, LoopOperand lhs,
                 LoopOperand rhs, const LoopOperand& total) {
  runLoops(frame, op, sizes, {std::move(lhs), std::move(rhs)}, total,
           [&](ScalarProgram& body, ScalarId accumulator) {
             const ScalarId left = widened(op, body, 0, total.lanes.element);
             const ScalarId right = widened(op, body, 1, total.lanes.element);
             const ScalarId product = combine(op, body, "mul", left, right);
             return combine(op, body, ir::combiningKindOf(op), accumulator, product);
           });
}

void contract(Frame& frame, const ir::Op& op) {
  if (!op.operandGroup("masks").empty()) {
    cannotEvaluate(op.nameRange, "a contraction with masks among its operands");
  }
  const ir::Contraction contraction = ir::contractionOf(op);
  Indices sizes;
  for (const ir::VectorDim loop : contraction.loops) {
    sizes.push_back(loop.size * (loop.isScalable ? frame.context().request().vscale : 1));
  }
  const LoopOperand total = accumulatorOf(frame, op, contraction.loopsOf[2]);
  runProducts(frame, op, sizes, loopOperand(frame, op.operand("lhs"), contraction.loopsOf[0]),
              loopOperand(frame, op.operand("rhs"), contraction.loopsOf[1]), total);
  setLanes(frame, op, total.lanes);
}

/// The loops are the result's columns, its rows, and the sum.
void multiplyMatrices(Frame& frame, const ir::Op& op) {
  const View lhs = columnsOf(frame, op.operand("lhs"), "lhs_rows", "lhs_columns");
  const View rhs = columnsOf(frame, op.operand("rhs"), "lhs_columns", "rhs_columns");
  const Indices sizes{rhs.shape[0], lhs.shape[1], lhs.shape[0]};
  View product = allocateLanes(frame, op);
  if (product.count() != sizes[0] * sizes[1]) malformed(op, "its result has the wrong size");
  // Adding to -0 changes nothing, not even the sign of a zero.
  if (product.element.isFloat()) product.fill(Scalar::ofDouble(-0.0, product.element));
  runProducts(frame, op, sizes, {lhs, {2, 1}, &op.operand("lhs")},
              {rhs, {0, 2}, &op.operand("rhs")}, {product.reshaped({sizes[0], sizes[1]}), {0, 1}});
  frame.setResult(op, std::move(product));
}

void outerProduct(Frame& frame, const ir::Op& op) {
  const Indices sizes = shapeOf(frame.context(), op.results.front().type);
  const LoopOperand total = accumulatorOf(frame, op, firstLoops(sizes.size()));
  const ir::Use& rhs = op.operand("rhs");
  const StringRef kind = ir::combiningKindOf(op);
  runLoops(frame, op, sizes,
           {loopOperand(frame, op.operand("lhs"), {0}),
            loopOperand(frame, rhs, typeOf(rhs).isVector() ? Loops{1} : Loops())},
           total, [&](ScalarProgram& body, ScalarId accumulator) {
             if (body.typeOf(0) != total.lanes.element) malformed(op, "its element types differ");
             if (total.use != nullptr && kind == "add" && total.lanes.element.isFloat()) {
               return emit(op, body, ScalarOp::Fma, {0, 1, accumulator});
             }
             const ScalarId product = combine(op, body, "mul", 0, 1);
             return total.use == nullptr ? product : combine(op, body, kind, product, accumulator);
           });
  frame.setResult(op, total.lanes);
}

void fusedMultiplyAdd(Frame& frame, const ir::Op& op) {
  const Indices sizes = frame.view(op.operand("acc")).shape;
  const Loops loops = firstLoops(sizes.size());
  const LoopOperand total = accumulatorOf(frame, op, loops);
  if (!total.lanes.element.isFloat()) malformed(op, "its lanes must be floats");
  runLoops(
      frame, op, sizes,
      {loopOperand(frame, op.operand("lhs"), loops), loopOperand(frame, op.operand("rhs"), loops)},
      total, [&](ScalarProgram& body, ScalarId accumulator) {
        return emit(op, body, ScalarOp::Fma, {0, 1, accumulator});
      });
  frame.setResult(op, total.lanes);
}

/// As in MLIR's lowering, an inclusive scan has no use for its initial value, and the second
/// result is the last slice of the first.
void scan(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  const auto dim = static_cast<uint64_t>(op.attr("reduction_dim").asInteger().value_or(-1));
  if (dim >= source.rank()) malformed(op, "its source has no such dim");
  const bool isInclusive = op.attr("inclusive").asInteger() != 0;
  const auto sliceOf = [&](View vector, int64_t at) {
    vector.offset += at * vector.strides[dim];
    vector.shape.erase(vector.shape.begin() + dim);
    vector.strides.erase(vector.strides.begin() + dim);
    return vector;
  };
  View running = allocateLanes(frame, op, 1);
  View totals = allocateLanes(frame, op);
  if (totals.shape != source.shape) malformed(op, "its types do not fit each other");
  copyLanes(op, isInclusive ? sliceOf(source, 0) : frame.view(op.operand("initial_value")),
            running);
  const Loops loops = firstLoops(running.rank());
  for (int64_t at = 0; at < source.shape[dim]; ++at) {
    if (at > 0) {
      runLoops(frame, op, running.shape, {{sliceOf(source, isInclusive ? at : at - 1), loops}},
               {running, loops}, [&](ScalarProgram& body, ScalarId accumulator) {
                 return combine(op, body, ir::combiningKindOf(op), accumulator, 0);
               });
    }
    copyLanes(op, running, sliceOf(totals, at));
  }
  frame.setResults(op, {std::move(totals), std::move(running)});
}

}  // namespace

Handler vectorArithmeticHandler(OpKind kind) {
  switch (kind) {
    case OpKind::VectorReduction:
    case OpKind::VectorMultiDimReduction:
      return reduceLanes;
    case OpKind::VectorContraction:
      return contract;
    case OpKind::VectorMatmul:
      return multiplyMatrices;
    case OpKind::VectorOuterProduct:
      return outerProduct;
    case OpKind::VectorFMA:
      return fusedMultiplyAdd;
    case OpKind::VectorScan:
      return scan;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
