// The vector ops that build vectors and move their lanes about.

#include <algorithm>
#include <array>

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/CheckedArithmetic.h>

#include "core/ir/shapes/slice.h"
#include "core/ir/shapes/vector.h"
#include "core/ir/verify/vector_checks.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// The position that stands for an undefined lane.
constexpr int64_t kPoisonPosition = -1;

Range placeOfResult(const Check& check) { return check.placeOfType(check.result()); }

bool keepsElement(Check& check, FaultKind kind) {
  return check.expectSameElement(kind, check.op.operands.front(), check.result().type,
                                 placeOfResult(check));
}

bool isPoison(const Check& check, int64_t position) {
  return position == kPoisonPosition && check.has(Feature::PoisonPositions);
}

bool checkVectorBitCast(Check& check) {
  const Type source = check.op.operand("source").type;
  const Type result = check.result().type;
  if (source.rank() > 0 && source.shape().drop_back() != result.shape().drop_back()) {
    return check.fail(FaultKind::InvalidCast, placeOfResult(check),
                      "'{0}' can change only the last dim, but takes {1} to {2}", check.op.name,
                      source, result);
  }
  const std::optional<int64_t> from = bitsOfLastDim(source);
  const std::optional<int64_t> to = bitsOfLastDim(result);
  return from && to &&
         (from == to || check.fail(FaultKind::InvalidCast, placeOfResult(check),
                                   "{0} of {1} has {2} bits, but that of {3} has {4}",
                                   source.rank() > 0 ? "the last dim" : "the element", source,
                                   *from, result, *to));
}

bool checkVectorBroadcast(Check& check) {
  const Use& source = check.op.operand("source");
  const Type result = check.result().type;
  if (!check.expect(source, source.type.isVector() || !source.type.isShaped(),
                    "a scalar or a vector") ||
      !keepsElement(check, FaultKind::InvalidCast)) {
    return false;
  }
  const VectorDims from = dimsOf(source.type);
  const VectorDims to = dimsOf(result);
  if (from.size() > to.size()) {
    return check.fail(FaultKind::ShapeMismatch, placeOfResult(check),
                      "a broadcast cannot drop dims, but takes {0} to {1}", source.type, result);
  }
  for (const auto [dim, given] : llvm::enumerate(from)) {
    const VectorDim wanted = to[dim + to.size() - from.size()];
    const bool fits = check.has(Feature::ScalableDimsAreCompared)
                          ? given == wanted || given == VectorDim()
                          : given.size == wanted.size || given.size == 1;
    if (fits) continue;
    return check.fail(FaultKind::ShapeMismatch, placeOfResult(check),
                      "dim {0} of {1} is {2} and cannot become {3}: dims are matched from the "
                      "last, and only a 1 is repeated",
                      dim, source.type, given.str(), wanted.str());
  }
  return true;
}

/// Gives how many dims the position of an extract or an insert names.
std::optional<size_t> checkPosition(Check& check, const Use& vector) {
  ArrayRef<Use> dynamic = check.op.operandGroup("dynamic_position");
  // MLIR lets an insert have operands to spare.
  if (const auto written = staticSizes(check.op, "static_position");
      written && check.op.kind == OpKind::VectorInsert) {
    dynamic = dynamic.take_front(llvm::count(*written, kDynamic));
  }
  const auto position = check.requireList("static_position", dynamic);
  if (!position) return std::nullopt;
  const Range place = check.placeOfAttr("static_position");
  if (position->size() > vector.type.rank()) {
    check.fail(FaultKind::OperandCount, place, "'{0}' has rank {1}, but is given {2}",
               check.text(vector.range), vector.type.rank(),
               counted(position->size(), "index", "indices"));
    return std::nullopt;
  }
  for (const auto [dim, at] : llvm::enumerate(*position)) {
    const int64_t size = vector.type.shape()[dim];
    if (at == kDynamic || isPoison(check, at) || (at >= 0 && at < size)) continue;
    check.fail(FaultKind::BadSlice, place, "position {0} is outside dim {1} of {2}", at, dim,
               vector.type);
    return std::nullopt;
  }
  return position->size();
}

