// The ops that look at a shape or a layout, or give another view of the same elements.
#include <llvm/Support/MathExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"
#include "core/ir/shapes/reshape.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

void dim(Frame& frame, const ir::Op& op) {
  const View& view = frame.view(op.operand("source"));
  const int64_t position = frame.index(op.operand("position"));
  if (position < 0 || position >= view.rank()) {
    undefinedBehaviour(op.nameRange,
                       formatted("{0} has no dim {1}", valueTypeText(view), position));
  }
  frame.setResult(op, Scalar::ofIndex(view.shape[position]));
}

void rank(Frame& frame, const ir::Op& op) {
  frame.setResult(op, Scalar::ofIndex(frame.view(op.operand("source")).rank()));
}

void passThrough(Frame& frame, const ir::Op& op) { frame.setResults(op, frame.take(op.operands)); }

void castMemRef(Frame& frame, const ir::Op& op) {
  const Type type = op.results.front().type;
  const View view = frame.view(op.operand("source"));
  frame.setResult(op, view);
  const std::optional<StridedLayout> layout = type.isRanked() ? stridesOf(type) : std::nullopt;
  if (!layout || view.count() == 0) return;
  const bool isIdentity = !type->strided && !type->layoutMap;
  bool fits = (layout->offset == kDynamic || layout->offset == view.offset) &&
              (!isIdentity || view.isDense());
  for (const auto [size, stride, declared] : llvm::zip(view.shape, view.strides, layout->strides)) {
    fits &= size == 1 || declared == kDynamic || declared == stride;
  }
  if (fits) return;
  undefinedBehaviour(
      op.nameRange,
      formatted("at run time the strides are {0} and the offset is {1}, unlike in {2}",
                indexText(view.strides), view.offset, type));
}

void setView(Frame& frame, const ir::Op& op, View view) {
  view.viewedAt = op.nameRange;
  frame.setResult(op, std::move(view));
}

void subview(Frame& frame, const ir::Op& op) {
  setView(frame, op,
          slicedView(frame, op, frame.view(op.operand("source")), op.results.front().type));
}

void reinterpret(Frame& frame, const ir::Op& op) {
  View view = frame.view(op.operand("source"));
  const ir::Slice layout = sliceAt(frame, op);
  if (layout.offsets.size() != 1 || layout.sizes.size() != layout.strides.size()) {
    malformed(op, "it needs one offset, and a size and a stride for each dim");
  }
  view.offset = layout.offsets.front();
  view.shape = layout.sizes;
  view.strides = layout.strides;
  // Passes give an allocation another type in this way, and then free the result.
  view.viewedAt = view.offset == 0 ? Range() : op.nameRange;
  frame.setResult(op, std::move(view));
}

void viewBytes(Frame& frame, const ir::Op& op) {
  const Type type = op.results.front().type;
  const View& bytes = frame.view(op.operand("source"));
  if (bytesOf(bytes.element) != 1) malformed(op, "its source must hold bytes");
  View view = bytes.reshaped(withOperands(frame, op, type.shape(), op.operandGroup("sizes")));
  view.element = elementOf(op, type);
  view.lanes =
      std::min<int64_t>(View{.shape = laneShapeOf(frame.context(), type)}.count(), INT32_MAX);
  view.offset = 0;
  view.byteShift = ir::addSizes(bytes.byteShift + bytes.offset, frame.index(op.operand("shift")));
  if (llvm::any_of(view.shape, [](int64_t size) { return size < 0; }) || !view.fitsBuffer()) {
    undefinedBehaviour(
        op.nameRange,
        formatted("a view of {0} at byte {1} does not fit in {2}", valueTypeText(view),
                  frame.index(op.operand("shift")), valueTypeText(bytes)));
  }
  setView(frame, op, std::move(view));
}

void transpose(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  const AffineMap* order = op.attr("permutation").asAffineMap();
  if (order == nullptr || !order->isProjectedPermutation() || order->dimCount != source.rank() ||
      order->results.size() != source.rank()) {
    malformed(op, "its map is not a permutation of the dims");
  }
  View view = source;
  view.shape = accessedIndex(*order, source.shape);
  view.strides = accessedIndex(*order, source.strides);
  setView(frame, op, std::move(view));
}

void regroup(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  View view = source.reshaped(regroupedShape(frame, op, source));
  if (!source.isDense() && source.count() > 0) {
    const ir::Reassociation groups = *ir::readReassociation(op.attr("reassociation"));
    const StridedLayout layout{source.strides, source.offset};
    const std::optional<StridedLayout> regrouped =
        op.kind == OpKind::MemRefExpandShape ? ir::expandedLayout(groups, view.shape, layout)
                                             : ir::collapsedLayout(groups, source.shape, layout);
    if (!regrouped) {
      undefinedBehaviour(op.nameRange, "at run time the dims to collapse are not contiguous");
    }
    view.strides = regrouped->strides;
  }
  setView(frame, op, std::move(view));
}

void reshapeMemRef(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  setView(frame, op, source.reshaped(shapeOperand(frame, op, source)));
}

void stridedMetadata(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  View base = source.reshaped({});
  base.offset = 0;
  Values results{base, Scalar::ofIndex(source.offset)};
  results.append(indexValues(source.shape));
  results.append(indexValues(source.strides));
  frame.setResults(op, std::move(results));
}

/// Made-up addresses keep runs repeatable. They are page-aligned, and no two buffers overlap.
void alignedPointer(Frame& frame, const ir::Op& op) {
  const View& view = frame.view(op.operand("source"));
  int64_t& address = view.buffer->life.address;
  if (address == 0) {
    address = frame.machine().nextAddress;
    frame.machine().nextAddress +=
        static_cast<int64_t>(llvm::alignTo(view.buffer->size() + 1, 4096));
  }
  frame.setResult(op, Scalar::ofIndex(address + view.byteShift));
}

}  // namespace

Handler viewHandler(OpKind kind) {
  switch (kind) {
    case OpKind::TensorDim:
    case OpKind::MemRefDim:
      return dim;
    case OpKind::TensorRank:
    case OpKind::MemRefRank:
      return rank;
    case OpKind::TensorCast:
    case OpKind::MemRefMemorySpaceCast:
    case OpKind::MemRefAssumeAlignment:
    case OpKind::MemRefDistinctObjects:
      return passThrough;
    case OpKind::MemRefCast:
      return castMemRef;
    case OpKind::MemRefSubview:
      return subview;
    case OpKind::MemRefReinterpretCast:
      return reinterpret;
    case OpKind::MemRefView:
      return viewBytes;
    case OpKind::MemRefTranspose:
      return transpose;
    case OpKind::MemRefExpandShape:
    case OpKind::MemRefCollapseShape:
      return regroup;
    case OpKind::MemRefReshape:
      return reshapeMemRef;
    case OpKind::MemRefExtractStridedMetadata:
      return stridedMetadata;
    case OpKind::MemRefExtractAlignedPointerAsIndex:
      return alignedPointer;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
