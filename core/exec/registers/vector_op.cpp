#include "core/exec/registers/vector_op.h"

#include <llvm/ADT/Sequence.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/operands.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec::registers {

std::optional<VectorOp> VectorOp::of(const ir::Op& op) {
  using enum ir::OpKind;
  if (op.kind != VectorMask) return VectorOp{op, op};
  const ir::Op* masked = ir::maskedOpOf(op);
  if (masked == nullptr || !op.operandGroup("passthru").empty() ||
      masked->results.size() != op.results.size() ||
      !llvm::is_contained(
          {VectorTransferRead, VectorTransferWrite, VectorContraction, ir::OpKind::VectorReduction,
           VectorMultiDimReduction, VectorOuterProduct},
          masked->kind)) {
    return std::nullopt;
  }
  return VectorOp{*masked, op, &op.operand("mask")};
}

std::optional<VectorAccess> VectorAccess::of(const VectorOp& site) {
  using enum ir::OpKind;
  const ir::Op& op = site.op;
  VectorAccess access;
  access.writes =
      llvm::is_contained({VectorTransferWrite, VectorStore, VectorMaskedStore}, op.kind);
  if (!access.writes &&
      !llvm::is_contained({VectorTransferRead, VectorLoad, VectorMaskedLoad}, op.kind)) {
    return std::nullopt;
  }
  access.base = &op.operand("base");
  access.indices = op.operandGroup("indices");
  access.vector = access.writes ? op.operand("valueToStore").value : &site.result();
  const Type base = access.base->value->type;
  const Type vector = access.vector->type;
  const ArrayRef<ir::Use> ownMask = op.operandGroup("mask");
  if (!holdsNumbers(base) || !vector.isVector() || base.element() != vector.element() ||
      access.indices.size() != base.rank() || (site.mask != nullptr && !ownMask.empty())) {
    return std::nullopt;
  }
  if (const ir::Use* mask = ownMask.empty() ? site.mask : &ownMask.front())
    access.mask = mask->value;
  for (const StringRef group : {"padding", "pass_thru"}) {
    for (const ir::Use& use : op.operandGroup(group)) access.padding = use.value;
  }

  if (access.padding != nullptr && access.padding->type != vector &&
      access.padding->type != vector.element())
    return std::nullopt;

  if (ir::isTransfer(op)) {
    const ir::Transfer transfer = ir::transferOf(op);
    for (const auto [source, isInBounds] : llvm::zip(transfer.sourceDims, transfer.inBounds)) {
      access.dims.push_back({source, !isInBounds});
    }
  } else if (vector.rank() <= base.rank()) {
    for (const unsigned dim : llvm::seq(base.rank() - vector.rank(), base.rank())) {
      access.dims.push_back({dim});
    }
  }
  // A mask is in the order of the base, and lacks the dims that are broadcast.
  unsigned maskRank = 0;
  for (unsigned source = 0; source < base.rank(); ++source) {
    for (Dim& dim : access.dims) {
      if (dim.source == source) dim.ofMask = maskRank++;
    }
  }
  const bool fitsMask =
      access.mask == nullptr || (maskRank > 0 && access.mask->type.rank() == maskRank);
  return fitsMask && access.dims.size() == vector.rank() ? std::optional(access) : std::nullopt;
}

std::optional<VectorReduction> VectorReduction::of(const RunContext& context,
                                                   const VectorOp& site) {
  const ir::Op& op = site.op;
  VectorReduction reduction;
  if (op.kind == ir::OpKind::VectorContraction && op.operandGroup("masks").empty()) {
    const ir::Contraction contraction = ir::contractionOf(op);
    reduction.sizes.resize(contraction.loops.size());
    for (const unsigned side : {0, 1}) {
      reduction.inputs.push_back({op.operands[side].value, contraction.loopsOf[side]});
    }
    reduction.accumulator.loops = contraction.loopsOf[2];
  } else if (op.kind == ir::OpKind::VectorReduction ||
             op.kind == ir::OpKind::VectorMultiDimReduction) {
    const ir::Value& source = *op.operands.front().value;
    reduction.sizes.resize(source.type.rank());
    reduction.inputs.push_back({&source, llvm::to_vector<4>(llvm::seq(source.type.rank()))});
    if (op.kind == ir::OpKind::VectorMultiDimReduction) {
      const Indices reduced = integersOf(op, "reduction_dims");
      for (const unsigned dim : reduction.inputs.front().loops) {
        if (!llvm::is_contained(reduced, int64_t{dim})) reduction.accumulator.loops.push_back(dim);
      }
    }
  } else {
    return std::nullopt;
  }
  for (const ir::Use& use : op.operandGroup("acc")) reduction.accumulator.value = use.value;
  reduction.element = site.result().type.element().scalar();
  for (const Operand& input : reduction.inputs) {
    const ScalarType from = input.value->type.element().scalar();
    if (from != reduction.element && !castConnects(reduction.widener(), from, reduction.element)) {
      return std::nullopt;
    }
    for (const auto [loop, size] : llvm::zip(input.loops, shapeOf(context, input.value->type))) {
      reduction.sizes[loop] = size;
    }
  }
  // MLIR accepts dims that differ in whether they are scalable.
  const auto fits = [&](const ir::Value& value, ArrayRef<unsigned> loops) {
    return llvm::all_of_zip(loops, shapeOf(context, value.type), [&](unsigned loop, int64_t size) {
      return reduction.sizes[loop] == size;
    });
  };
  if (!fits(site.result(), reduction.accumulator.loops) ||
      !fits(*reduction.inputs.front().value, reduction.inputs.front().loops) ||
      (site.mask != nullptr && shapeOf(context, site.mask->value->type) != reduction.sizes)) {
    return std::nullopt;
  }
  for (unsigned loop = 0; loop < reduction.sizes.size(); ++loop) {
    if (!llvm::is_contained(reduction.accumulator.loops, loop))
      reduction.reducedLoops.push_back(loop);
  }
  const std::optional<ScalarOp> combiner =
      ir::combinerOf(ir::combiningKindOf(op), reduction.element);
  if (!combiner || llvm::is_contained(reduction.sizes, 0)) return std::nullopt;
  reduction.combiner = *combiner;
  return reduction;
}

