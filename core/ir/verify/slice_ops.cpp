// The ops that take offsets, sizes and strides.

#include <algorithm>
#include <array>

#include "core/ir/shapes/slice.h"
#include "core/ir/verify/check.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

std::optional<Slice> readSlice(Check& check) {
  const Op& op = check.op;
  if (!check.requireList("static_offsets", op.operandGroup("offsets")) ||
      !check.requireList("static_sizes", op.operandGroup("sizes")) ||
      !check.requireList("static_strides", op.operandGroup("strides"))) {
    return std::nullopt;
  }
  return sliceOf(op);
}

bool checkLength(Check& check, StringRef attribute, ArrayRef<int64_t> list, size_t length,
                 Type of) {
  if (list.size() == length) return true;
  if (list.size() < length && check.has(Feature::SliceListsMayBeShort)) return false;
  const StringRef noun = attribute.split('_').second.drop_back();
  return check.fail(FaultKind::BadSlice, check.placeOfAttr(attribute), "{0} needs {1}, not {2}", of,
                    counted(length, noun), list.size());
}

bool checkNotNegative(Check& check, StringRef attribute, ArrayRef<int64_t> list) {
  for (const int64_t value : list) {
    if (value >= 0 || value == kDynamic || !check.has(Feature::SlicesRefuseNegatives)) continue;
    return check.fail(FaultKind::BadSlice, check.placeOfAttr(attribute),
                      "the {0} cannot be negative, but one is {1}", attribute.split('_').second,
                      value);
  }
  return true;
}

bool checkLists(Check& check, const Slice& slice, size_t offsetCount, Type of) {
  return checkLength(check, "static_offsets", slice.offsets, offsetCount, of) &&
         checkLength(check, "static_sizes", slice.sizes, of.rank(), of) &&
         checkLength(check, "static_strides", slice.strides, of.rank(), of) &&
         checkNotNegative(check, "static_offsets", slice.offsets) &&
         checkNotNegative(check, "static_sizes", slice.sizes);
}

bool checkBounds(Check& check, Slice slice, const Use& whole) {
  if (!check.has(Feature::SlicesCheckBounds)) return true;
  // MLIR does not see a slice leave through the start.
  for (int64_t& stride : slice.strides) stride = stride < 0 ? kDynamic : stride;
  // Yet it wants even an empty slice to start inside.
  std::replace(slice.sizes.begin(), slice.sizes.end(), int64_t{0}, kDynamic);
  return check.refuse(FaultKind::BadSlice, whole.range, findOutOfBounds(slice, whole.type.shape()));
}

bool checkPart(Check& check, const Slice& slice, const Use& whole, Type part, Range partPlace) {
  if (!checkLists(check, slice, whole.type.rank(), whole.type)) return false;
  if (!check.has(Feature::InsertSliceChecksSizes) && check.op.kind == OpKind::TensorInsertSlice)
    return false;
  if (!droppedDims(slice.sizes, part.shape())) {
    return check
        .fail(FaultKind::BadSlice, partPlace,
              "the sizes make {0}, but the slice is {1}; only dims of size 1 may be left out",
              shapeText(slice.sizes), part)
        .note(check.placeOfAttr("static_sizes"), "the sizes");
  }
  return check.expectSameElement(FaultKind::BadSlice, whole, part, partPlace) &&
         checkBounds(check, slice, whole);
}

bool checkExtractSlice(Check& check) {
  const std::optional<Slice> slice = readSlice(check);
  return slice && checkPart(check, *slice, check.op.operand("source"), check.result().type,
                            check.placeOfType(check.result()));
}

bool checkInsertSlice(Check& check) {
  const Use& part = check.op.operand("source");
  const std::optional<Slice> slice = readSlice(check);
  return slice &&
         checkPart(check, *slice, check.op.operand("dest"), part.type, check.placeOfType(part));
}

