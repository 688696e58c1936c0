#include "core/ir/shapes/vector.h"

#include <utility>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

struct Combiner {
  StringRef kind;
  std::optional<ScalarOp> ofIntegers;
  std::optional<ScalarOp> ofFloats;
};

constexpr Combiner kCombiners[] = {
    {"add", ScalarOp::AddI, ScalarOp::AddF},
    {"mul", ScalarOp::MulI, ScalarOp::MulF},
    {"minui", ScalarOp::MinUI, {}},
    {"minsi", ScalarOp::MinSI, {}},
    {"maxui", ScalarOp::MaxUI, {}},
    {"maxsi", ScalarOp::MaxSI, {}},
    {"and", ScalarOp::AndI, {}},
    {"or", ScalarOp::OrI, {}},
    {"xor", ScalarOp::XOrI, {}},
    {"minnumf", {}, ScalarOp::MinNumF},
    {"maxnumf", {}, ScalarOp::MaxNumF},
    {"minimumf", {}, ScalarOp::MinimumF},
    {"maximumf", {}, ScalarOp::MaximumF},
    {"minf", {}, ScalarOp::MinNumF},
    {"maxf", {}, ScalarOp::MaxNumF},
    {"min", ScalarOp::MinSI, ScalarOp::MinNumF},
    {"max", ScalarOp::MaxSI, ScalarOp::MaxNumF},
};

}  // namespace

std::string VectorDim::str() const {
  return isScalable ? formatted("[{0}]", size) : std::to_string(size);
}

VectorDims dimsOf(Type vector) {
  VectorDims dims;
  if (!vector.isVector()) return dims;
  for (const auto [dim, size] : llvm::enumerate(vector.shape())) {
    dims.push_back({size, !vector->scalable.empty() && vector->scalable[dim]});
  }
  return dims;
}

Type vectorOf(TypeContext& types, ArrayRef<VectorDim> dims, Type element) {
  TypeParts parts{.kind = TypeKind::Vector, .element = element};
  for (const VectorDim dim : dims) {
    parts.shape.push_back(dim.size);
    parts.scalable.push_back(dim.isScalable);
  }
  if (!llvm::is_contained(parts.scalable, true)) parts.scalable.clear();
  return types.get(std::move(parts));
}

Type vectorOrElementOf(TypeContext& types, ArrayRef<VectorDim> dims, Type element) {
  return dims.empty() ? element : vectorOf(types, dims, element);
}

Type maskOf(TypeContext& types, ArrayRef<VectorDim> dims) {
  return vectorOf(types, dims, types.scalar(ScalarType::i1()));
}

Type outerProductOf(TypeContext& types, Type lhs, Type rhs) {
  VectorDims dims = dimsOf(lhs);
  if (dims.size() != 1 || !rhs || (rhs.isVector() && rhs.rank() != 1)) return {};
  dims.append(dimsOf(rhs));
  return vectorOf(types, dims, lhs.element());
}

Type shuffleOf(TypeContext& types, Type source, size_t positions) {
  if (!source.isVector() || positions == 0) return {};
  VectorDims dims = dimsOf(source);
  if (dims.empty()) dims.emplace_back();
  dims.front() = {static_cast<int64_t>(positions)};
  return vectorOf(types, dims, source.element());
}

StringRef combiningKindOf(const Op& op) {
  const Attr kind = op.attr("kind");
  return kind ? kind.dialectBody().trim() : "add";
}

std::optional<ScalarOp> combinerOf(StringRef kind, ScalarType element) {
  for (const Combiner& each : kCombiners) {
    if (each.kind != kind) continue;
    if (element.isFloat()) return each.ofFloats;
    if (element.isInteger() || element.isIndex()) return each.ofIntegers;
  }
  return std::nullopt;
}

bool isTransfer(const Op& op) {
  return op.kind == OpKind::VectorTransferRead || op.kind == OpKind::VectorTransferWrite;
}

