// The ops of tensor, but for its slices and reshapes.

#include <algorithm>
#include <array>
#include <iterator>

#include "core/ir/shapes/slice.h"
#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool checkCastShapes(Check& check) {
  return check.expectCompatibleShapes(FaultKind::InvalidCast, check.op.operand("source").type,
                                      check.result().type, check.placeOfType(check.result()));
}

bool checkTensorCast(Check& check) {
  return check.expectSameElement(FaultKind::InvalidCast, check.op.operand("source"),
                                 check.result().type, check.placeOfType(check.result())) &&
         checkCastShapes(check);
}

bool checkBitcast(Check& check) {
  const Type from = check.op.operand("source").type.element();
  const Type to = check.result().type.element();
  if (from->hasDialectPart || to->hasDialectPart) return false;
  const auto isNumber = [](Type type) {
    return type.scalar().isInteger() || type.scalar().isFloat();
  };
  if (!isNumber(from) || !isNumber(to) || from.scalar().width() != to.scalar().width()) {
    return check.fail(FaultKind::InvalidCast, check.op.nameRange,
                      "'{0}' needs integers or floats of one width, not {1} and {2}", check.op.name,
                      from, to);
  }
  return checkCastShapes(check);
}

bool checkConcat(Check& check) {
  const Op& op = check.op;
  const int64_t dim = check.integer("dim");
  const Type result = check.result().type;
  if (op.operands.empty()) {
    return check.fail(FaultKind::OperandCount, op.nameRange, "'{0}' needs an input", op.name);
  }
  if (static_cast<uint64_t>(dim) >= result.rank()) {
    return check.fail(FaultKind::BadIndexAttribute, check.placeOfAttr("dim"), "{0} has no dim {1}",
                      result, dim);
  }
  SmallVector<int64_t, 4> joined(result.rank(), kDynamic);
  joined[dim] = 0;
  for (const Use& input : op.operands) {
    if (!check.expectSameElement(FaultKind::WrongType, input, result, input.range)) return false;
    if (input.type.rank() != result.rank()) {
      return check.fail(FaultKind::OperandRank, input.range,
                        "'{0}' has rank {1}, but the result has rank {2}", check.text(input.range),
                        input.type.rank(), result.rank());
    }
    for (const auto [position, size] : llvm::enumerate(input.type.shape())) {
      int64_t& known = joined[position];
      if (static_cast<int64_t>(position) == dim) {
        known = addSizes(known, size);
      } else if (known == kDynamic) {
        known = size;
      } else if (size != kDynamic && size != known) {
        return check.fail(FaultKind::ShapeMismatch, input.range,
                          "dim {0} is {1} in '{2}' but {3} in the inputs before it", position, size,
                          check.text(input.range), known);
      }
    }
  }
  return compatibleShapes(joined, result.shape()) ||
         check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(check.result()),
                    "the inputs join into {0}, but the result is {1}", shapeText(joined), result);
}

bool checkEmpty(Check& check) {
  if (check.op.attr("static_sizes") &&
      check.op.definition->findAttribute("static_sizes") != nullptr) {
    const auto sizes = check.requireList("static_sizes", check.op.operands);
    if (!sizes) return false;
    if (ArrayRef(*sizes) != check.result().type.shape()) {
      return check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(check.result()),
                        "the sizes make the shape {0}, but the result is {1}", shapeText(*sizes),
                        check.result().type);
    }
  }
  return check.expectDynamicSizes(check.op.operands);
}

bool checkExtract(Check& check) {
  return check.expectIndices(check.op.operand("source"), check.op.operandGroup("indices"));
}

bool checkInsert(Check& check) {
  return check.expectIndices(check.op.operand("dest"), check.op.operandGroup("indices"));
}

bool checkFromElements(Check& check) {
  const Type type = check.result().type;
  return elementCount(type.shape()) == std::ssize(check.op.operands) ||
         check.fail(FaultKind::OperandCount, check.op.nameRange, "{0} cannot be made of {1}", type,
                    counted(check.op.operands.size(), "element"));
}

bool checkSplat(Check& check) { return check.expectDynamicSizes(check.op.operandGroup("sizes")); }

bool checkGenerate(Check& check) {
  return check.expectDynamicSizes(check.op.operands) &&
         check.expectIndexArguments(check.result().type.rank(), {}, "an index for each dim");
}

bool checkPad(Check& check) {
  const Op& op = check.op;
  const Use& source = op.operand("source");
  const auto low = check.requireList("static_low", op.operandGroup("low"));
  const auto high = low ? check.requireList("static_high", op.operandGroup("high")) : std::nullopt;
  if (!high) return false;
  const unsigned rank = source.type.rank();
  if (low->size() != rank || high->size() != rank) {
    return check.fail(FaultKind::OperandCount, source.range,
                      "'{0}' has rank {1}, but 'low' has {2} and 'high' has {3}",
                      check.text(source.range), rank, counted(low->size(), "entry", "entries"),
                      high->size());
  }
  if (check.has(Feature::MinusOneIsDynamic) &&
      (llvm::is_contained(*low, -1) || llvm::is_contained(*high, -1))) {
    return false;
  }
  const Type result = check.result().type;
  SmallVector<int64_t, 4> padded;
  bool fits = result.rank() == rank;
  for (const auto [dim, size] : llvm::enumerate(source.type.shape())) {
    padded.push_back(addSizes(size, addSizes((*low)[dim], (*high)[dim])));
    fits = fits && (padded.back() == kDynamic || padded.back() == result.shape()[dim]);
  }
  if (!fits) {
    return check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(check.result()),
                      "padding {0} gives the shape {1}, but the result is {2}", source.type,
                      shapeText(padded), result);
  }
  return check.expectIndexArguments(rank, {}, "an index for each dim");
}

