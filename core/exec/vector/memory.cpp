// The ops that move vectors to and from tensors and memrefs.
#include <utility>

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/MathExtras.h>

#include "core/exec/vector/window.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

Indices startOf(Frame& frame, const ir::Op& op) {
  const bool hasOffsets = op.kind == OpKind::VectorGather || op.kind == OpKind::VectorScatter;
  return frame.indices(op.operandGroup(hasOffsets ? "offsets" : "indices"));
}

Window transferWindow(Frame& frame, const ir::Op& op, const View& view, const View& vector) {
  Window window = windowAt(frame, op.operand("base"), view, startOf(frame, op), vector.rank());
  const ir::Transfer transfer = ir::transferOf(op);
  const Indices laneShape = laneShapeOf(frame.context(), typeOf(op.operand("base")));
  if (transfer.sourceDims.size() + laneShape.size() != vector.rank() ||
      ArrayRef(vector.shape).take_back(laneShape.size()) != ArrayRef(laneShape)) {
    cannotEvaluate(op.nameRange,
                   "a transfer whose vector does not end in the shape of the elements");
  }
  for (const auto [dim, source, isInBounds] :
       llvm::zip(window.dims, transfer.sourceDims, transfer.inBounds)) {
    dim = {source, !isInBounds};
  }
  const ArrayRef<ir::Use> own = op.operandGroup("mask");
  for (const ir::Use* mask : {own.empty() ? nullptr : &own.front(), frame.mask}) {
    if (mask == nullptr) continue;
    window.masks.push_back(maskInVectorOrder(op, definedMask(frame, *mask), vector.shape));
  }
  return window;
}

void transferRead(Frame& frame, const ir::Op& op) {
  View vector = allocateLanes(frame, op);
  const Window window = transferWindow(frame, op, frame.readable(op.operand("base")), vector);
  if (!window.masks.empty() ||
      llvm::any_of(window.dims, [](Window::Dim dim) { return dim.mayLeave; })) {
    const ir::Use& padding = op.operand("padding");
    fillWith(op, vector.asVectors(std::min(typeOf(padding).rank(), vector.rank())),
             frame.take(padding));
  }
  readWindow(frame, window, vector);
  frame.setResult(op, std::move(vector));
}

void transferWrite(Frame& frame, const ir::Op& op) {
  const View& vector = frame.view(op.operand("valueToStore"));
  View target = frame.writable(op.operand("base"));
  writeWindow(frame, transferWindow(frame, op, target, vector), op.operand("valueToStore"));
  if (!op.results.empty()) frame.setResult(op, std::move(target));
}

void maskedLoad(Frame& frame, const ir::Op& op) {
  const ir::Use& base = op.operand("base");
  View vector = frame.writable(op.operand("pass_thru"));
  Window window = windowAt(frame, base, frame.readable(base), startOf(frame, op), vector.rank());
  window.masks.push_back(definedMask(frame, op.operand("mask")));
  readWindow(frame, window, vector);
  frame.setResult(op, std::move(vector));
}

void maskedStore(Frame& frame, const ir::Op& op) {
  const ir::Use& base = op.operand("base");
  const View& vector = frame.view(op.operand("valueToStore"));
  Window window = windowAt(frame, base, frame.writable(base), startOf(frame, op), vector.rank());
  window.masks.push_back(definedMask(frame, op.operand("mask")));
  writeWindow(frame, window, op.operand("valueToStore"));
}

/// An offset past the end of a row goes on in the next one, which the vectorizer of Linalg relies
/// on. One that leaves the whole base is given as it is.
Indices offsetIndex(const View& base, Indices start, int64_t offset) {
  if (start.empty()) return start;
  if (llvm::AddOverflow(start.back(), offset, start.back())) start.back() = INT64_MAX;
  if (base.count() == 0) return start;
  Indices carried = start;
  for (size_t dim = carried.size() - 1; dim > 0; --dim) {
    const int64_t rows = llvm::divideFloorSigned(carried[dim], base.shape[dim]);
    carried[dim] = llvm::mod(carried[dim], base.shape[dim]);
    if (llvm::AddOverflow(carried[dim - 1], rows, carried[dim - 1])) return start;
  }
  return base.contains(carried) ? carried : start;
}

