// The ops of tensor and memref that give the same elements another shape.

#include <algorithm>
#include <array>

#include "core/ir/shapes/reshape.h"
#include "core/ir/verify/check.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool isExpansion(const Op& op) {
  return op.kind == OpKind::TensorExpandShape || op.kind == OpKind::MemRefExpandShape;
}

bool checkOutputShape(Check& check, const Reassociation& groups) {
  const Type result = check.result().type;
  if (!check.op.attr("static_output_shape") && !check.has(Feature::ExpandHasOutputShape)) {
    const auto isDynamic = [&](int64_t dim) { return result.shape()[dim] == kDynamic; };
    const auto isAmbiguous = [&](const auto& group) {
      return llvm::count_if(group, isDynamic) > 1;
    };
    return llvm::none_of(groups, isAmbiguous) ||
           check.fail(FaultKind::BadReshape, check.placeOfType(check.result()),
                      "without 'output_shape', a group can have only one dynamic dim");
  }
  const auto sizes = check.requireList("static_output_shape", check.op.operandGroup("sizes"));
  if (!sizes) return false;
  const bool comparesSizes = result.isMemRef();
  const auto agrees = [&](int64_t inType, int64_t given) {
    return inType == given || inType == kDynamic || !comparesSizes;
  };
  return std::ranges::equal(result.shape(), *sizes, agrees) ||
         check.fail(FaultKind::BadReshape, check.placeOfAttr("static_output_shape"),
                    "'output_shape' makes {0}, but the result is {1}", shapeText(*sizes), result);
}

/// Upstream forgets the stride when it collapses `1x?`. Forks keep it, which is just as true.
void keepStridesOfLoneDims(const Reassociation& groups, Type source, Type result,
                           StridedLayout& expected) {
  if (!result->strided) return;
  const StridedLayout layout = *stridesOf(source);
  for (const auto [position, group] : llvm::enumerate(groups)) {
    const auto isLong = [&](int64_t dim) { return source.shape()[dim] != 1; };
    if (expected.strides[position] != kDynamic || llvm::count_if(group, isLong) != 1) continue;
    const int64_t stride = layout.strides[*llvm::find_if(group, isLong)];
    if (result->strided->strides[position] == stride) expected.strides[position] = stride;
  }
}

bool checkReshapedLayout(Check& check, const Reassociation& groups) {
  const Type source = check.op.operand("source").type;
  const Type result = check.result().type;
  if (!check.has(Feature::ReshapeInfersLayoutFromStrides)) return true;
  if (!hasLayout(source) && check.has(Feature::StridedLayouts)) {
    return (!result->strided && !result->layoutMap) ||
           check.fail(FaultKind::BadReshape, check.placeOfType(check.result()),
                      "the source has no layout, so the result must have none");
  }
  std::optional<StridedLayout> expected =
      isExpansion(check.op) ? expandedLayout(groups, result.shape(), *stridesOf(source))
                            : collapsedLayout(groups, source.shape(), *stridesOf(source));
  if (!expected) {
    return check.fail(FaultKind::BadReshape, check.op.operand("source").range,
                      "the dims of a group are not contiguous in {0}", source);
  }
  // Several affine maps may stand for one layout.
  if (!check.has(Feature::StridedLayouts)) {
    return compatibleShapes(stridesOf(result)->offset, expected->offset) ||
           check.failLayout(FaultKind::BadReshape, *expected);
  }
  if (!isExpansion(check.op)) keepStridesOfLoneDims(groups, source, result, *expected);
  return result->strided == expected || check.failLayout(FaultKind::BadReshape, *expected);
}

bool checkRegrouping(Check& check) {
  const Op& op = check.op;
  const Use& source = check.op.operand("source");
  const Range groupsPlace = check.placeOfAttr("reassociation");
  const std::optional<Reassociation> groups = readReassociation(op.attr("reassociation"));
  if (!groups) {
    return check.fail(FaultKind::BadAttribute, groupsPlace,
                      "'{0}' needs lists of dims as its 'reassociation'", op.name);
  }
  const Range place = check.placeOfType(check.result());
  const Type expanded = isExpansion(op) ? check.result().type : source.type;
  const Type collapsed = isExpansion(op) ? source.type : check.result().type;
  if (expanded.rank() < collapsed.rank() + (check.has(Feature::ReshapeMayKeepRank) ? 0 : 1)) {
    return check.fail(FaultKind::BadReshape, place, "'{0}' cannot take rank {1} to rank {2}",
                      op.name, source.type.rank(), check.result().type.rank());
  }
  const bool comparesSizes =
      !groups->empty() || expanded.isMemRef() || !check.has(Feature::AnyTensorCollapsesToRank0);
  return check.refuse(FaultKind::BadReshape, groupsPlace,
                      findBadGroups(*groups, expanded.rank(), collapsed.rank())) &&
         (!comparesSizes ||
          check.refuse(FaultKind::BadReshape, place,
                       findSizeConflict(*groups, expanded.shape(), collapsed.shape()))) &&
         check.expectSameElement(FaultKind::BadReshape, source, check.result().type, place) &&
         (!isExpansion(op) || checkOutputShape(check, *groups)) &&
         (!expanded.isMemRef() || (check.expectSameMemorySpace(FaultKind::BadReshape) &&
                                   checkReshapedLayout(check, *groups)));
}

