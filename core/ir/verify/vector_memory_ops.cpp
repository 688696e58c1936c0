// The vector ops that read and write memrefs and tensors.

#include <array>

#include <llvm/ADT/SmallBitVector.h>

#include "core/ir/shapes/vector.h"
#include "core/ir/verify/vector_checks.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// The vector that an op reads or writes.
struct MovedVector {
  Type type;
  Range place;
};

MovedVector movedVectorOf(const Check& check) {
  const ArrayRef<Use> stored = check.op.operandGroup("valueToStore");
  if (stored.empty()) return {check.result().type, check.placeOfType(check.result())};
  return {stored.front().type, check.placeOfType(stored.front())};
}

bool expectRankedBase(Check& check, StringRef indices) {
  const Use& base = check.op.operand("base");
  return check.expect(base, base.type.isRanked(), "a ranked tensor or memref") &&
         check.expectIndices(base, check.op.operandGroup(indices));
}

bool expectElementOfBase(Check& check) {
  const Type base = check.op.operand("base").type;
  const MovedVector vector = movedVectorOf(check);
  return vector.type.element() == base.element() ||
         check.fail(FaultKind::WrongType, vector.place, "{0} holds {1}, but {2} holds {3}",
                    vector.type, vector.type.element(), base, base.element());
}

/// The operand has a lane for each of the vector's.
bool expectLanesOf(Check& check, StringRef operand, FaultKind kind) {
  const Use& use = check.op.operand(operand);
  const Type vector = movedVectorOf(check).type;
  return use.type.shape() == vector.shape() ||
         check.fail(kind, check.placeOfType(use), "'{0}' is {1}, but must have the shape of {2}",
                    check.text(use.range), use.type, vector);
}

bool checkVectorAccess(Check& check) {
  const Use& base = check.op.operand("base");
  const MovedVector vector = movedVectorOf(check);
  if (!expectRankedBase(check, "indices") || !base.type->dialectLayout.empty()) return false;
  const bool isOneLane = elementCount(vector.type.shape()) == 1 && vector.type->scalable.empty();
  const std::optional<StridedLayout> layout = stridesOf(base.type);
  if (!(layout && (layout->strides.empty() || layout->strides.back() == 1)) &&
      !(isOneLane && check.has(Feature::OneLaneIgnoresStride))) {
    return check.fail(FaultKind::WrongType, check.placeOfType(base),
                      "'{0}' needs a stride of 1 in the last dim of {1}; a transfer takes any",
                      check.op.name, base.type);
  }
  if (vector.type.rank() > base.type.rank() && check.has(Feature::VectorAccessChecksRank)) {
    return check.fail(FaultKind::ShapeMismatch, vector.place, "{0} has more dims than {1}",
                      vector.type, base.type);
  }
  if (!base.type.element().isVector()) return expectElementOfBase(check);
  return vector.type == base.type.element() ||
         check.fail(FaultKind::WrongType, vector.place, "{0} is not the element type of {1}",
                    vector.type, base.type);
}

bool checkMaskedAccess(Check& check) {
  return expectRankedBase(check, "indices") && expectElementOfBase(check) &&
         expectLanesOf(check, "mask", FaultKind::BadMask);
}

/// For `vector.expandload` and `vector.compressstore`, of which MLIR compares only the first dim.
bool checkPackedAccess(Check& check) {
  return expectRankedBase(check, "indices") && expectElementOfBase(check) &&
         (check.op.operand("mask").type.shape()[0] == movedVectorOf(check).type.shape()[0] ||
          expectLanesOf(check, "mask", FaultKind::BadMask));
}

/// For `vector.gather` and `vector.scatter`.
bool checkIndexedAccess(Check& check) {
  return expectRankedBase(check, "offsets") && expectElementOfBase(check) &&
         expectLanesOf(check, "indices", FaultKind::ShapeMismatch) &&
         expectLanesOf(check, "mask", FaultKind::BadMask) && checkMaskAround(check);
}