/// `slices` holds, for each coordinate of `indices`, the part of `whole` outside the listed dims.
bool checkCoordinates(Check& check, StringRef attribute, const Use& whole, Type slices,
                      Range slicesPlace) {
  const Use& indices = check.op.operand("indices");
  const auto dims = check.requireList(attribute);
  if (!dims) return false;
  const ArrayRef<int64_t> batch = indices.type.shape();
  const ScalarType coordinate = indices.type.element().scalar();
  if (!coordinate.isSignless() && !coordinate.isIndex()) {
    return check.fail(FaultKind::WrongType, check.placeOfType(indices),
                      "coordinates are signless integers, not {0}", indices.type.element());
  }
  if (dims->empty() || dims->front() < 0 || dims->back() >= whole.type.rank() ||
      !llvm::is_sorted(*dims) || std::ranges::adjacent_find(*dims) != dims->end()) {
    return check.fail(FaultKind::BadIndexAttribute, check.placeOfAttr(attribute),
                      "'{0}' must list dims of {1} in rising order", attribute, whole.type);
  }
  if (batch.empty() || (check.has(Feature::GatherChecksCoordinateCount) &&
                        batch.back() != static_cast<int64_t>(dims->size()))) {
    return check.fail(FaultKind::ShapeMismatch, indices.range,
                      "the last dim of '{0}' must be {1}, one for each of '{2}'",
                      check.text(indices.range), dims->size(), attribute);
  }
  SmallVector<int64_t, 6> kept(batch.drop_back());
  SmallVector<int64_t, 6> reduced = kept;
  for (const auto [dim, size] : llvm::enumerate(whole.type.shape())) {
    const bool isListed = llvm::is_contained(*dims, static_cast<int64_t>(dim));
    kept.push_back(isListed ? 1 : size);
    if (!isListed) reduced.push_back(size);
  }
  if (differForSure(whole.type->encoding, slices->encoding)) {
    return check.fail(FaultKind::WrongType, slicesPlace, "{0} must have the encoding of {1}",
                      slices, whole.type);
  }
  return check.expectSameElement(FaultKind::WrongType, whole, slices, slicesPlace) &&
         (slices.shape() == ArrayRef(kept) || slices.shape() == ArrayRef(reduced) ||
          check.fail(FaultKind::ShapeMismatch, slicesPlace, "the slices make {0} or {1}, not {2}",
                     shapeText(kept), shapeText(reduced), slices));
}

bool checkGather(Check& check) {
  return checkCoordinates(check, "gather_dims", check.op.operand("source"), check.result().type,
                          check.placeOfType(check.result()));
}

bool checkScatter(Check& check) {
  const Op& op = check.op;
  const Use& slices = op.operand("source");
  return checkCoordinates(check, "scatter_dims", op.operand("dest"), slices.type,
                          check.placeOfType(slices)) &&
         (op.findAttr("unique") != nullptr ||
          check.fail(FaultKind::BadAttribute, op.nameRange, "'{0}' needs 'unique'", op.name));
}

bool checkDim(Check& check) {
  const Use& source = check.op.operand("source");
  if (!source.type.isRanked()) return true;
  // Since LLVM 17, a dim that is out of range is undefined behaviour, and no longer invalid.
  const std::optional<int64_t> dim = constantOf(check.op.operand("position"));
  const bool isRefused = check.has(Feature::DimChecksPosition) ? dim && *dim >= source.type.rank()
                                                               : source.type.rank() == 0;
  return !isRefused || check.fail(FaultKind::OperandRank, source.range, "{0} has no dim{1}",
                                  source.type, dim ? formatted(" {0}", *dim) : "");
}

constexpr std::array kTensorChecks{
    OpCheck{OpKind::TensorBitcast, checkBitcast},
    OpCheck{OpKind::TensorCast, checkTensorCast},
    OpCheck{OpKind::TensorConcat, checkConcat},
    OpCheck{OpKind::TensorDim, checkDim},
    OpCheck{OpKind::MemRefDim, checkDim},
    OpCheck{OpKind::TensorEmpty, checkEmpty},
    OpCheck{OpKind::TensorExtract, checkExtract},
    OpCheck{OpKind::TensorFromElements, checkFromElements},
    OpCheck{OpKind::TensorGather, checkGather},
    OpCheck{OpKind::TensorGenerate, checkGenerate},
    OpCheck{OpKind::TensorInsert, checkInsert},
    OpCheck{OpKind::TensorPad, checkPad},
    OpCheck{OpKind::TensorScatter, checkScatter},
    OpCheck{OpKind::TensorSplat, checkSplat},
    OpCheck{OpKind::TensorYield, checkYieldsElement},
};

}  // namespace

ArrayRef<OpCheck> tensorChecks() { return kTensorChecks; }

}  // namespace oplens::ir