/// Visits each selected lane of a gather, a scatter, an expansion or a compression, with its index
/// in the base.
void forEachPickedLane(Frame& frame, const ir::Op& op, const View& base, const View& vector,
                       function_ref<void(int64_t lane, ArrayRef<int64_t> index)> visit) {
  const bool hasOffsets = op.kind == OpKind::VectorGather || op.kind == OpKind::VectorScatter;
  const View& mask = definedMask(frame, op.operand("mask"));
  const View& outerMask = frame.mask != nullptr ? definedMask(frame, *frame.mask) : mask;
  const View& offsets = hasOffsets ? frame.view(op.operand("indices")) : mask;
  const Indices start = startOf(frame, op);
  if (mask.shape != vector.shape || outerMask.shape != vector.shape ||
      offsets.shape != vector.shape || base.element != vector.element || base.lanes != 1 ||
      start.size() != base.rank() ||
      (!hasOffsets && (vector.rank() == 0 || !liesInLastDims(vector, base)))) {
    malformed(op, "its types do not fit each other");
  }
  int64_t packed = 0;
  for (int64_t lane = 0, count = vector.count(); lane < count; ++lane) {
    if (!hasOffsets && lane % vector.shape.back() == 0) packed = 0;
    if (!isSet(mask, lane) || !isSet(outerMask, lane)) continue;
    if (hasOffsets) {
      const Scalar offset = offsets.load(lane);
      if (offset.undefined) {
        usedUndefined(op.operand("indices").range,
                      "the offset of lane " + indexText(indexAt(lane, vector.shape)),
                      offset.undefined);
      }
      visit(lane, offsetIndex(base, start, offset.bits.sextOrTrunc(64).getSExtValue()));
      continue;
    }
    // Each row is packed by itself.
    Indices steps = indexAt(lane, vector.shape);
    steps.back() = packed++;
    Indices index = start;
    for (const auto [at, step] : llvm::zip(llvm::reverse(index), llvm::reverse(steps))) {
      if (llvm::AddOverflow(at, step, at)) at = INT64_MAX;
    }
    visit(lane, index);
  }
}

void loadPicked(Frame& frame, const ir::Op& op) {
  const ir::Use& use = op.operand("base");
  const View& base = frame.readable(use);
  View vector = frame.writable(op.operand("pass_thru"));
  // As in MLIR's lowering, a lane that `vector.mask` leaves out is 0, whatever `pass_thru` has.
  if (frame.mask != nullptr && frame.view(*frame.mask).shape == vector.shape) {
    const View& outerMask = definedMask(frame, *frame.mask);
    for (int64_t lane = 0, count = vector.count(); lane < count; ++lane) {
      if (!isSet(outerMask, lane)) vector.store(lane, Scalar::zero(vector.element));
    }
  }
  forEachPickedLane(frame, op, base, vector, [&](int64_t lane, ArrayRef<int64_t> index) {
    const int64_t position = frame.locate(use, base, index);
    frame.noteAccess(use, Access::Read, base, position);
    vector.store(lane, base.load(position));
  });
  frame.setResult(op, std::move(vector));
}