std::optional<Indices> positionOf(const ir::Op& op, ArrayRef<int64_t> shape) {
  std::optional<Indices> position = op.attr("static_position").asIntegers();
  if (!position || position->size() > shape.size()) return std::nullopt;
  for (const auto [at, size] : llvm::zip(*position, shape)) {
    if (at != kDynamic && (at < 0 || at >= size)) return std::nullopt;
  }
  return position;
}

std::optional<Rearrangement> Rearrangement::of(const RunContext& context, const ir::Op& op) {
  using enum ir::OpKind;
  if (!llvm::is_contained({VectorBroadcast, VectorTranspose, VectorExtract,
                           VectorExtractStridedSlice, VectorShapeCast},
                          op.kind)) {
    return std::nullopt;
  }
  const Indices from = shapeOf(context, op.operands.front().value->type);
  const Indices to = shapeOf(context, op.results.front().type);
  Rearrangement picks{SmallVector<Dim, 4>(from.size())};
  if (op.kind == VectorTranspose) {
    const Indices order = integersOf(op, op.attr("transp") ? "transp" : "permutation");
    if (order.size() != from.size()) return std::nullopt;
    for (const auto [walker, dim] : llvm::enumerate(order)) {
      if (dim < 0 || dim >= std::ssize(from)) return std::nullopt;
      picks.dims[dim].walker = walker;
    }
  } else {
    Indices offsets;
    size_t indexed = 0;
    if (op.kind == VectorExtract) {
      const std::optional<Indices> position = positionOf(op, from);
      if (!position || llvm::is_contained(*position, kDynamic)) return std::nullopt;
      offsets = *position;
      indexed = offsets.size();
    } else if (op.kind == VectorExtractStridedSlice) {
      if (!llvm::all_of(integersOf(op, "strides"), [](int64_t step) { return step == 1; }))
        return std::nullopt;
      offsets = integersOf(op, "offsets");
    }
    for (const auto [dim, offset] : llvm::zip(picks.dims, offsets)) dim.offset = offset;
    // The dims that are left line up at the end; for a cast, those of size 1 aside.
    const bool skipsOnes = op.kind == VectorShapeCast;
    size_t walker = to.size();
    for (size_t dim = from.size(); dim-- > indexed;) {
      if (skipsOnes && from[dim] == 1) continue;
      while (skipsOnes && walker > 0 && to[walker - 1] == 1) --walker;
      if (walker == 0) return std::nullopt;
      --walker;
      if ((skipsOnes || op.kind == VectorExtract) && from[dim] != to[walker]) return std::nullopt;
      if (from[dim] != 1) picks.dims[dim].walker = walker;
    }
  }
  for (const auto [dim, size] : llvm::zip(picks.dims, from)) {
    const int64_t length = dim.walker ? to[*dim.walker] : 1;
    if (dim.offset < 0 || dim.offset > size - length) return std::nullopt;
    picks.usesAllLanes &= length == size;
  }
  const bool picksPart = op.kind == VectorExtract || op.kind == VectorExtractStridedSlice;
  if (!picksPart && !picks.usesAllLanes) return std::nullopt;
  return picks;
}

std::optional<Insertion> Insertion::of(const RunContext& context, const ir::Op& op) {
  const Indices shape = shapeOf(context, op.results.front().type);
  Insertion box{.sizes = shapeOf(context, op.operands.front().value->type)};
  if (op.kind == ir::OpKind::VectorInsert) {
    const std::optional<Indices> position = positionOf(op, shape);
    if (!position || ArrayRef(shape).drop_front(position->size()) != ArrayRef(box.sizes))
      return std::nullopt;
    box.offsets = *position;
    box.offsets.resize(shape.size());
  } else if (llvm::all_of(integersOf(op, "strides"), [](int64_t step) { return step == 1; })) {
    box.offsets = integersOf(op, "offsets");
  }
  while (box.sizes.size() < shape.size()) box.sizes.insert(box.sizes.begin(), 1);
  if (!llvm::all_equal({shape.size(), box.offsets.size(), box.sizes.size()})) return std::nullopt;
  for (const auto [offset, size, whole] : llvm::zip(box.offsets, box.sizes, shape)) {
    if (offset < 0 || offset > whole - size) return std::nullopt;
  }
  return box;
}

bool isFused(const ir::Op& outerProduct) {
  return !outerProduct.operandGroup("acc").empty() && ir::combiningKindOf(outerProduct) == "add" &&
         outerProduct.results.front().type.element().scalar().isFloat();
}

}  // namespace oplens::exec::registers
