// The vector ops that combine lanes, and `vector.mask`.

#include <array>

#include "core/ir/shapes/vector.h"
#include "core/ir/verify/vector_checks.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool expectKindTakes(Check& check, Type type) {
  const StringRef kind = combiningKindOf(check.op);
  const Type element = type.element();
  return !element.is(TypeKind::Dialect) &&
         (combinerOf(kind, element.scalar()) ||
          check.fail(FaultKind::UnsupportedElementType, check.placeOfAttr("kind"),
                     "'{0}' does not take {1}", kind, element));
}

bool checkVectorReduction(Check& check) {
  return expectKindTakes(check, check.result().type) && checkMaskAround(check);
}

bool checkMultiReduction(Check& check) {
  const Type source = check.op.operand("source").type;
  const auto reduced = check.requireList("reduction_dims");
  if (!reduced) return false;
  if (check.op.operandGroup("acc").empty() && !check.has(Trait::Unconfirmed)) {
    return check.fail(FaultKind::OperandCount, check.op.nameRange, "'{0}' needs an accumulator",
                      check.op.name);
  }
  VectorDims kept;
  for (const auto [dim, size] : llvm::enumerate(dimsOf(source))) {
    if (!llvm::is_contained(*reduced, static_cast<int64_t>(dim))) kept.push_back(size);
  }
  return check.expectType(check.result(),
                          vectorOrElementOf(check.file.types(), kept, source.element()),
                          formatted("what is left of {0}", source)) &&
         checkMaskAround(check);
}

bool checkScan(Check& check) {
  const Type source = check.op.operand("source").type;
  const Use& initial = check.op.operand("initial_value");
  const int64_t dim = check.integer("reduction_dim");
  if (dim < 0 || dim >= source.rank()) {
    return check.fail(FaultKind::BadAttribute, check.placeOfAttr("reduction_dim"),
                      "{0} has no dim {1}", source, dim);
  }
  VectorDims kept = dimsOf(source);
  kept.erase(kept.begin() + dim);
  const Type wanted = vectorOf(check.file.types(), kept, source.element());
  return (initial.type.shape() == wanted.shape() ||
          check.expectType(initial, wanted, formatted("which is {0} less dim {1}", source, dim))) &&
         expectKindTakes(check, source);
}

bool checkOuterProduct(Check& check) {
  const Use& lhs = check.op.operand("lhs");
  const Use& rhs = check.op.operand("rhs");
  if (lhs.type.element() != rhs.type.element()) {
    return check.failToAgree("element type", lhs.type, &lhs, rhs.type, check.placeOfType(rhs));
  }
  if (rhs.type.isVector() && !lhs.type->scalable.empty() && rhs.type->scalable.empty()) {
    return check.fail(FaultKind::ShapeMismatch, check.placeOfType(rhs),
                      "{0} is scalable, so the second vector must be too", lhs.type);
  }
  const Type wanted = outerProductOf(check.file.types(), lhs.type, rhs.type);
  const Type result = check.result().type;
  return ((result.shape() == wanted.shape() && result.element() == wanted.element()) ||
          check.expectType(check.result(), wanted, "with the dims of both operands")) &&
         expectKindTakes(check, result) && checkMaskAround(check);
}

bool checkContractionIterators(Check& check) {
  const Attr iterators = check.op.attr("iterator_types");
  const Range place = check.placeOfAttr("iterator_types");
  if (!iterators.is(AttrKind::Array)) {
    return check.fail(FaultKind::BadIteratorType, place, "'{0}' needs a list of 'iterator_types'",
                      check.op.name);
  }
  for (const Attr iterator : iterators.items()) {
    if (llvm::is_contained({"parallel", "reduction"}, iteratorNameOf(iterator))) continue;
    return iterator &&
           check.fail(FaultKind::BadIteratorType, place,
                      R"(a loop is "parallel" or "reduction", not {0})", iterator.str());
  }
  return true;
}

