// The ops that move lanes within and between vectors, and compute nothing.
#include <algorithm>
#include <utility>

#include "core/exec/vector/vector_ops.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

/// The position that asks for poison.
constexpr int64_t kPoisonPosition = -1;

/// Sets the result to a dense copy, which may differ from `lanes` in dims of size 1.
void setCopy(Frame& frame, const ir::Op& op, const View& lanes, unsigned result = 0) {
  View copy = allocateLanes(frame, op, result);
  if (copy.count() != lanes.count()) malformed(op, "its result has the wrong number of lanes");
  copyLanes(op, lanes, copy.reshaped(lanes.shape));
  setLanes(frame, op, std::move(copy), result);
}

void setPoison(Frame& frame, const ir::Op& op, Origin origin) {
  View lanes = allocateLanes(frame, op);
  lanes.setOrigin(origin);
  setLanes(frame, op, std::move(lanes));
}

/// What is left of a vector once its first dims are indexed.
View partAt(View vector, ArrayRef<int64_t> position) {
  vector.offset += vector.positionOf(position);
  vector.shape.erase(vector.shape.begin(), vector.shape.begin() + position.size());
  vector.strides.erase(vector.strides.begin(), vector.strides.begin() + position.size());
  return vector;
}

/// The position of an extraction or an insertion, or why the result is poison.
std::variant<Indices, Origin> positionIn(Frame& frame, const ir::Op& op, const View& vector) {
  const bool isOld =
      op.kind == OpKind::VectorExtractElement || op.kind == OpKind::VectorInsertElement;
  const ArrayRef<ir::Use> dynamic = op.operandGroup(isOld ? "position" : "dynamic_position");
  for (const ir::Use& use : dynamic) {
    if (const Origin origin = frame.scalar(use).undefined) return origin;
  }
  // The generic form of LLVM 17 and earlier has a `position`.
  const StringRef statics = op.attr("position") ? "position" : "static_position";
  const Indices position =
      isOld ? frame.indices(dynamic) : withOperands(frame, op, integersOf(op, statics), dynamic);
  if (position.size() > vector.rank()) malformed(op, "its position has too many dims");
  for (const auto [at, size] : llvm::zip(position, vector.shape)) {
    if (at >= 0 && at < size) continue;
    const bool isAsked = at == kPoisonPosition && dynamic.empty();
    return Origin{isAsked ? Cause::Requested : Cause::NoSuchLane, op.nameRange};
  }
  return position;
}

void extractLanes(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operands.front());
  const auto position = positionIn(frame, op, source);
  if (const auto* origin = std::get_if<Origin>(&position)) return setPoison(frame, op, *origin);
  const auto& index = std::get<Indices>(position);
  if (index.size() == source.rank() && op.results.front().type.isScalar()) {
    return frame.setResult(op, source.at(index));
  }
  setCopy(frame, op, partAt(source, index));
}

void insertLanes(Frame& frame, const ir::Op& op) {
  const ir::Use& value = op.operands.front();
  View vector = frame.writable(op.operand("dest"));
  const auto position = positionIn(frame, op, vector);
  if (const auto* origin = std::get_if<Origin>(&position)) return setPoison(frame, op, *origin);
  const auto& index = std::get<Indices>(position);
  if (typeOf(value).isVector()) {
    copyLanes(op, frame.view(value), partAt(vector, index));
  } else {
    if (index.size() != vector.rank()) malformed(op, "a scalar needs a position in every dim");
    vector.store(vector.positionOf(index), elementFor(frame, value, vector));
  }
  frame.setResult(op, std::move(vector));
}

/// The box of a vector that starts at the offsets, which may leave out its last dims.
View checkedBox(const ir::Op& op, const View& vector, Indices offsets, ArrayRef<int64_t> sizes) {
  if (offsets.size() > vector.rank() || sizes.size() != vector.rank()) {
    malformed(op, "its offsets and sizes do not fit its ranks");
  }
  offsets.resize(vector.rank());
  for (const auto [offset, size, whole] : llvm::zip(offsets, sizes, vector.shape)) {
    if (offset >= 0 && offset <= whole - size) continue;
    undefinedBehaviour(op.nameRange,
                       formatted("{0} lanes from lane {1} on do not fit in a dim of size {2}", size,
                                 offset, whole));
  }
  return boxOf(vector, offsets, sizes);
}