Type partAt(const Check& check, Type vector, size_t depth) {
  const VectorDims dims = dimsOf(vector);
  return vectorOrElementOf(check.file.types(), ArrayRef(dims).drop_front(depth), vector.element());
}

bool checkVectorExtract(Check& check) {
  const Use& source = check.op.operand("source");
  const std::optional<size_t> depth = checkPosition(check, source);
  if (!depth) return false;
  const Type part = partAt(check, source.type, *depth);
  // An element and a vector of one lane may stand for each other.
  const auto wraps = [](Type vector, Type element) {
    return vector.isVector() && vector.shape() == ArrayRef<int64_t>{1} &&
           vector.element() == element;
  };
  return wraps(part, check.result().type) || wraps(check.result().type, part) ||
         check.expectType(check.result(), part,
                          formatted("what {0} holds at that position", source.type));
}

bool checkVectorInsert(Check& check) {
  const Use& value = check.op.operand("valueToStore");
  const Use& dest = check.op.operand("dest");
  const std::optional<size_t> depth = checkPosition(check, dest);
  if (!depth) return false;
  // MLIR compares the ranks, but not the sizes.
  const unsigned rank = value.type.isVector() ? value.type.rank() : 0;
  const bool isRefused =
      value.type.isVector() && rank == 0 && check.has(Feature::InsertRefusesRank0);
  return (rank + *depth == dest.type.rank() && value.type.element() == dest.type.element() &&
          !isRefused) ||
         check.expectType(value, partAt(check, dest.type, *depth),
                          formatted("what {0} holds at that position", dest.type));
}

/// For `vector.extractelement` and `vector.insertelement`.
bool checkLanePosition(Check& check) {
  const bool isExtract = check.op.kind == OpKind::VectorExtractElement;
  return check.expectIndices(check.op.operand(isExtract ? "vector" : "dest"),
                             check.op.operandGroup("position"));
}

bool expectEntries(Check& check, StringRef name, size_t count, size_t wanted, StringRef why) {
  return count == wanted || check.fail(FaultKind::BadSlice, check.placeOfAttr(name),
                                       "'{0}' has {1}, but needs {2}: {3}", name,
                                       counted(count, "entry", "entries"), wanted, why);
}

bool expectUnitStrides(Check& check, ArrayRef<int64_t> strides) {
  return llvm::all_of(strides, [](int64_t stride) { return stride == 1; }) ||
         check.fail(FaultKind::BadSlice, check.placeOfAttr("strides"),
                    "'{0}' takes only strides of 1", check.op.name);
}

/// The part of one dim that starts at `offset` lies in the whole vector.
bool expectInsideDim(Check& check, Type whole, unsigned dim, int64_t offset, VectorDim part) {
  const VectorDim size = dimsOf(whole)[dim];
  if (offset < 0 || offset >= size.size) {
    return check.fail(FaultKind::BadSlice, check.placeOfAttr("offsets"),
                      "the offset {0} is outside dim {1} of {2}", offset, dim, whole);
  }
  if (part.size > size.size - offset) {
    return check.fail(FaultKind::BadSlice, check.placeOfAttr("offsets"),
                      "{0} from offset {1} run past the end of dim {2} of {3}",
                      counted(part.size, "lane"), offset, dim, whole);
  }
  return true;
}

bool checkExtractStridedSlice(Check& check) {
  const Type source = check.op.operand("source").type;
  const auto offsets = check.requireList("offsets");
  const auto sizes = offsets ? check.requireList("sizes") : std::nullopt;
  const auto strides = sizes ? check.requireList("strides") : std::nullopt;
  if (!strides) return false;
  if (offsets->size() > source.rank()) {
    return check.fail(FaultKind::BadSlice, check.placeOfAttr("offsets"),
                      "{0} has rank {1}, but is given {2}", source, source.rank(),
                      counted(offsets->size(), "offset"));
  }
  if (!expectEntries(check, "sizes", sizes->size(), offsets->size(), "one for each offset") ||
      !expectEntries(check, "strides", strides->size(), offsets->size(), "one for each offset") ||
      !expectUnitStrides(check, *strides)) {
    return false;
  }
  VectorDims dims = dimsOf(source);
  for (const auto [dim, size] : llvm::enumerate(*sizes)) {
    if (size < 1) {
      return check.fail(FaultKind::BadSlice, check.placeOfAttr("sizes"),
                        "a slice has at least one lane in each dim, not {0}", size);
    }
    if (!expectInsideDim(check, source, dim, (*offsets)[dim], {size})) return false;
    if (dims[dim].isScalable && size != dims[dim].size) {
      return check.fail(FaultKind::BadSlice, check.placeOfAttr("sizes"),
                        "dim {0} of {1} is scalable, so a slice takes all of it", dim, source);
    }
    dims[dim].size = size;
  }
  return check.expectType(check.result(), vectorOf(check.file.types(), dims, source.element()),
                          "as its 'sizes' say");
}