bool checkContractionMaps(Check& check) {
  const Op& op = check.op;
  const ArrayRef<Attr> maps = op.attr("indexing_maps").items();
  const Range place = check.placeOfAttr("indexing_maps");
  if (llvm::any_of(maps, [](Attr map) { return !map; })) return false;
  if (maps.size() != 3 ||
      llvm::any_of(maps, [](Attr map) { return !map.is(AttrKind::AffineMap); })) {
    return check.fail(FaultKind::BadIndexingMaps, place,
                      "'{0}' needs 3 affine maps as its 'indexing_maps', one for each operand",
                      op.name);
  }
  const size_t loops = op.attr("iterator_types").items().size();
  for (const auto [attribute, operand] : llvm::zip(maps, op.operands)) {
    const AffineMap& map = *attribute.asAffineMap();
    const StringRef name = check.text(operand.range);
    if (map.dimCount != loops) {
      return check.fail(FaultKind::BadIndexingMaps, place,
                        "the map of '{0}' has {1}, but the op has {2}", name,
                        counted(map.dimCount, "dim"), counted(loops, "iterator type"));
    }
    if (map.symbolCount != 0 || !map.isProjectedPermutation()) {
      return check.fail(FaultKind::BadIndexingMaps, place,
                        "the map of '{0}' may only name dims, each at most once", name);
    }
    if (map.results.size() != dimsOf(operand.type).size()) {
      return check.fail(FaultKind::OperandRank, check.placeOfType(operand),
                        "'{0}' is {1}, but its map has {2}", name, operand.type,
                        counted(map.results.size(), "result"));
    }
  }
  return true;
}

/// Each loop has one size, from the lhs or the rhs.
bool checkContractionLoops(Check& check) {
  const Op& op = check.op;
  const Contraction contraction = contractionOf(op);
  const auto indexes = [&](unsigned operand, unsigned loop) {
    return llvm::is_contained(contraction.loopsOf[operand], loop);
  };
  bool contracts = false;
  bool keepsDims = false;
  for (unsigned loop = 0; loop < contraction.loops.size(); ++loop) {
    const bool isContracted = contraction.isReduction[loop] && indexes(0, loop) && indexes(1, loop);
    contracts |= isContracted;
    keepsDims |= !isContracted && (indexes(0, loop) || indexes(1, loop));
  }
  const Range maps = check.placeOfAttr("indexing_maps");
  const StringRef lhs = check.text(op.operand("lhs").range);
  const StringRef rhs = check.text(op.operand("rhs").range);
  if (!contracts) {
    return check.fail(FaultKind::BadIndexingMaps, maps,
                      "a contraction needs a reduction loop that indexes both '{0}' and '{1}'", lhs,
                      rhs);
  }
  if (keepsDims != check.result().type.isVector()) {
    return check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(check.result()),
                      "the result is {0}, but must be {1}", check.result().type,
                      keepsDims ? "a vector, since some dims are not contracted"
                                : "a scalar, since all dims are contracted");
  }
  for (unsigned loop = 0; loop < contraction.loops.size() && keepsDims; ++loop) {
    if (indexes(0, loop) || indexes(1, loop)) continue;
    return check.fail(FaultKind::BadIndexingMaps, maps,
                      "d{0} indexes neither '{1}' nor '{2}', so it has no size", loop, lhs, rhs);
  }
  for (const unsigned operand : {0U, 2U}) {
    const Use& use = op.operands[operand];
    for (const auto [loop, size] : llvm::zip(contraction.loopsOf[operand], use.type.shape())) {
      if (size == contraction.loops[loop].size) continue;
      return check.fail(FaultKind::ShapeMismatch, check.placeOfType(use),
                        "d{0} is {1} in '{2}' but {3} in '{4}'", loop, size, check.text(use.range),
                        contraction.loops[loop].size, indexes(1, loop) ? rhs : lhs);
    }
  }
  return true;
}

bool checkVectorContraction(Check& check) {
  const Use& lhs = check.op.operand("lhs");
  const Use& rhs = check.op.operand("rhs");
  if (const ArrayRef<Use> masks = check.op.operandGroup("masks"); !masks.empty()) {
    return check.fail(FaultKind::OperandCount, masks.front().range,
                      "'{0}' has 3 operands; 'vector.mask' gives it a mask", check.op.name);
  }
  if (lhs.type.element() != rhs.type.element()) {
    return check.failToAgree("element type", lhs.type, &lhs, rhs.type, check.placeOfType(rhs));
  }
  const ScalarType element = lhs.type.element().scalar();
  if (element.isInteger() && !element.isSignless()) {
    return check.fail(FaultKind::UnsupportedElementType, check.placeOfType(lhs),
                      "'{0}' takes signless integers, not {1}", check.op.name, element);
  }
  const Use& acc = check.op.operand("acc");
  return check.expectType(acc, check.result().type, "the type of the result") &&
         check.expect(acc, acc.type.isVector() || !acc.type.isShaped(), "a scalar or a vector") &&
         checkContractionIterators(check) && checkContractionMaps(check) &&
         checkContractionLoops(check) && expectKindTakes(check, check.result().type) &&
         checkMaskAround(check);
}