/// Of a strided slice, or of a scalable vector's part. They grow with a scalable dim of the part.
Indices sliceOffsets(Frame& frame, const ir::Op& op, Type part) {
  if (op.kind == OpKind::VectorExtractStridedSlice || op.kind == OpKind::VectorInsertStridedSlice) {
    if (llvm::any_of(integersOf(op, "strides"), [](int64_t stride) { return stride != 1; })) {
      malformed(op, "its strides must be 1");
    }
    return integersOf(op, "offsets");
  }
  const bool isScaled = part.isVector() && llvm::is_contained(part->scalable, true);
  return {ir::multiplySizes(op.attr("pos").asInteger().value_or(-1),
                            isScaled ? frame.context().request().vscale : 1)};
}

void extractBox(Frame& frame, const ir::Op& op) {
  const Type part = op.results.front().type;
  setCopy(frame, op,
          checkedBox(op, frame.view(op.operand("source")), sliceOffsets(frame, op, part),
                     shapeOf(frame.context(), part)));
}

void insertBox(Frame& frame, const ir::Op& op) {
  const ir::Use& value = op.operand("valueToStore");
  View vector = frame.writable(op.operand("dest"));
  const View& part = frame.view(value);
  Indices sizes = part.shape;
  while (sizes.size() < vector.rank()) sizes.insert(sizes.begin(), 1);
  copyLanes(op, part.reshaped(sizes),
            checkedBox(op, vector, sliceOffsets(frame, op, typeOf(value)), sizes));
  frame.setResult(op, std::move(vector));
}

void broadcast(Frame& frame, const ir::Op& op) {
  View vector = allocateLanes(frame, op);
  const ir::Use& source = op.operand("source");
  if (!typeOf(source).isVector()) {
    vector.fill(elementFor(frame, source, vector));
    return frame.setResult(op, std::move(vector));
  }
  View repeated = frame.view(source);
  while (repeated.rank() < vector.rank()) {
    repeated.shape.insert(repeated.shape.begin(), 1);
    repeated.strides.insert(repeated.strides.begin(), 0);
  }
  for (const auto [size, stride, wanted] :
       llvm::zip(repeated.shape, repeated.strides, vector.shape)) {
    if (size != 1) continue;
    size = wanted;
    stride = 0;
  }
  copyLanes(op, repeated, vector);
  frame.setResult(op, std::move(vector));
}

void shapeCast(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  View vector = source.reshaped(shapeOf(frame.context(), op.results.front().type));
  if (vector.count() != source.count()) malformed(op, "its types differ in their number of lanes");
  frame.setResult(op, std::move(vector));
}

View permuted(const ir::Op& op, const View& source, ArrayRef<int64_t> order) {
  if (order.size() != source.rank()) malformed(op, "its permutation must name every dim");
  View view = source;
  for (const auto [position, dim] : llvm::enumerate(order)) {
    if (dim < 0 || dim >= source.rank() || llvm::count(order, dim) > 1) {
      malformed(op, "its permutation must name every dim");
    }
    view.shape[position] = source.shape[dim];
    view.strides[position] = source.strides[dim];
  }
  return view;
}

void transposeLanes(Frame& frame, const ir::Op& op) {
  const Indices order = integersOf(op, op.attr("transp") ? "transp" : "permutation");
  setCopy(frame, op, permuted(op, frame.view(op.operand("vector")), order));
}

/// Both matrices are held column by column.
void flatTranspose(Frame& frame, const ir::Op& op) {
  setCopy(frame, op,
          permuted(op, columnsOf(frame, op.operand("matrix"), "rows", "columns"), {1, 0}));
}

void shuffle(Frame& frame, const ir::Op& op) {
  const auto rowsOf = [&](StringRef name) {
    const View& vector = frame.view(op.operand(name));
    return vector.rank() == 0 ? vector.reshaped(1) : vector;
  };
  const View first = rowsOf("v1");
  const View second = rowsOf("v2");
  const Indices picks = integersOf(op, "mask");
  View vector = allocateLanes(frame, op);
  if (vector.rank() == 0 || vector.shape.front() != std::ssize(picks)) {
    malformed(op, "its result needs a row for each position");
  }
  const int64_t split = first.shape.front();
  for (const auto [row, pick] : llvm::enumerate(picks)) {
    const View target = partAt(vector, static_cast<int64_t>(row));
    if (pick == kPoisonPosition) {
      target.setOrigin({Cause::Requested, op.nameRange});
    } else if (pick < 0 || pick >= split + second.shape.front()) {
      malformed(op, "it picks a row that does not exist");
    } else {
      copyLanes(op, pick < split ? partAt(first, pick) : partAt(second, pick - split), target);
    }
  }
  frame.setResult(op, std::move(vector));
}

/// Every other lane, from lane 0 or 1 on. The last dim is even, so rows need no care.
View alternateLanes(const View& vector, int64_t first) {
  return vector.reshaped(vector.count()).slice(first, vector.count() / 2, 2);
}