bool checkParallelInsertSlice(Check& check) {
  const Op* owner = check.op.parentOp();
  const Use& destination = check.op.operand("dest");
  if (owner != nullptr && check.parent.isSound && destination.value != nullptr &&
      destination.value->ownerBlock != owner->parent &&
      check.has(Feature::ForallHasSharedOutputs)) {
    return check.fail(FaultKind::BadLoop, destination.range,
                      "'{0}' is not one of the loop's 'shared_outs'",
                      check.text(destination.range));
  }
  return checkInsertSlice(check);
}

bool checkSubviewLayout(Check& check, const Slice& slice) {
  const Type source = check.op.operand("source").type;
  const Type result = check.result().type;
  const std::optional<StridedLayout> written = stridesOf(result);
  if (!written) return true;
  const StridedLayout whole = *stridesOf(source);
  StridedLayout expected = sliceLayout(slice, whole);
  // Older releases compared only the offsets, and did not know that 0 times anything is 0.
  const bool isOld = !check.has(Feature::SubviewChecksStrides);
  if (isOld && llvm::is_contained(whole.strides, kDynamic)) expected.offset = kDynamic;
  const bool fits =
      written->offset == expected.offset &&
      (isOld || droppedDims(slice.sizes, expected.strides, result.shape(), written->strides));
  if (fits) return true;
  const llvm::SmallBitVector dropped = *droppedDims(slice.sizes, result.shape());
  StridedLayout kept{.offset = expected.offset};
  for (const auto [dim, stride] : llvm::enumerate(expected.strides)) {
    if (!dropped.test(dim)) kept.strides.push_back(stride);
  }
  return check.failLayout(FaultKind::BadSlice, kept);
}

bool checkSubview(Check& check) {
  const Use& source = check.op.operand("source");
  const std::optional<Slice> slice = readSlice(check);
  return slice && check.expectSameMemorySpace(FaultKind::BadSlice) &&
         checkPart(check, *slice, source, check.result().type, check.placeOfType(check.result())) &&
         checkSubviewLayout(check, *slice);
}

bool checkReinterpretCast(Check& check) {
  const Use& source = check.op.operand("source");
  const Type result = check.result().type;
  const Range place = check.placeOfType(check.result());
  const std::optional<Slice> slice = readSlice(check);
  if (!slice || !checkLists(check, *slice, 1, result) ||
      !check.expectSameMemorySpace(FaultKind::BadSlice) ||
      !check.expectSameElement(FaultKind::BadSlice, source, result, place)) {
    return false;
  }
  // The type may know less than the lists; since LLVM 20 it may not know more.
  const auto agrees = [&](int64_t inType, int64_t given) {
    return inType == given || inType == kDynamic ||
           (given == kDynamic && !check.has(Feature::ReinterpretCastChecksDynamicSizes));
  };
  if (!std::ranges::equal(result.shape(), slice->sizes, agrees)) {
    return check.fail(FaultKind::BadSlice, place,
                      "the sizes make the shape {0}, but the result is {1}",
                      shapeText(slice->sizes), result);
  }
  const StridedLayout written = *stridesOf(result);
  return (agrees(written.offset, slice->offsets[0]) &&
          std::ranges::equal(written.strides, slice->strides, agrees)) ||
         check.failLayout(FaultKind::BadSlice, {slice->strides, slice->offsets[0]});
}

constexpr std::array kSliceChecks{
    OpCheck{OpKind::TensorExtractSlice, checkExtractSlice},
    OpCheck{OpKind::TensorInsertSlice, checkInsertSlice},
    OpCheck{OpKind::TensorParallelInsertSlice, checkParallelInsertSlice},
    OpCheck{OpKind::MemRefSubview, checkSubview},
    OpCheck{OpKind::MemRefReinterpretCast, checkReinterpretCast},
};

}  // namespace

ArrayRef<OpCheck> sliceChecks() { return kSliceChecks; }

}  // namespace oplens::ir
