// The ops of memref, but for its globals, slices and reshapes.

#include <array>

#include <llvm/Support/MathExtras.h>

#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/ir/verify/memory_attributes.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool checkAlloc(Check& check) {
  const Op& op = check.op;
  if (!check.expect(check.result(), Want::RankedMemRef) ||
      !check.expectDynamicSizes(op.segment(0)) || !check.expect(op.segment(1), Want::Index) ||
      !checkAlignment(check)) {
    return false;
  }
  const Type type = check.result().type;
  if (!type->dialectLayout.empty()) return false;
  size_t symbols = type->layoutMap ? type->layoutMap->symbolCount : 0;
  if (type->strided) {
    symbols = llvm::count(type->strided->strides, kDynamic) + (type->strided->offset == kDynamic);
  }
  return op.segment(1).size() == symbols ||
         check.fail(FaultKind::OperandCount, op.nameRange,
                    "the layout of {0} needs {1} in square brackets, not {2}", type,
                    counted(symbols, "value"), op.segment(1).size());
}

bool checkRealloc(Check& check) {
  const Use& source = check.operand(0);
  if (!check.expect(source, Want::RankedMemRef) ||
      !check.expect(check.result(), Want::RankedMemRef)) {
    return false;
  }
  for (const Type type : {source.type, check.result().type}) {
    if (type.rank() == 1 && (!hasLayout(type) || !type->dialectLayout.empty())) continue;
    return check.fail(FaultKind::WrongType, check.op.nameRange,
                      "'{0}' takes memrefs of rank 1 with no layout, not {1}", check.op.name, type);
  }
  return check.expectSameElement(FaultKind::WrongType, source, check.result().type,
                                 check.placeOfType(check.result())) &&
         check.expectSameMemorySpace(FaultKind::WrongType) &&
         check.expectDynamicSizes(check.operandsFrom(1)) && checkAlignment(check);
}

bool checkAssumeAlignment(Check& check) {
  if (!check.expect(check.operand(0), Want::RankedMemRef)) return false;
  const std::optional<int64_t> alignment = check.requireInteger("alignment", 32);
  if (!alignment) return false;
  if (*alignment <= 0 || !llvm::isPowerOf2_64(*alignment)) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("alignment"),
                      "the alignment is {0}, which is no power of 2", *alignment);
  }
  if (check.op.results.empty()) {
    return !check.op.isGenericForm || !check.has(Feature::AssumeAlignmentHasResult) ||
           check.fail(FaultKind::OperandCount, check.op.nameRange, "'{0}' has 1 result, not 0",
                      check.op.name);
  }
  return check.expectType(check.result(), check.operand(0).type, "the type of the operand");
}

/// The memref is this operand, and the rest are indices into it.
bool checkAccess(Check& check, size_t position) {
  const Use& memref = check.operand(position);
  return check.expect(memref, Want::RankedMemRef) &&
         check.expectIndices(memref, check.operandsFrom(position + 1));
}

bool checkLoad(Check& check) {
  return checkAccess(check, 0) && check.expectElementOf(check.result(), check.operand(0).type) &&
         checkAccessHints(check) &&
         (!check.has(Feature::LoadHasInvariant) || !check.op.attr("invariant") ||
          check.requireInteger("invariant", 1));
}

bool checkStoredValue(Check& check) {
  return checkAccess(check, 1) && check.expectElementOf(check.operand(0), check.operand(1).type);
}

bool checkStore(Check& check) { return checkStoredValue(check) && checkAccessHints(check); }

bool checkPrefetch(Check& check) { return checkAccess(check, 0) && checkPrefetchHints(check); }

bool expectAtomicElement(Check& check) {
  const Type type = check.result().type;
  return type.scalar().isSignless() || type.scalar().isFloat() ||
         (!type->hasDialectPart &&
          check.fail(FaultKind::UnsupportedElementType, check.op.nameRange,
                     "'{0}' takes signless integers or floats, not {1}", check.op.name, type));
}

bool checkAtomicRmw(Check& check) {
  return checkStoredValue(check) && check.expectElementOf(check.result(), check.operand(1).type) &&
         expectAtomicElement(check) && check.requireInteger("kind") &&
         check.expectCombines(check.op.attr("kind"), check.result().type,
                              check.placeOfAttr("kind"));
}