bool checkReshape(Check& check) {
  const Use& source = check.op.operand("source");
  const Use& shape = check.op.operand("shape");
  const ScalarType size = shape.type.element().scalar();
  if (shape.type.rank() != 1 || (!size.isSignless() && !size.isIndex())) {
    return check.fail(FaultKind::WrongType, check.placeOfType(shape),
                      "the shape must be a list of signless integers, not {0}", shape.type);
  }
  const Type result = check.result().type;
  const Range place = check.placeOfType(check.result());
  if (result.isRanked() && shape.type.shape()[0] != result.rank()) {
    return check.fail(FaultKind::BadReshape, place, "the shape has {0} sizes, but {1} has rank {2}",
                      shapeText(shape.type.shape()), result, result.rank());
  }
  return check.expectSameElement(FaultKind::BadReshape, source, result, place);
}

bool checkTensorReshape(Check& check) {
  if (!checkReshape(check)) return false;
  const Type source = check.op.operand("source").type;
  const Type result = check.result().type;
  return !source.hasStaticShape() || !result.hasStaticShape() ||
         elementCount(source.shape()) == elementCount(result.shape()) ||
         check.fail(FaultKind::BadReshape, check.placeOfType(check.result()),
                    "{0} and {1} differ in their number of elements", source, result);
}

bool expectNoLayouts(Check& check) {
  for (const Type type : {check.op.operand("source").type, check.result().type}) {
    if (!type->dialectLayout.empty()) return false;
    if (!hasLayout(type)) continue;
    return check.fail(FaultKind::BadReshape, check.op.nameRange,
                      "'{0}' takes only memrefs with no layout, not {1}", check.op.name, type);
  }
  return true;
}

bool checkMemRefReshape(Check& check) { return checkReshape(check) && expectNoLayouts(check); }

bool checkView(Check& check) {
  const Use& source = check.op.operand("source");
  if (source.type.rank() != 1 || source.type.element().scalar() != ScalarType::integer(8)) {
    return check.fail(FaultKind::WrongType, check.placeOfType(source),
                      "'{0}' needs a buffer of bytes such as memref<?xi8>, not {1}", check.op.name,
                      source.type);
  }
  return expectNoLayouts(check) && check.expectSameMemorySpace(FaultKind::BadReshape) &&
         check.expectDynamicSizes(check.op.operandGroup("sizes"));
}

bool checkTranspose(Check& check) {
  const Use& source = check.op.operand("source");
  const AffineMap* order = check.op.attr("permutation").asAffineMap();
  const unsigned rank = source.type.rank();
  if (order->dimCount != rank || order->results.size() != rank ||
      !order->isProjectedPermutation()) {
    return check.fail(FaultKind::BadIndexAttribute, check.placeOfAttr("permutation"),
                      "the map must permute the {0} of {1}", counted(rank, "dim"), source.type);
  }
  const StridedLayout layout = *stridesOf(source.type);
  SmallVector<int64_t, 4> shape;
  StridedLayout expected{.offset = layout.offset};
  for (const AffineExpr& dim : order->results) {
    shape.push_back(source.type.shape()[*dim.asDim()]);
    expected.strides.push_back(layout.strides[*dim.asDim()]);
  }
  const Type result = check.result().type;
  const Range place = check.placeOfType(check.result());
  if (result.shape() != ArrayRef(shape)) {
    return check.fail(FaultKind::BadReshape, place,
                      "the transpose makes {0}, but the result is {1}", shapeText(shape), result);
  }
  return check.expectSameElement(FaultKind::BadReshape, source, result, place) &&
         check.expectSameMemorySpace(FaultKind::BadReshape) &&
         (stridesOf(result) == expected || check.failLayout(FaultKind::BadReshape, expected));
}

constexpr std::array kReshapeChecks{
    OpCheck{OpKind::TensorCollapseShape, checkRegrouping},
    OpCheck{OpKind::TensorExpandShape, checkRegrouping},
    OpCheck{OpKind::TensorReshape, checkTensorReshape},
    OpCheck{OpKind::MemRefCollapseShape, checkRegrouping},
    OpCheck{OpKind::MemRefExpandShape, checkRegrouping},
    OpCheck{OpKind::MemRefReshape, checkMemRefReshape},
    OpCheck{OpKind::MemRefTranspose, checkTranspose},
    OpCheck{OpKind::MemRefView, checkView},
};

}  // namespace

ArrayRef<OpCheck> reshapeChecks() { return kReshapeChecks; }

}  // namespace oplens::ir