void storePicked(Frame& frame, const ir::Op& op) {
  const ir::Use& use = op.operand("base");
  const View& vector = frame.view(op.operand("valueToStore"));
  View base = frame.writable(use);
  llvm::SmallDenseSet<int64_t, 16> written;
  forEachPickedLane(frame, op, base, vector, [&](int64_t lane, ArrayRef<int64_t> index) {
    const int64_t position = frame.locate(use, base, index);
    if (!written.insert(position).second) {
      undefinedBehaviour(op.nameRange, formatted("two lanes write the element {0} of {1}",
                                                 indexText(index), frame.machine().nameOf(use)));
    }
    if (typeOf(use).isMemRef()) frame.noteAccess(use, Access::Write, base, position);
    base.store(position, vector.load(lane));
    if (!frame.machine().tracing) return;
    frame.machine().tracing->noteStored(use, base, index, op.operand("valueToStore"),
                                        indexAt(lane, vector.shape));
  });
  if (!op.results.empty()) frame.setResult(op, std::move(base));
}

void typeCast(Frame& frame, const ir::Op& op) {
  const ir::Use& source = op.operand("memref");
  RunContext& context = frame.context();
  const View lanes = frame.view(source).withLanes(laneShapeOf(context, typeOf(source)));
  const Type type = op.results.front().type;
  if (!lanes.isDense() || lanes.shape != dataShapeOf(type, context.request().vscale)) {
    malformed(op, "its memrefs must be dense, and have the same dims");
  }
  View view = lanes.reshaped(lanes.shape).asVectors(laneShapeOf(context, type).size());
  view.viewedAt = op.nameRange;
  frame.setResult(op, std::move(view));
}

}  // namespace

View maskInVectorOrder(const ir::Op& transfer, const View& mask, ArrayRef<int64_t> shape) {
  const ir::Transfer walk = ir::transferOf(transfer);
  View spread = mask;
  spread.shape = Indices(shape);
  spread.strides.assign(shape.size(), 0);
  unsigned next = 0;
  for (unsigned source = 0; source < walk.map.dimCount; ++source) {
    for (const auto [dim, size, stride] : llvm::zip(walk.sourceDims, shape, spread.strides)) {
      if (dim != source) continue;
      if (next == mask.rank() || mask.shape[next] != size) {
        malformed(transfer, "its mask does not fit its vector");
      }
      stride = mask.strides[next++];
    }
  }
  return spread;
}

/// MLIR lets a load reach past the end, and says nothing of what it reads there.
void loadVector(Frame& frame, const ir::Use& memref, ArrayRef<int64_t> start) {
  const ir::Op& op = *memref.user;
  View vector = allocateLanes(frame, op);
  Window window = windowAt(frame, memref, frame.readable(memref), start, vector.rank());
  for (const auto [dim, size] : llvm::zip(window.dims, vector.shape)) {
    dim.mayLeave = dim.source && window.start[*dim.source] > window.base.shape[*dim.source] - size;
    if (dim.mayLeave) vector.setOrigin({Cause::LoadedPastEnd, op.nameRange});
  }
  readWindow(frame, window, vector);
  frame.setResult(op, std::move(vector));
}

void storeVector(Frame& frame, const ir::Use& memref, ArrayRef<int64_t> start) {
  const ir::Use& value = memref.user->operands.front();
  writeWindow(frame, windowAt(frame, memref, frame.writable(memref), start, typeOf(value).rank()),
              value);
}

Handler vectorMemoryHandler(OpKind kind) {
  switch (kind) {
    case OpKind::VectorTransferRead:
      return transferRead;
    case OpKind::VectorTransferWrite:
      return transferWrite;
    case OpKind::VectorLoad:
      return [](Frame& frame, const ir::Op& op) {
        loadVector(frame, op.operand("base"), startOf(frame, op));
      };
    case OpKind::VectorStore:
      return [](Frame& frame, const ir::Op& op) {
        storeVector(frame, op.operand("base"), startOf(frame, op));
      };
    case OpKind::VectorMaskedLoad:
      return maskedLoad;
    case OpKind::VectorMaskedStore:
      return maskedStore;
    case OpKind::VectorGather:
    case OpKind::VectorExpandLoad:
      return loadPicked;
    case OpKind::VectorScatter:
    case OpKind::VectorCompressStore:
      return storePicked;
    case OpKind::VectorTypeCast:
      return typeCast;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