bool checkGenericAtomicRmw(Check& check) {
  // MLIR does not count the indices of this op.
  return check.expect(check.operand(0), Want::RankedMemRef) &&
         check.expect(check.operandsFrom(1), Want::Index) &&
         check.expectElementOf(check.result(), check.operand(0).type) &&
         expectAtomicElement(check) &&
         check.expectArguments(check.op.regions[0], check.result().type, "the current value");
}

bool checkAllocaScope(Check& check) {
  return check.expectArguments(check.op.regions[0], {}, "a scope takes none");
}

/// From the first operand to `to`, the elements and the shape stay.
bool expectSameContents(Check& check, FaultKind kind, Type to) {
  return check.expectSameElement(kind, check.operand(0), to, check.op.nameRange) &&
         check.expectCompatibleShapes(kind, check.operand(0).type, to, check.op.nameRange);
}

bool mayHaveSameLayout(const Check& check, Type from, Type to) {
  if (!from->dialectLayout.empty() || !to->dialectLayout.empty()) return true;
  if (from->strided == to->strided && from->layoutMap == to->layoutMap) return true;
  std::optional<StridedLayout> a = stridesOf(from);
  const std::optional<StridedLayout> b = stridesOf(to);
  if (!a || !b) return false;
  if (check.has(Feature::CastIgnoresStridesOfUnitDims)) {
    for (auto [stride, fromSize, toSize] : llvm::zip(a->strides, from.shape(), to.shape())) {
      if (fromSize == 1 || toSize == 1) stride = kDynamic;
    }
  }
  return compatibleShapes(a->offset, b->offset) && compatibleShapes(a->strides, b->strides);
}

bool checkMemRefCast(Check& check) {
  const Type from = check.operand(0).type;
  const Type to = check.result().type;
  if (!check.expect(check.operand(0), Want::MemRef) ||
      !check.expect(check.result(), Want::MemRef) ||
      !expectSameContents(check, FaultKind::InvalidCast, to) ||
      !check.expectSameMemorySpace(FaultKind::InvalidCast)) {
    return false;
  }
  if (!from.isRanked() && !to.isRanked() && !check.has(Feature::CastTakesTwoUnrankedTypes)) {
    return check.fail(FaultKind::InvalidCast, check.op.nameRange,
                      "'{0}' needs a rank on at least one side", check.op.name);
  }
  return !from.isRanked() || !to.isRanked() || mayHaveSameLayout(check, from, to) ||
         check.fail(FaultKind::InvalidCast, check.placeOfType(check.result()),
                    "'{0}' cannot change the layout from {1} to {2}", check.op.name, from, to);
}

bool checkMemorySpaceCast(Check& check) {
  const Type from = check.operand(0).type;
  const Type to = check.result().type;
  return check.expect(check.operand(0), Want::MemRef) &&
         check.expect(check.result(), Want::MemRef) &&
         expectSameContents(check, FaultKind::InvalidCast, to) &&
         ((from->ranked == to->ranked && from.shape() == to.shape() &&
           from->strided == to->strided && from->layoutMap == to->layoutMap) ||
          check.fail(FaultKind::InvalidCast, check.placeOfType(check.result()),
                     "'{0}' can change only the memory space, but takes {1} to {2}", check.op.name,
                     from, to));
}

bool checkCopy(Check& check) {
  return check.expect(check.op.operands, Want::MemRef) &&
         expectSameContents(check, FaultKind::ShapeMismatch, check.operand(1).type);
}

bool checkTakesMemRefs(Check& check) { return check.expect(check.op.operands, Want::MemRef); }

bool checkDistinctObjects(Check& check) {
  const Op& op = check.op;
  if (op.operands.empty() || op.operands.size() != op.results.size()) {
    return check.fail(FaultKind::OperandCount, op.nameRange,
                      "'{0}' needs some operands, and a result for each", op.name);
  }
  return checkTakesMemRefs(check) && llvm::all_of(op.results, [&](const Value& result) {
           return check.expectType(result, op.operands[result.position].type, "its operand's type");
         });
}

bool checkAlignedPointer(Check& check) {
  return checkTakesMemRefs(check) && check.expect(check.result(), Want::Index);
}