void interleave(Frame& frame, const ir::Op& op) {
  View vector = allocateLanes(frame, op);
  for (const int64_t side : {0, 1}) {
    const View& source = frame.view(op.operands[side]);
    copyLanes(op, source.reshaped(source.count()), alternateLanes(vector, side));
  }
  frame.setResult(op, std::move(vector));
}

void deinterleave(Frame& frame, const ir::Op& op) {
  for (const unsigned side : {0, 1}) {
    setCopy(frame, op, alternateLanes(frame.view(op.operand("source")), side), side);
  }
}

void fromLanes(Frame& frame, const ir::Op& op) {
  View vector = allocateLanes(frame, op);
  if (vector.count() != std::ssize(op.operands)) malformed(op, "it needs one operand a lane");
  for (const auto [lane, use] : llvm::enumerate(op.operands)) {
    vector.store(lane, elementFor(frame, use, vector));
  }
  frame.setResult(op, std::move(vector));
}

void toLanes(Frame& frame, const ir::Op& op) {
  const View& vector = frame.view(op.operand("source"));
  if (vector.count() < std::ssize(op.results)) malformed(op, "it has more results than lanes");
  for (const ir::Value& result : op.results) frame.set(result, vector.load(result.position));
}

/// The lanes are one string of bits, with lane 0 lowest. A lane is poison if any of its bits is.
void recastBits(Frame& frame, const ir::Op& op) {
  const View& source = frame.view(op.operand("source"));
  View vector = allocateLanes(frame, op);
  std::optional<Tracing>& tracing = frame.machine().tracing;
  const int64_t from = source.element.width();
  const int64_t to = vector.element.width();
  if (source.count() * from != vector.count() * to || source.element.isComplex() ||
      vector.element.isComplex()) {
    malformed(op, "its types differ in their number of bits");
  }
  for (int64_t lane = 0, count = vector.count(); lane < count; ++lane) {
    Scalar value = Scalar::zero(vector.element);
    SmallVector<Place, 2> parts;
    for (int64_t done = 0; done < to;) {
      const int64_t bit = lane * to + done;
      const Scalar part = source.load(bit / from);
      const int64_t taken = std::min(to - done, from - bit % from);
      value.bits.insertBits(part.bits.extractBits(taken, bit % from), done);
      if (!value.undefined) value.undefined = part.undefined;
      if (tracing)
        parts.push_back({op.operand("source").value, indexAt(bit / from, source.shape), part});
      done += taken;
    }
    if (tracing)
      value.stamp =
          tracing->noteComputed({&op.results.front(), indexAt(lane, vector.shape), value}, parts);
    vector.store(lane, value);
  }
  frame.setResult(op, std::move(vector));
}

}  // namespace

View columnsOf(Frame& frame, const ir::Use& matrix, StringRef rows, StringRef columns) {
  const ir::Op& op = *matrix.user;
  const View& flat = frame.view(matrix);
  const Indices shape{op.attr(columns).asInteger().value_or(0),
                      op.attr(rows).asInteger().value_or(0)};
  if (shape.front() <= 0 || shape.back() <= 0 || elementCount(shape) != flat.count()) {
    malformed(op, formatted("'{0}' and '{1}' do not give its number of lanes", rows, columns));
  }
  return flat.reshaped(shape);
}

Handler vectorMoveHandler(OpKind kind) {
  switch (kind) {
    case OpKind::VectorExtract:
    case OpKind::VectorExtractElement:
      return extractLanes;
    case OpKind::VectorInsert:
    case OpKind::VectorInsertElement:
      return insertLanes;
    case OpKind::VectorExtractStridedSlice:
    case OpKind::VectorScalableExtract:
      return extractBox;
    case OpKind::VectorInsertStridedSlice:
    case OpKind::VectorScalableInsert:
      return insertBox;
    case OpKind::VectorBroadcast:
      return broadcast;
    case OpKind::VectorShapeCast:
      return shapeCast;
    case OpKind::VectorTranspose:
      return transposeLanes;
    case OpKind::VectorFlatTranspose:
      return flatTranspose;
    case OpKind::VectorShuffle:
      return shuffle;
    case OpKind::VectorInterleave:
      return interleave;
    case OpKind::VectorDeinterleave:
      return deinterleave;
    case OpKind::VectorFromElements:
      return fromLanes;
    case OpKind::VectorToElements:
      return toLanes;
    case OpKind::VectorBitCast:
      return recastBits;
    default:
      return nullptr;
  }
}

}  // namespace oplens::exec