bool checkTransferMap(Check& check, const AffineMap& map, Type base, Type vector) {
  const Range place = check.placeOfAttr("permutation_map");
  if (map.dimCount != base.rank() || map.symbolCount != 0) {
    return check.fail(FaultKind::BadIndexingMaps, place,
                      "the map needs {0}, one for each dim of {1}, and no symbols",
                      counted(base.rank(), "dim"), base);
  }
  const unsigned walked = vector.rank() - base.element().rank();
  if (map.results.size() != walked) {
    return check.fail(FaultKind::BadIndexingMaps, place, "the map has {0}, but {1} needs {2}",
                      counted(map.results.size(), "result"), vector, walked);
  }
  llvm::SmallBitVector seen(map.dimCount);
  for (const AffineExpr& result : map.results) {
    const std::optional<unsigned> dim = result.asDim();
    if (!dim && result.asConstant() != 0) {
      return check.fail(FaultKind::BadIndexingMaps, place,
                        "each result of the map must be one dim, or 0 to broadcast");
    }
    if (!dim && check.op.kind == OpKind::VectorTransferWrite) {
      return check.fail(FaultKind::BadIndexingMaps, place,
                        "a write cannot broadcast: each dim of {0} needs a dim of {1}", vector,
                        base);
    }
    if (dim && seen[*dim]) {
      return check.fail(FaultKind::BadIndexingMaps, place, "the map names d{0} twice", *dim);
    }
    if (dim) seen.set(*dim);
  }
  return true;
}

bool checkTransferElements(Check& check, const Use& base, const MovedVector& vector) {
  const Type element = base.type.element();
  if (element.rank() > vector.type.rank()) {
    return check.fail(FaultKind::ShapeMismatch, vector.place,
                      "{0} has fewer dims than the elements of {1}", vector.type, base.type);
  }
  const bool isReadOfNumbers = check.op.kind == OpKind::VectorTransferRead && !element.isVector();
  if (isReadOfNumbers &&
      !check.expect(base, !element.scalar().isComplex(), "elements that a vector can hold")) {
    return false;
  }
  const std::optional<int64_t> unit = bitsOfLastDim(element);
  const std::optional<int64_t> bits = bitsOfLastDim(vector.type);
  return !unit || !bits || *unit == 0 || *bits % *unit == 0 ||
         check.fail(FaultKind::WrongType, vector.place,
                    "the last dim of {0} has {1} bits, which is no multiple of the {2} of {3}",
                    vector.type, *bits, *unit, element);
}

bool checkInBounds(Check& check, const AffineMap& map) {
  const Attr promises = check.op.attr("in_bounds");
  const Range place = check.placeOfAttr("in_bounds");
  if (promises && promises.items().size() != map.results.size()) {
    return check.fail(FaultKind::BadAttribute, place,
                      "'in_bounds' has {0}, but needs {1}: one for each dim that is transferred",
                      counted(promises.items().size(), "entry", "entries"), map.results.size());
  }
  if (!check.has(Feature::BroadcastDimsAreInBounds)) return true;
  const Transfer transfer = transferOf(check.op);
  for (const auto [dim, source, isInBounds] :
       llvm::enumerate(transfer.sourceDims, transfer.inBounds)) {
    if (source || isInBounds) continue;
    return check.fail(FaultKind::BadAttribute, place,
                      "dim {0} is broadcast, so 'in_bounds' must be true for it", dim);
  }
  return true;
}

bool checkTransferMask(Check& check, const AffineMap& map, Type vector) {
  const ArrayRef<Use> mask = check.op.operandGroup("mask");
  if (mask.empty()) return true;
  const std::optional<VectorDims> dims = transferMaskDims(map, vector);
  if (!dims || check.op.operand("base").type.element().isVector()) {
    return check.fail(FaultKind::BadMask, mask.front().range,
                      "a transfer takes no mask where the elements are vectors");
  }
  return check.expectType(mask.front(), maskOf(check.file.types(), *dims),
                          "with the dims that are not broadcast, in the order of the source");
}