bool checkStridedMetadata(Check& check) {
  const Op& op = check.op;
  const Type source = check.operand(0).type;
  if (!check.expect(check.operand(0), Want::StridedMemRef)) return false;
  if (op.results.size() != 2 + 2 * size_t{source.rank()}) {
    return check.fail(FaultKind::ResultTypeMismatch, op.nameRange,
                      "'{0}' gives {1} results for rank {2}, not {3}", op.name,
                      2 + 2 * source.rank(), source.rank(), op.results.size());
  }
  const Type base = check.result().type;
  if (!base.isMemRef() || !base.isRanked() || base.rank() != 0 ||
      base.element() != source.element() || differForSure(base->memorySpace, source->memorySpace)) {
    return check.fail(
        FaultKind::ResultTypeMismatch, check.placeOfType(check.result()),
        "the base buffer must be a memref of {0} with rank 0, in the same memory space, not {1}",
        source.element(), base);
  }
  return check.expect(op.results.drop_front(), Want::Index);
}

/// Takes a memref and its indices off the front of the operands.
bool takeAccess(Check& check, ArrayRef<Use>& rest) {
  if (!rest.empty() && !check.expect(rest[0], Want::RankedMemRef)) return false;
  if (rest.empty() || rest.size() <= rest[0].type.rank()) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange,
                      "'{0}' needs an index for each dim of each memref", check.op.name);
  }
  const ArrayRef<Use> indices = rest.slice(1, rest[0].type.rank());
  rest = rest.drop_front(1 + indices.size());
  return check.expect(indices, Want::Index);
}

/// Takes a count of elements, or a stride and its count, off the front of the operands.
bool takeCounts(Check& check, ArrayRef<Use>& rest, size_t count) {
  if (rest.size() < count) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange,
                      "'{0}' lacks a count of elements", check.op.name);
  }
  const ArrayRef<Use> counts = rest.take_front(count);
  rest = rest.drop_front(count);
  return check.expect(counts, Want::Index);
}

bool checkDmaStart(Check& check) {
  ArrayRef<Use> rest = check.op.operands;
  const bool hasEnds = takeAccess(check, rest);
  return hasEnds && takeAccess(check, rest) && takeCounts(check, rest, 1) &&
         takeAccess(check, rest) && (rest.empty() || takeCounts(check, rest, 2));
}

bool checkDmaWait(Check& check) {
  const Use& tag = check.operand(0);
  return check.expect(tag, Want::RankedMemRef) &&
         check.expectIndices(tag, check.operandsFrom(1).drop_back());
}

constexpr std::array kMemrefChecks{
    OpCheck{OpKind::MemRefAlloc, checkAlloc},
    OpCheck{OpKind::MemRefAlloca, checkAlloc},
    OpCheck{OpKind::MemRefAllocaScope, checkAllocaScope},
    OpCheck{OpKind::MemRefAllocaScopeReturn, checkYieldsResults},
    OpCheck{OpKind::MemRefAssumeAlignment, checkAssumeAlignment},
    OpCheck{OpKind::MemRefAtomicRmw, checkAtomicRmw},
    OpCheck{OpKind::MemRefAtomicYield, checkYieldsResults},
    OpCheck{OpKind::MemRefCast, checkMemRefCast},
    OpCheck{OpKind::MemRefCopy, checkCopy},
    OpCheck{OpKind::MemRefDealloc, checkTakesMemRefs},
    OpCheck{OpKind::MemRefDistinctObjects, checkDistinctObjects},
    OpCheck{OpKind::MemRefDmaStart, checkDmaStart},
    OpCheck{OpKind::MemRefDmaWait, checkDmaWait},
    OpCheck{OpKind::MemRefExtractAlignedPointerAsIndex, checkAlignedPointer},
    OpCheck{OpKind::MemRefExtractStridedMetadata, checkStridedMetadata},
    OpCheck{OpKind::MemRefGenericAtomicRmw, checkGenericAtomicRmw},
    OpCheck{OpKind::MemRefLoad, checkLoad},
    OpCheck{OpKind::MemRefMemorySpaceCast, checkMemorySpaceCast},
    OpCheck{OpKind::MemRefPrefetch, checkPrefetch},
    OpCheck{OpKind::MemRefRealloc, checkRealloc},
    OpCheck{OpKind::MemRefStore, checkStore},
};

}  // namespace

ArrayRef<OpCheck> memrefChecks() { return kMemrefChecks; }

}  // namespace oplens::ir
