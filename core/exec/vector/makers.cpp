// The ops that make a value from little or nothing: masks, steps and poison. Also `vector.mask`.
#include <algorithm>
#include <utility>

#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/vector/vector_ops.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

void setLeadingLanes(Frame& frame, const ir::Op& op, Indices sizes) {
  View mask = allocateLanes(frame, op);
  // A mask of rank 0 still takes one size.
  const View lanes = mask.rank() == 0 ? mask.reshaped(1) : mask;
  if (sizes.size() != lanes.rank() || !mask.element.isBool()) {
    malformed(op, "it needs a size for each dim of a mask");
  }
  for (const auto [size, most] : llvm::zip(sizes, lanes.shape)) {
    size = std::clamp<int64_t>(size, 0, most);
  }
  boxOf(lanes, Indices(sizes.size(), 0), sizes).fill(Scalar::ofBool(true));
  frame.setResult(op, std::move(mask));
}

void createMask(Frame& frame, const ir::Op& op) {
  setLeadingLanes(frame, op, frame.indices(op.operands));
}

void constantMask(Frame& frame, const ir::Op& op) {
  Indices sizes = integersOf(op, "mask_dim_sizes");
  for (const auto [size, dim] : llvm::zip(sizes, ir::dimsOf(op.results.front().type))) {
    if (dim.isScalable) size = ir::multiplySizes(size, frame.context().request().vscale);
  }
  setLeadingLanes(frame, op, sizes);
}

void step(Frame& frame, const ir::Op& op) {
  View steps = allocateLanes(frame, op);
  for (int64_t lane = 0, count = steps.count(); lane < count; ++lane) {
    steps.store(lane, Scalar::ofInteger(lane, steps.element));
  }
  frame.setResult(op, std::move(steps));
}

void poison(Frame& frame, const ir::Op& op) {
  const Type type = op.results.front().type;
  const Origin origin{Cause::Requested, op.nameRange};
  if (isSupported(type.scalar())) {
    Scalar value = Scalar::zero(type.scalar());
    value.undefined = origin;
    return frame.setResult(op, std::move(value));
  }
  // A value whose very shape or address is poison can only be passed on.
  if (type.isMemRef() || !type.hasStaticShape()) return frame.setResult(op, Value());
  View value = allocateFor(frame.context(), type, shapeOf(frame.context(), type), op.nameRange);
  value.setOrigin(origin);
  frame.setResult(op, std::move(value));
}

/// Gives the lanes that the mask leaves out those of `passthru`.
View withPassthru(Frame& frame, const ir::Op& op, const ir::Op& masked, const View& computed) {
  View mask = definedMask(frame, op.operand("mask"));
  if (ir::isTransfer(masked)) mask = maskInVectorOrder(masked, mask, computed.shape);
  View merged = frame.writable(op.operand("passthru"));
  if (mask.shape != merged.shape || computed.shape != merged.shape ||
      computed.element != merged.element) {
    malformed(op, "its passthru, its mask and its result must have one shape");
  }
  forEachIndex(mask.shape, [&](ArrayRef<int64_t> lane) {
    if (isSet(mask, mask.positionOf(lane)))
      merged.store(merged.positionOf(lane), computed.at(lane));
  });
  return merged;
}

/// The masked op finds the mask in the frame.
void runMasked(Frame& frame, const ir::Op& op) {
  const ir::Op* masked = ir::maskedOpOf(op);
  if (masked == nullptr) return frame.setResults(op, frame.run(op.regions.front()));
  if (!llvm::is_contained(
          {OpKind::VectorTransferRead, OpKind::VectorTransferWrite, OpKind::VectorContraction,
           OpKind::VectorReduction, OpKind::VectorMultiDimReduction, OpKind::VectorOuterProduct,
           OpKind::VectorGather},
          masked->kind)) {
    cannotEvaluate(masked->nameRange, "this op under a mask");
  }
  const llvm::SaveAndRestore<const ir::Use*> mask(frame.mask, &op.operand("mask"));
  frame.execute(*masked);
  Values results;
  for (const ir::Value& result : masked->results) {
    results.push_back(std::exchange(frame.slot(result), {}));
  }
  if (!op.operandGroup("passthru").empty()) {
    const View* computed = results.empty() ? nullptr : std::get_if<View>(&results.front());
    if (computed == nullptr) malformed(op, "only a vector result takes a passthru");
    results.front() = withPassthru(frame, op, *masked, *computed);
  }
  frame.setResults(op, std::move(results));
}

}  // namespace

Handler vectorMakerHandler(OpKind kind) {
  switch (kind) {
    case OpKind::VectorCreateMask:
      return createMask;
    case OpKind::VectorConstantMask:
      return constantMask;
    case OpKind::VectorMask:
      return runMasked;
    case OpKind::VectorStep:
      return step;
    case OpKind::VectorScale:
      return [](Frame& frame, const ir::Op& op) {
        frame.setResult(op, Scalar::ofIndex(frame.context().request().vscale));
      };
    case OpKind::IndexSizeOf:
      return [](Frame& frame, const ir::Op& op) {
        frame.setResult(op, Scalar::ofIndex(ScalarType::index().width()));
      };
    case OpKind::UbPoison:
      return poison;
    case OpKind::UbUnreachable:
      return [](Frame&, const ir::Op& op) {
        undefinedBehaviour(op.nameRange, "the run has come to a block that is marked unreachable");
      };
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