bool checkTransferResult(Check& check, Type base) {
  const Op& op = check.op;
  if (op.kind == OpKind::VectorTransferRead) return true;
  if (op.results.empty() != base.isMemRef()) {
    return check.fail(FaultKind::ResultTypeMismatch, op.nameRange, "a write to {0} has {1} result",
                      base, base.isMemRef() ? "no" : "one");
  }
  return op.results.empty() || check.expectType(check.result(), base, "the type of its tensor");
}

bool checkTransfer(Check& check) {
  const Use& base = check.op.operand("base");
  const MovedVector vector = movedVectorOf(check);
  if (check.op.attr("masked")) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("masked"),
                      "'masked' is gone; 'in_bounds' says the opposite");
  }
  if (!expectRankedBase(check, "indices") || !checkTransferElements(check, base, vector)) {
    return false;
  }
  const AffineMap* written = check.op.attr("permutation_map").asAffineMap();
  const std::optional<AffineMap> map =
      written != nullptr ? *written : defaultTransferMap(base.type, vector.type);
  if (!map) {
    return check.fail(FaultKind::BadIndexingMaps, vector.place,
                      "{0} has more dims than {1}, so the op needs a 'permutation_map'",
                      vector.type, base.type);
  }
  return checkTransferMap(check, *map, base.type, vector.type) && checkInBounds(check, *map) &&
         checkTransferMask(check, *map, vector.type) && checkTransferResult(check, base.type) &&
         checkMaskAround(check);
}

/// The dims of a memref, and then those of its element.
SmallVector<int64_t, 4> flatShapeOf(Type memref) {
  SmallVector<int64_t, 4> shape(memref.shape());
  if (memref.element().isVector()) llvm::append_range(shape, memref.element().shape());
  return shape;
}

bool checkTypeCast(Check& check) {
  const Use& source = check.op.operand("memref");
  const Type result = check.result().type;
  const Range place = check.placeOfType(check.result());
  if (!source.type->dialectLayout.empty() || !result->dialectLayout.empty()) return false;
  TypeParts dense{.kind = TypeKind::MemRef, .element = source.type.element()};
  dense.shape.assign(source.type.shape().begin(), source.type.shape().end());
  if (!check.expect(source, stridesOf(source.type) == stridesOf(check.file.types().get(dense)),
                    "a contiguous memref")) {
    return false;
  }
  if (hasLayout(result) || differForSure(source.type->memorySpace, result->memorySpace)) {
    return check.fail(FaultKind::InvalidCast, place,
                      "the result must have no layout, and the memory space of {0}", source.type);
  }
  return (source.type.element().element() == result.element().element() &&
          flatShapeOf(source.type) == flatShapeOf(result)) ||
         check.fail(FaultKind::InvalidCast, place,
                    "'{0}' can only move dims into the vector, but takes {1} to {2}", check.op.name,
                    source.type, result);
}

constexpr std::array kVectorMemoryChecks{
    OpCheck{OpKind::VectorCompressStore, checkPackedAccess},
    OpCheck{OpKind::VectorExpandLoad, checkPackedAccess},
    OpCheck{OpKind::VectorGather, checkIndexedAccess},
    OpCheck{OpKind::VectorLoad, checkVectorAccess},
    OpCheck{OpKind::VectorMaskedLoad, checkMaskedAccess},
    OpCheck{OpKind::VectorMaskedStore, checkMaskedAccess},
    OpCheck{OpKind::VectorScatter, checkIndexedAccess},
    OpCheck{OpKind::VectorStore, checkVectorAccess},
    OpCheck{OpKind::VectorTransferRead, checkTransfer},
    OpCheck{OpKind::VectorTransferWrite, checkTransfer},
    OpCheck{OpKind::VectorTypeCast, checkTypeCast},
};

}  // namespace

ArrayRef<OpCheck> vectorMemoryChecks() { return kVectorMemoryChecks; }

}  // namespace oplens::ir