std::optional<AffineMap> defaultTransferMap(Type source, Type vector) {
  // The one element of a source of rank 0 may also be moved as a vector of one lane.
  if (source.rank() == 0 && vector.shape() == ArrayRef<int64_t>{1}) {
    return AffineMap{.results = {AffineExpr::constant(0)}};
  }
  const unsigned inner = source.element().isVector() ? source.element().rank() : 0;
  if (vector.rank() < inner || vector.rank() - inner > source.rank()) return std::nullopt;
  AffineMap map = AffineMap::identity(source.rank());
  map.results.erase(map.results.begin(), map.results.end() - (vector.rank() - inner));
  return map;
}

std::optional<VectorDims> transferMaskDims(const AffineMap& map, Type vector) {
  if (map.results.size() != vector.rank()) return std::nullopt;
  const VectorDims dims = dimsOf(vector);
  VectorDims mask;
  for (unsigned source = 0; source < map.dimCount; ++source) {
    const auto found = llvm::find(map.results, AffineExpr::dim(source));
    if (found != map.results.end()) mask.push_back(dims[found - map.results.begin()]);
  }
  if (mask.empty()) mask.emplace_back();
  return mask;
}

Transfer transferOf(const Op& op) {
  const bool isRead = op.kind == OpKind::VectorTransferRead;
  Transfer transfer{isRead ? op.results.front().type : op.operand("valueToStore").type};
  const AffineMap* written = op.attr("permutation_map").asAffineMap();
  transfer.map =
      written != nullptr ? *written : *defaultTransferMap(op.operand("base").type, transfer.vector);
  for (const AffineExpr& result : transfer.map.results)
    transfer.sourceDims.push_back(result.asDim());
  for (const Attr promise : op.attr("in_bounds").items()) {
    transfer.inBounds.push_back(promise.asInteger() != 0);
  }
  transfer.inBounds.resize(transfer.sourceDims.size());
  return transfer;
}

StringRef iteratorNameOf(Attr iterator) {
  return iterator.asString().value_or(iterator.dialectBody().trim());
}

Contraction contractionOf(const Op& op) {
  Contraction contraction;
  for (const Attr iterator : op.attr("iterator_types").items()) {
    contraction.isReduction.push_back(iteratorNameOf(iterator) == "reduction");
  }
  contraction.loops.resize(contraction.isReduction.size());
  // MLIR lets the operands differ in which dims are scalable, and then goes by the rhs.
  for (const unsigned operand : {2U, 0U, 1U}) {
    const AffineMap& map = *op.attr("indexing_maps").items()[operand].asAffineMap();
    for (const auto [result, dim] : llvm::zip(map.results, dimsOf(op.operands[operand].type))) {
      contraction.loopsOf[operand].push_back(*result.asDim());
      contraction.loops[*result.asDim()] = dim;
    }
  }
  return contraction;
}

bool isMaskable(const Op& op) {
  using enum OpKind;
  return isTransfer(op) ||
         llvm::is_contained({VectorContraction, VectorGather, VectorMultiDimReduction,
                             VectorOuterProduct, VectorReduction},
                            op.kind);
}

bool isMasked(const Op& op) {
  return !op.operandGroup("mask").empty() ||
         (op.parentOp() != nullptr && op.parentOp()->kind == OpKind::VectorMask);
}

std::optional<VectorDims> maskDimsOf(const Op& masked) {
  switch (masked.kind) {
    case OpKind::VectorTransferRead:
    case OpKind::VectorTransferWrite: {
      const Transfer transfer = transferOf(masked);
      return transferMaskDims(transfer.map, transfer.vector);
    }
    case OpKind::VectorContraction:
      return contractionOf(masked).loops;
    case OpKind::VectorReduction:
    case OpKind::VectorMultiDimReduction:
      return dimsOf(masked.operands.front().type);
    case OpKind::VectorGather:
    case OpKind::VectorOuterProduct:
      return dimsOf(masked.results.front().type);
    default:
      return std::nullopt;
  }
}

const Op* maskedOpOf(const Op& mask) {
  const ArrayRef<Block*> blocks = mask.regions.front().blocks;
  if (blocks.empty() || blocks.front()->ops.empty()) return nullptr;
  const Op* first = blocks.front()->ops.front();
  return first->kind == OpKind::VectorYield ? nullptr : first;
}

}  // namespace oplens::ir
