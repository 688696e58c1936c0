// The Linalg ops that are not structured. Those that compute are written as loop nests.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/structured/softmax.h"
#include "core/exec/values/value_text.h"
#include "core/ir/shapes/pack.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

void loopIndex(Frame& frame, const ir::Op& op) {
  const auto loop = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
  if (loop >= frame.point.size()) malformed(op, "there is no such loop around it");
  frame.setResult(op, Scalar::ofIndex(frame.point[loop]));
}

void softmax(Frame& frame, const ir::Op& op) {
  const View input = frame.readable(op.operands.front());
  View output = frame.writable(op.operands.back());
  const auto dim = static_cast<uint64_t>(op.attr("dimension").asInteger().value_or(-1));
  if (dim >= input.rank()) malformed(op, "its input has no such dimension");
  if (!input.element.isFloat()) malformed(op, "its elements must be floats");
  if (input.shape != output.shape || input.element != output.element) {
    undefinedBehaviour(op.nameRange,
                       formatted("at run time the input is {0}, but the output is {1}",
                                 valueTypeText(input), valueTypeText(output)));
  }
  runSoftmax(frame.session(), input, output, dim, op.nameRange);
  if (!op.results.empty()) frame.setResult(op, std::move(output));
}

/// A packed tensor's elements, as a view of the unpacked shape rounded up to whole tiles.
View tilesOf(const ir::Packing& packing, const View& rounded) {
  View tiles = rounded;
  tiles.shape = ir::packedShape(packing, rounded.shape);
  Indices outerStrides = rounded.strides;
  for (const auto [dim, tile] : llvm::zip(packing.innerDims, packing.tiles)) {
    outerStrides[dim] *= tile;
    tiles.strides.push_back(rounded.strides[dim]);
  }
  for (unsigned dim = 0; dim < rounded.rank(); ++dim) {
    tiles.strides[dim] = outerStrides[packing.outerOrder.empty() ? dim : packing.outerOrder[dim]];
  }
  return tiles;
}

/// The shape that a packed tensor's tiles cover, which must hold the unpacked one.
Indices coveredShape(const ir::Op& op, const ir::Packing& packing, const View& packed,
                     const View& unpacked) {
  if (packed.rank() != unpacked.rank() + packing.tiles.size()) malformed(op, "its ranks disagree");
  Indices shape(unpacked.rank());
  for (unsigned dim = 0; dim < unpacked.rank(); ++dim) {
    shape[packing.outerOrder.empty() ? dim : packing.outerOrder[dim]] = packed.shape[dim];
  }
  bool fits = ArrayRef(packed.shape).drop_front(unpacked.rank()) == ArrayRef(packing.tiles);
  for (const auto [dim, tile] : llvm::zip(packing.innerDims, packing.tiles)) {
    shape[dim] = ir::multiplySizes(shape[dim], tile);
  }
  fits &= llvm::all_of_zip(unpacked.shape, shape, std::less_equal<>());
  if (!fits || packed.element != unpacked.element) {
    undefinedBehaviour(
        op.nameRange,
        formatted("at run time {0} packs into {1}, not {2}", valueTypeText(unpacked),
                  shapeText(ir::packedShape(packing, unpacked.shape)), valueTypeText(packed)));
  }
  return shape;
}

ir::Packing packingAt(Frame& frame, const ir::Op& op, const View& unpacked) {
  ir::Packing packing = ir::packingOf(op);
  const size_t dynamicCount = llvm::count(packing.tiles, kDynamic);
  packing.tiles = withOperands(frame, op, packing.tiles, op.operands.take_back(dynamicCount));
  if (llvm::any_of(packing.tiles, [](int64_t tile) { return tile <= 0; })) {
    undefinedBehaviour(op.nameRange,
                       formatted("the tile sizes {0} are not positive", indexText(packing.tiles)));
  }
  if (const auto reason = ir::findBadPacking(packing, unpacked.rank())) malformed(op, *reason);
  return packing;
}

View cornerOf(const View& view, ArrayRef<int64_t> shape) {
  return view.slice(Indices(view.rank(), 0), shape, Indices(view.rank(), 1));
}

void pack(Frame& frame, const ir::Op& op) {
  View source = frame.readable(op.operands[0]);
  View packed = frame.writable(op.operands[1]);
  const ir::Packing packing = packingAt(frame, op, source);
  const Indices covered = coveredShape(op, packing, packed, source);
  if (covered != source.shape) {
    if (op.segment(2).empty()) {
      undefinedBehaviour(op.nameRange, formatted("at run time {0} does not fill the tiles of {1}, "
                                                 "and there is no padding value",
                                                 valueTypeText(source), valueTypeText(packed)));
    }
    const View padded = frame.session().allocate(source.element, covered, op.nameRange);
    padded.fill(elementFor(frame, op.segment(2).front(), padded));
    cornerOf(padded, source.shape).copyFrom(source);
    source = padded;
  }
  packed.copyFrom(tilesOf(packing, source));
  if (!op.results.empty()) frame.setResult(op, std::move(packed));
}

void unpack(Frame& frame, const ir::Op& op) {
  const View packed = frame.readable(op.operands[0]);
  View unpacked = frame.writable(op.operands[1]);
  const ir::Packing packing = packingAt(frame, op, unpacked);
  const Indices covered = coveredShape(op, packing, packed, unpacked);
  if (covered == unpacked.shape) {
    tilesOf(packing, unpacked).copyFrom(packed);
  } else {
    const View padded = frame.session().allocate(packed.element, covered, op.nameRange);
    tilesOf(packing, padded).copyFrom(packed);
    unpacked.copyFrom(cornerOf(padded, unpacked.shape));
  }
  if (!op.results.empty()) frame.setResult(op, std::move(unpacked));
}

/// Each turn yields the tensor outputs whole, for the next.
void tiledLoop(Frame& frame, const ir::Op& op) {
  const Values inputs = frame.take(op.segment(3));
  const ArrayRef<ir::Use> outputUses = op.segment(4);
  Values outputs = frame.take(outputUses);
  SmallVector<Value*, 2> tensors;
  for (const auto [use, output] : llvm::zip(outputUses, outputs)) {
    if (use.value->type.isTensor()) tensors.push_back(&output);
  }
  forEachPoint(frame, op, frame.indices(op.segment(0)), frame.indices(op.segment(1)),
               frame.indices(op.segment(2)), [&](ArrayRef<int64_t> point) {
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
      return runWinograd;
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