bool checkInsertStridedSlice(Check& check) {
  const Use& value = check.op.operand("valueToStore");
  const Type dest = check.op.operand("dest").type;
  const auto offsets = check.requireList("offsets");
  const auto strides = offsets ? check.requireList("strides") : std::nullopt;
  if (!strides || !keepsElement(check, FaultKind::BadSlice)) return false;
  if (value.type.rank() > dest.rank()) {
    return check.fail(FaultKind::BadSlice, check.placeOfType(value),
                      "{0} has more dims than {1}, which it goes into", value.type, dest);
  }
  if (!expectEntries(check, "offsets", offsets->size(), dest.rank(),
                     formatted("one for each dim of {0}", dest)) ||
      !expectEntries(check, "strides", strides->size(), value.type.rank(),
                     formatted("one for each dim of {0}", value.type)) ||
      !expectUnitStrides(check, *strides)) {
    return false;
  }
  const size_t leading = dest.rank() - value.type.rank();
  VectorDims parts = dimsOf(value.type);
  parts.insert(parts.begin(), leading, VectorDim());
  for (const auto [dim, part, whole] : llvm::enumerate(parts, dimsOf(dest))) {
    if (!expectInsideDim(check, dest, dim, (*offsets)[dim], part)) return false;
    if (dim < leading || part == whole || (!part.isScalable && !whole.isScalable)) continue;
    return check.fail(FaultKind::BadSlice, check.placeOfType(value),
                      "a slice fills all of a scalable dim, but has {0} where {1} has {2}",
                      part.str(), dest, whole.str());
  }
  return true;
}

/// For `vector.scalable.extract` and `vector.scalable.insert`.
bool checkScalablePosition(Check& check) {
  const Type part = check.op.kind == OpKind::VectorScalableExtract
                        ? check.result().type
                        : check.op.operand("valueToStore").type;
  const int64_t position = check.integer("pos");
  return static_cast<uint64_t>(position) % part.shape().front() == 0 ||
         check.fail(FaultKind::BadSlice, check.placeOfAttr("pos"),
                    "the position {0} is no multiple of {1}, the length of {2}", position,
                    part.shape().front(), part);
}

bool checkShuffle(Check& check) {
  const Use& first = check.op.operand("v1");
  const Use& second = check.op.operand("v2");
  const unsigned rank = first.type.rank();
  if (first.type.element() != second.type.element() || rank != second.type.rank() ||
      (rank > 0 && first.type.shape().drop_front() != second.type.shape().drop_front())) {
    return check.fail(FaultKind::ShapeMismatch, check.placeOfType(second),
                      "{0} and {1} may differ only in their first dim", first.type, second.type);
  }
  const auto positions = check.requireList("mask");
  if (!positions) return false;
  const int64_t rows = rank == 0 ? 2 : addSizes(first.type.shape()[0], second.type.shape()[0]);
  for (const int64_t position : *positions) {
    if (isPoison(check, position) || (position >= 0 && position < rows)) continue;
    return check.fail(FaultKind::BadSlice, check.placeOfAttr("mask"),
                      "position {0} is outside the {1} {2} of the two vectors", position, rows,
                      rank > 1 ? "rows" : "lanes");
  }
  if (positions->empty()) {
    return check.fail(FaultKind::BadSlice, check.placeOfAttr("mask"),
                      "a shuffle needs at least one position");
  }
  return check.expectType(check.result(),
                          shuffleOf(check.file.types(), first.type, positions->size()),
                          "with a row for each position");
}