bool checkMaskedResults(Check& check, const Op& masked, const Op* yield) {
  const Op& op = check.op;
  if (masked.results.size() != op.results.size()) {
    return check.fail(FaultKind::BadMask, op.nameRange, "'{0}' has {1}, but '{2}' has {3}",
                      masked.name, counted(masked.results.size(), "result"), op.name,
                      op.results.size());
  }
  for (const auto [position, inner, outer] : llvm::enumerate(masked.results, op.results)) {
    if (!inner.type || !check.expectType(outer, inner.type, "the type of the masked op's result")) {
      return false;
    }
    if (yield == nullptr || !check.has(Feature::MaskYieldsMaskedResults)) continue;
    const Use& given = yield->operands[position];
    if (given.value == nullptr || given.value == &inner) continue;
    return check.fail(FaultKind::YieldMismatch, given.range,
                      "'{0}' is not the result of the masked op", check.text(given.range));
  }
  return true;
}

bool checkVectorMask(Check& check) {
  const Op& op = check.op;
  const ArrayRef<Block*> blocks = op.regions.front().blocks;
  if (blocks.size() != 1) return true;  // The check of its blocks says so.
  ArrayRef<Op*> ops = blocks.front()->ops;
  if (llvm::any_of(ops, [](const Op* inner) { return inner->isBroken; })) return false;
  const Op* yield = !ops.empty() && ops.back()->kind == OpKind::VectorYield ? ops.back() : nullptr;
  if (yield != nullptr) ops = ops.drop_back();
  if (ops.size() > 1) {
    return check.fail(FaultKind::BadMask, ops[1]->nameRange, "'{0}' holds one op, not {1}", op.name,
                      ops.size());
  }
  const size_t yielded = yield != nullptr ? yield->operands.size() : 0;
  if ((yield != nullptr || ops.empty()) && yielded != op.results.size()) {
    return check.fail(FaultKind::YieldMismatch, yield != nullptr ? yield->nameRange : op.nameRange,
                      "the region gives {0}, but '{1}' has {2}", counted(yielded, "value"), op.name,
                      counted(op.results.size(), "result"));
  }
  // The op of another dialect may be maskable in any way.
  if (ops.empty() || ops.front()->kind == OpKind::None) return true;
  const Op& masked = *ops.front();
  if (!isMaskable(masked)) {
    return check.fail(FaultKind::BadMask, masked.nameRange, "'{0}' cannot be masked", masked.name);
  }
  if (!checkMaskedResults(check, masked, yield)) return false;
  const ArrayRef<Use> passthru = op.operandGroup("passthru");
  if (passthru.empty()) return true;
  if (masked.kind != OpKind::VectorGather && masked.kind != OpKind::VectorTransferRead) {
    return check.fail(FaultKind::BadMask, passthru.front().range,
                      "a masked '{0}' takes no passthru value", masked.name);
  }
  return check.expectType(passthru.front(), check.result().type, "the type of the result");
}

constexpr std::array kVectorReductionChecks{
    OpCheck{OpKind::VectorContraction, checkVectorContraction},
    OpCheck{OpKind::VectorMask, checkVectorMask},
    OpCheck{OpKind::VectorMultiDimReduction, checkMultiReduction},
    OpCheck{OpKind::VectorOuterProduct, checkOuterProduct},
    OpCheck{OpKind::VectorReduction, checkVectorReduction},
    OpCheck{OpKind::VectorScan, checkScan},
};

}  // namespace

bool checkMaskAround(Check& check) {
  const Op* owner = check.op.parentOp();
  if (owner == nullptr || owner->kind != OpKind::VectorMask || !check.parent.isSound) return true;
  std::optional<VectorDims> dims = maskDimsOf(check.op);
  if (!dims) {
    // In a transfer whose elements are vectors, one bit of the mask covers a whole element.
    const Transfer transfer = transferOf(check.op);
    VectorDims outer = dimsOf(transfer.vector);
    outer.resize(transfer.map.results.size());
    dims = transferMaskDims(transfer.map, maskOf(check.file.types(), outer));
  }
  const Use& mask = owner->operand("mask");
  const Type wanted = maskOf(check.file.types(), *dims);
  return mask.type == wanted ||
         check.fail(FaultKind::BadMask, check.placeOfType(mask),
                    "'{0}' is {1}, but '{2}' needs {3}", check.text(mask.range), mask.type,
                    check.op.name, wanted);
}

ArrayRef<OpCheck> vectorReductionChecks() { return kVectorReductionChecks; }

}  // namespace oplens::ir
