// The Linalg ops that are not structured. What they compute is in unstructured/.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/unstructured/pack.h"
#include "core/exec/unstructured/softmax.h"
#include "core/exec/unstructured/winograd.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

void loopIndex(Frame& frame, const ir::Op& op) {
  const auto loop = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
  if (loop >= frame.point.size()) malformed(op, "there is no such loop around it");
  frame.setResult(op, Scalar::ofIndex(frame.point[loop]));
}

void softmax(Frame& frame, const ir::Op& op) {
  const View input = frame.readable(op.operand("input"));
  View output = frame.writable(op.operand("output"));
  const auto dim = static_cast<uint64_t>(op.attr("dimension").asInteger().value_or(-1));
  if (dim >= input.rank()) malformed(op, "its input has no such dimension");
  if (!input.element.isFloat()) malformed(op, "its elements must be floats");
  if (input.shape != output.shape || input.element != output.element) {
    undefinedBehaviour(op.nameRange,
                       formatted("at run time the input is {0}, but the output is {1}",
                                 valueTypeText(input), valueTypeText(output)));
  }
  runSoftmax(frame.context(), input, output, dim, op.nameRange);
  if (!op.results.empty()) frame.setResult(op, std::move(output));
}

ir::Packing packingAt(Frame& frame, const ir::Op& op, const View& unpacked) {
  ir::Packing packing = ir::packingOf(op);
  packing.tiles = withOperands(frame, op, packing.tiles, op.operandGroup("tiles"));
  if (llvm::any_of(packing.tiles, [](int64_t tile) { return tile <= 0; })) {
    undefinedBehaviour(op.nameRange,
                       formatted("the tile sizes {0} are not positive", indexText(packing.tiles)));
  }
  if (const auto reason = ir::findBadPacking(packing, unpacked.rank())) malformed(op, *reason);
  return packing;
}

void pack(Frame& frame, const ir::Op& op) {
  const View source = frame.readable(op.operand("source"));
  View packed = frame.writable(op.operand("dest"));
  const Scalar* padding = op.operandGroup("padding").empty()
                              ? nullptr
                              : &elementFor(frame, op.operand("padding"), source);
  runPack(frame.context(), packingAt(frame, op, source), source, padding, packed, op.nameRange);
  if (!op.results.empty()) frame.setResult(op, std::move(packed));
}

void unpack(Frame& frame, const ir::Op& op) {
  const View packed = frame.readable(op.operand("source"));
  View unpacked = frame.writable(op.operand("dest"));
  runUnpack(frame.context(), packingAt(frame, op, unpacked), packed, unpacked, op.nameRange);
  if (!op.results.empty()) frame.setResult(op, std::move(unpacked));
}

void winograd(Frame& frame, const ir::Op& op) {
  const View input = frame.readable(op.operand("input"));
  View output = frame.writable(op.operand("output"));
  const Winograd transform{op.kind, ir::winogradSizeOf(op).value_or(ir::WinogradSize())};
  if (const auto reason = transform.findUnsupported(input)) malformed(op, *reason);
  if (input.element != output.element) malformed(op, "it takes floats of one type");
  const auto shape = ir::winogradShape(op.kind, transform.size, input.shape, output.shape);
  if (!shape) undefinedBehaviour(op.nameRange, "at run time " + shape.error());
  if (ArrayRef(*shape) != ArrayRef(output.shape)) {
    undefinedBehaviour(op.nameRange,
                       formatted("at run time the output is {0}, not of the shape {1}",
                                 valueTypeText(output), shapeText(*shape)));
  }
  transform.run(frame.context(), input, output, op.nameRange);
  if (!op.results.empty()) frame.setResult(op, std::move(output));
}

/// Each turn yields the tensor outputs whole, for the next.
void tiledLoop(Frame& frame, const ir::Op& op) {
  const Values inputs = frame.take(op.operandGroup("inputs"));
  const ArrayRef<ir::Use> outputUses = op.operandGroup("outputs");
  Values outputs = frame.take(outputUses);
  SmallVector<Value*, 2> tensors;
  for (const auto [use, output] : llvm::zip(outputUses, outputs)) {
    if (typeOf(use).isTensor()) tensors.push_back(&output);
  }
  forEachPoint(frame, op, frame.indices(op.operandGroup("lower")),
               frame.indices(op.operandGroup("upper")), frame.indices(op.operandGroup("steps")),
               [&](ArrayRef<int64_t> point) {
                 Values arguments = indexValues(point);
                 arguments.append(inputs);
                 arguments.append(outputs);
                 for (Value* tensor : tensors) *tensor = {};
                 Values yielded = frame.run(op.regions.front(), std::move(arguments));
                 for (const auto [tensor, value] : llvm::zip(tensors, yielded)) {
                   *tensor = std::move(value);
                 }
               });
  Values results;
  for (Value* tensor : tensors) results.push_back(std::move(*tensor));
  frame.setResults(op, std::move(results));
}

}  // namespace

Handler linalgHandler(OpKind kind) {
  switch (kind) {
    case OpKind::LinalgNamed:
    case OpKind::LinalgGeneric:
    case OpKind::LinalgMap:
    case OpKind::LinalgReduce:
    case OpKind::LinalgTranspose:
    case OpKind::LinalgBroadcast:
    case OpKind::LinalgContract:
    case OpKind::LinalgElementwise:
      return runStructured;
    case OpKind::LinalgIndex:
      return loopIndex;
    case OpKind::LinalgSoftmax:
      return softmax;
    case OpKind::LinalgPack:
      return pack;
    case OpKind::LinalgUnpack:
      return unpack;
    case OpKind::LinalgWinogradFilterTransform:
    case OpKind::LinalgWinogradInputTransform:
    case OpKind::LinalgWinogradOutputTransform:
      return winograd;
    case OpKind::LinalgTiledLoop:
      return tiledLoop;
    case OpKind::LinalgRange:
      // No op that can be evaluated takes a range, so its value is never looked at.
      return [](Frame&, const ir::Op&) {};
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