/// Whether each dim of `few` is the product of some neighbouring dims of `many`.
bool mergesNeighbours(ArrayRef<int64_t> few, ArrayRef<int64_t> many) {
  for (const int64_t size : few) {
    int64_t product = 1;
    while (product < size && !many.empty()) {
      product = multiplySizes(product, many.front());
      many = many.drop_front();
    }
    if (product != size) return false;
  }
  return true;
}

bool checkShapeCast(Check& check) {
  const Type source = check.op.operand("source").type;
  const Type result = check.result().type;
  const std::optional<int64_t> from = elementCount(source.shape());
  const std::optional<int64_t> to = elementCount(result.shape());
  if (!keepsElement(check, FaultKind::BadReshape) || !from || !to) return false;
  if (from != to) {
    return check.fail(FaultKind::BadReshape, placeOfResult(check), "{0} has {1}, but {2} has {3}",
                      source, counted(*from, "element"), result, *to);
  }
  const size_t scalable = llvm::count(source->scalable, true);
  if (const size_t other = llvm::count(result->scalable, true);
      other != scalable && check.has(Feature::ScalableDimsAreCompared)) {
    return check.fail(FaultKind::BadReshape, placeOfResult(check), "{0} has {1}, but {2} has {3}",
                      source, counted(scalable, "scalable dim"), result, other);
  }
  return check.has(Feature::ShapeCastTakesAnyShape) || source.rank() == result.rank() ||
         (source.rank() < result.rank() ? mergesNeighbours(source.shape(), result.shape())
                                        : mergesNeighbours(result.shape(), source.shape())) ||
         check.fail(FaultKind::BadReshape, placeOfResult(check),
                    "to change the rank, '{0}' can only merge or split neighbouring dims",
                    check.op.name);
}

bool checkVectorTranspose(Check& check) {
  const Type source = check.op.operand("vector").type;
  const auto permutation = check.requireList("permutation");
  if (!permutation || !keepsElement(check, FaultKind::BadReshape)) return false;
  if (!std::ranges::is_permutation(*permutation,
                                   llvm::to_vector(llvm::seq<int64_t>(0, source.rank())))) {
    return check.fail(FaultKind::BadReshape, check.placeOfAttr("permutation"),
                      "the permutation must name each dim of {0} once", source);
  }
  const VectorDims dims = dimsOf(source);
  VectorDims permuted;
  for (const int64_t dim : *permutation) permuted.push_back(dims[dim]);
  const Type wanted = vectorOf(check.file.types(), permuted, source.element());
  // MLIR does not compare which dims are scalable.
  return check.result().type.shape() == wanted.shape() ||
         check.expectType(check.result(), wanted, "as its permutation says");
}

bool checkInterleave(Check& check) {
  const Type source = check.op.operand("lhs").type;
  VectorDims dims = dimsOf(source);
  if (dims.empty()) dims.emplace_back();
  dims.back().size = multiplySizes(dims.back().size, 2);
  return dims.back().size != kDynamic &&
         check.expectType(check.result(), vectorOf(check.file.types(), dims, source.element()),
                          "with the last dim doubled");
}

bool checkDeinterleave(Check& check) {
  const Use& source = check.op.operand("source");
  VectorDims dims = dimsOf(source.type);
  if (!check.expect(source, dims.back().size % 2 == 0, "an even last dim")) return false;
  dims.back().size /= 2;
  return check.expectType(check.result(), vectorOf(check.file.types(), dims, source.type.element()),
                          "with the last dim halved");
}

/// For `vector.from_elements` and `vector.to_elements`.
bool checkElementCount(Check& check) {
  const Op& op = check.op;
  const bool builds = op.kind == OpKind::VectorFromElements;
  const Type vector = builds ? check.result().type : op.operand("source").type;
  const size_t given = builds ? op.operands.size() : op.results.size();
  const std::optional<int64_t> count = elementCount(vector.shape());
  return count == static_cast<int64_t>(given) ||
         check.fail(FaultKind::OperandCount, op.nameRange, "{0} has {1}, but the op has {2}",
                    vector, count ? counted(*count, "element") : "too many elements",
                    counted(given, builds ? "operand" : "result"));
}

