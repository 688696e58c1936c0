// The ops of memref, but for its globals, slices and reshapes.

#include <array>

#include "core/ir/verify/check.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool checkAlloc(Check& check) {
  const Op& op = check.op;
  if (!check.expectDynamicSizes(op.operandGroup("sizes"))) return false;
  const Type type = check.result().type;
  if (!type->dialectLayout.empty()) return false;
  size_t symbols = type->layoutMap ? type->layoutMap->symbolCount : 0;
  if (type->strided) {
    symbols = llvm::count(type->strided->strides, kDynamic) + (type->strided->offset == kDynamic);
  }
  const size_t given = op.operandGroup("symbols").size();
  return given == symbols || check.fail(FaultKind::OperandCount, op.nameRange,
                                        "the layout of {0} needs {1} in square brackets, not {2}",
                                        type, counted(symbols, "value"), given);
}

bool checkRealloc(Check& check) {
  const Use& source = check.op.operand("source");
  for (const Type type : {source.type, check.result().type}) {
    if (type.rank() == 1 && (!hasLayout(type) || !type->dialectLayout.empty())) continue;
    return check.fail(FaultKind::WrongType, check.op.nameRange,
                      "'{0}' takes memrefs of rank 1 with no layout, not {1}", check.op.name, type);
  }
  return check.expectSameElement(FaultKind::WrongType, source, check.result().type,
                                 check.placeOfType(check.result())) &&
         check.expectSameMemorySpace(FaultKind::WrongType) &&
         check.expectDynamicSizes(check.op.operandGroup("size"));
}

bool checkAssumeAlignment(Check& check) {
  if (check.op.results.empty()) {
    return !check.op.isGenericForm || !check.has(Feature::AssumeAlignmentHasResult) ||
           check.fail(FaultKind::OperandCount, check.op.nameRange, "'{0}' has 1 result, not 0",
                      check.op.name);
  }
  return check.expectType(check.result(), check.op.operand("memref").type,
                          "the type of the operand");
}

bool checkAccess(Check& check) {
  return check.expectIndices(check.op.operand("memref"), check.op.operandGroup("indices"));
}

bool checkLoad(Check& check) {
  return check.expectIndices(check.op.operand("source"), check.op.operandGroup("indices"));
}

bool expectAtomicElement(Check& check) {
  const Type type = check.result().type;
  return type.scalar().isSignless() || type.scalar().isFloat() ||
         (!type->hasDialectPart &&
          check.fail(FaultKind::UnsupportedElementType, check.op.nameRange,
                     "'{0}' takes signless integers or floats, not {1}", check.op.name, type));
}

bool checkAtomicRmw(Check& check) {
  return checkAccess(check) && expectAtomicElement(check) &&
         check.expectCombines(check.op.attr("kind"), check.result().type,
                              check.placeOfAttr("kind"));
}

bool checkGenericAtomicRmw(Check& check) {
  // MLIR does not count the indices of this op.
  return expectAtomicElement(check) &&
         check.expectArguments(check.op.regions.front(), check.result().type, "the current value");
}

/// From the operand `source` to `to`, the elements and the shape stay.
bool expectSameContents(Check& check, FaultKind kind, Type to) {
  const Use& source = check.op.operand("source");
  return check.expectSameElement(kind, source, to, check.op.nameRange) &&
         check.expectCompatibleShapes(kind, source.type, to, check.op.nameRange);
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
  const Type from = check.op.operand("source").type;
  const Type to = check.result().type;
  if (!expectSameContents(check, FaultKind::InvalidCast, to) ||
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
  const Type from = check.op.operand("source").type;
  const Type to = check.result().type;
  return expectSameContents(check, FaultKind::InvalidCast, to) &&
         ((from->ranked == to->ranked && from.shape() == to.shape() &&
           from->strided == to->strided && from->layoutMap == to->layoutMap) ||
          check.fail(FaultKind::InvalidCast, check.placeOfType(check.result()),
                     "'{0}' can change only the memory space, but takes {1} to {2}", check.op.name,
                     from, to));
}

bool checkCopy(Check& check) {
  return expectSameContents(check, FaultKind::ShapeMismatch, check.op.operand("dest").type);
}

bool checkDistinctObjects(Check& check) {
  const Op& op = check.op;
  return (!op.operands.empty() && op.operands.size() == op.results.size()) ||
         check.fail(FaultKind::OperandCount, op.nameRange,
                    "'{0}' needs some operands, and a result for each", op.name);
}

bool checkStridedMetadata(Check& check) {
  const Op& op = check.op;
  const Type source = op.operand("source").type;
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
  return llvm::all_of(op.results.drop_front(), [&](const Value& result) {
    return result.type.isIndex() ||
           check.failType("its result", result.type, check.placeOfType(result), "an index");
  });
}

bool expectIndexTypes(Check& check, ArrayRef<Use> uses) {
  return llvm::all_of(
      uses, [&](const Use& use) { return check.expect(use, use.type.isIndex(), "an index"); });
}

/// Takes a memref and its indices off the front of the operands.
bool takeAccess(Check& check, ArrayRef<Use>& rest) {
  if (!rest.empty() &&
      !check.expect(rest[0], rest[0].type.isMemRef() && rest[0].type.isRanked(), "a ranked memref"))
    return false;
  if (rest.empty() || rest.size() <= rest[0].type.rank()) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange,
                      "'{0}' needs an index for each dim of each memref", check.op.name);
  }
  const ArrayRef<Use> indices = rest.slice(1, rest[0].type.rank());
  rest = rest.drop_front(1 + indices.size());
  return expectIndexTypes(check, indices);
}

/// Takes a count of elements, or a stride and its count, off the front of the operands.
bool takeCounts(Check& check, ArrayRef<Use>& rest, size_t count) {
  if (rest.size() < count) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange,
                      "'{0}' lacks a count of elements", check.op.name);
  }
  const ArrayRef<Use> counts = rest.take_front(count);
  rest = rest.drop_front(count);
  return expectIndexTypes(check, counts);
}

/// Only the ranks of the memrefs say where each group of operands ends.
bool checkDmaStart(Check& check) {
  ArrayRef<Use> rest = check.op.operands;
  const bool hasEnds = takeAccess(check, rest);
  return hasEnds && takeAccess(check, rest) && takeCounts(check, rest, 1) &&
         takeAccess(check, rest) && (rest.empty() || takeCounts(check, rest, 2));
}

bool checkDmaWait(Check& check) {
  return check.expectIndices(check.op.operand("tag"), check.op.operandGroup("indices"));
}

constexpr std::array kMemrefChecks{
    OpCheck{OpKind::MemRefAlloc, checkAlloc},
    OpCheck{OpKind::MemRefAlloca, checkAlloc},
    OpCheck{OpKind::MemRefAssumeAlignment, checkAssumeAlignment},
    OpCheck{OpKind::MemRefAtomicRmw, checkAtomicRmw},
    OpCheck{OpKind::MemRefCast, checkMemRefCast},
    OpCheck{OpKind::MemRefCopy, checkCopy},
    OpCheck{OpKind::MemRefDistinctObjects, checkDistinctObjects},
    OpCheck{OpKind::MemRefDmaStart, checkDmaStart},
    OpCheck{OpKind::MemRefDmaWait, checkDmaWait},
    OpCheck{OpKind::MemRefExtractStridedMetadata, checkStridedMetadata},
    OpCheck{OpKind::MemRefGenericAtomicRmw, checkGenericAtomicRmw},
    OpCheck{OpKind::MemRefLoad, checkLoad},
    OpCheck{OpKind::MemRefMemorySpaceCast, checkMemorySpaceCast},
    OpCheck{OpKind::MemRefPrefetch, checkAccess},
    OpCheck{OpKind::MemRefRealloc, checkRealloc},
    OpCheck{OpKind::MemRefStore, checkAccess},
};

}  // namespace

ArrayRef<OpCheck> memrefChecks() { return kMemrefChecks; }

}  // namespace oplens::ir