/// A mask of rank 0 takes one size too.
bool expectSizeForEachDim(Check& check, size_t count, Range place) {
  const Type mask = check.result().type;
  const size_t wanted = std::max(mask.rank(), 1U);
  return count == wanted || check.fail(FaultKind::BadMask, place, "{0} needs {1}, but is given {2}",
                                       mask, counted(wanted, "size"), count);
}

bool checkCreateMask(Check& check) {
  return expectSizeForEachDim(check, check.op.operands.size(), check.op.nameRange);
}

bool checkConstantMask(Check& check) {
  const Type mask = check.result().type;
  const Range place = check.placeOfAttr("mask_dim_sizes");
  const auto sizes = check.requireList("mask_dim_sizes");
  if (!sizes || !expectSizeForEachDim(check, sizes->size(), place)) return false;
  VectorDims dims = dimsOf(mask);
  dims.resize(sizes->size());
  for (const auto [dim, size, whole] : llvm::enumerate(*sizes, dims)) {
    if (size < 0 || size > whole.size) {
      return check.fail(FaultKind::BadMask, place,
                        "the size {0} is not from 0 to {1}, as {2} needs", size, whole.size, mask);
    }
    if (whole.isScalable && size != 0 && size != whole.size) {
      return check.fail(FaultKind::BadMask, place,
                        "dim {0} of {1} is scalable, so its size must be 0 or {2}", dim, mask,
                        whole.size);
    }
  }
  const size_t zeros = llvm::count(*sizes, 0);
  return zeros == 0 || zeros == sizes->size() ||
         check.fail(FaultKind::BadMask, place,
                    "one size of 0 makes the whole mask false, so all sizes must be 0");
}

bool checkVectorPrint(Check& check) {
  const Op& op = check.op;
  const Attr mark = op.attr("punctuation");
  return !op.attr("stringLiteral") ||
         (op.operands.empty() && (!mark || mark.dialectBody().trim() == "newline")) ||
         check.fail(FaultKind::BadAttribute, check.placeOfAttr("stringLiteral"),
                    "a string is printed alone, with no value and no punctuation");
}

constexpr std::array kVectorChecks{
    OpCheck{OpKind::VectorBitCast, checkVectorBitCast},
    OpCheck{OpKind::VectorBroadcast, checkVectorBroadcast},
    OpCheck{OpKind::VectorConstantMask, checkConstantMask},
    OpCheck{OpKind::VectorCreateMask, checkCreateMask},
    OpCheck{OpKind::VectorDeinterleave, checkDeinterleave},
    OpCheck{OpKind::VectorExtract, checkVectorExtract},
    OpCheck{OpKind::VectorExtractElement, checkLanePosition},
    OpCheck{OpKind::VectorExtractStridedSlice, checkExtractStridedSlice},
    OpCheck{OpKind::VectorFromElements, checkElementCount},
    OpCheck{OpKind::VectorInsert, checkVectorInsert},
    OpCheck{OpKind::VectorInsertElement, checkLanePosition},
    OpCheck{OpKind::VectorInsertStridedSlice, checkInsertStridedSlice},
    OpCheck{OpKind::VectorInterleave, checkInterleave},
    OpCheck{OpKind::VectorPrint, checkVectorPrint},
    OpCheck{OpKind::VectorScalableExtract, checkScalablePosition},
    OpCheck{OpKind::VectorScalableInsert, checkScalablePosition},
    OpCheck{OpKind::VectorShapeCast, checkShapeCast},
    OpCheck{OpKind::VectorShuffle, checkShuffle},
    OpCheck{OpKind::VectorToElements, checkElementCount},
    OpCheck{OpKind::VectorTranspose, checkVectorTranspose},
};

}  // namespace

std::optional<int64_t> bitsOfLastDim(Type type) {
  const ScalarType element = type.element().scalar();
  if (element.isOpaque()) return std::nullopt;
  const int64_t bits = element.width() * (element.isComplex() ? 2 : 1);
  return llvm::checkedMul(bits, type.isVector() && type.rank() > 0 ? type.shape().back() : 1);
}

ArrayRef<OpCheck> vectorChecks() { return kVectorChecks; }

}  // namespace oplens::ir
