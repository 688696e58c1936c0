// The vectors of a nest. A write opens a loop for each dim of its vector, and asks for the lane at
// that point; each op passes the question on, until a read answers with an element.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/nests/lifter.h"
#include "core/ir/shapes/vector.h"

namespace oplens::exec::registers {
namespace {

/// A reduction with no loops of its own is written out, up to this many terms.
constexpr int64_t kMaxUnrolledTerms = 32;
constexpr size_t kMaxLaneQuestions = 1 << 14;
/// Each lane that is read or written by itself is an operand of the nest.
constexpr size_t kMaxUnrolledOperands = 512;

bool isInsertion(ir::OpKind kind) {
  return kind == ir::OpKind::VectorInsert || kind == ir::OpKind::VectorInsertStridedSlice;
}

bool movesSingleLanes(ir::OpKind kind) {
  using enum ir::OpKind;
  return llvm::is_contained({VectorInsert, VectorInsertStridedSlice, VectorShuffle,
                             VectorFromElements, VectorToElements, VectorShapeCast},
                            kind);
}

}  // namespace

void Lifter::addVectorOp(const ir::Op& op) {
  const std::optional<VectorOp> site = VectorOp::of(op);
  require(site.has_value());
  if (const std::optional<VectorAccess> access = VectorAccess::of(*site)) {
    return access->writes ? addVectorWrite(*site, *access) : addVectorRead(*site, *access);
  }
  using enum ir::OpKind;
  const ir::OpKind kind = site->op.kind;
  // An undefined size stops the run.
  if (kind == VectorCreateMask) return void(indicesOf(op.operands));
  require(
      (kind == Scalar && !canTrap(op.scalarOp) &&
       llvm::all_of(op.operands, [](const ir::Use& use) { return use.value->type.isVector(); })) ||
      llvm::is_contained(
          {Constant, UbPoison, VectorStep, VectorConstantMask, VectorFMA, VectorOuterProduct},
          kind) ||
      (movesSingleLanes(kind) && (!isInsertion(kind) || Insertion::of(machine_.context, op))) ||
      Rearrangement::of(machine_.context, op) ||
      registers::VectorReduction::of(machine_.context, *site));
}

Lifter::IndexIds Lifter::extentsOf(const ir::Value* mask, ArrayRef<int64_t> shape) {
  IndexIds extents = mixedList(shape, {});
  if (mask == nullptr) return extents;
  const ir::Op* maker = resolved(*mask).definingOp;
  require(maker != nullptr && mask->type->scalable.empty() && mask->type.shape() == shape);
  const bool isDynamic = maker->kind == ir::OpKind::VectorCreateMask;
  require(isDynamic || maker->kind == ir::OpKind::VectorConstantMask);
  const IndexIds sizes =
      isDynamic ? indicesOf(maker->operands) : mixedList(integersOf(*maker, "mask_dim_sizes"), {});
  require(sizes.size() == extents.size());
  for (const auto [extent, size] : llvm::zip(extents, sizes))
    extent = indices_.extreme(false, extent, size);
  return extents;
}

Lifter::VectorPlace Lifter::placeOf(const VectorOp& site, const VectorAccess& access) {
  hasSeenVectors_ = true;
  require(!isInStatement_ && !isClosed_);
  VectorPlace place{&site.op,
                    windowOf(*access.base->value),
                    indicesOf(access.indices),
                    access.dims,
                    extentsOf(nullptr, shapeOf(machine_.context, access.vector->type)),
                    depth_,
                    hasWritten_};
  const IndexIds masked =
      access.mask != nullptr ? extentsOf(access.mask, access.mask->type.shape()) : IndexIds();
  for (const auto [dim, start] : llvm::zip(place.window.dims, place.start))
    indices_.requireWithin(start, dim.size);
  for (const auto [dim, extent] : llvm::zip(place.dims, place.extents)) {
    if (!dim.source) continue;
    const IndexId start = place.start[*dim.source];
    const IndexId size = place.window.dims[*dim.source].size;
    if (access.mask != nullptr) extent = masked[*dim.ofMask];
    const IndexId minusOne = indices_.constant(-1);
    if (dim.mayLeave) {
      extent =
          indices_.extreme(false, extent, indices_.add(size, indices_.multiply(start, minusOne)));
    } else {
      indices_.requireWithin(indices_.add(start, indices_.add(extent, minusOne)), size);
    }
  }
  return place;
}

size_t Lifter::addLaneAccess(const VectorPlace& place, ArrayRef<IndexId> lane, bool writes) {
  IndexIds index = place.start;
  for (const auto [dim, at, extent] : llvm::zip(place.dims, lane, place.extents)) {
    if (!dim.source) continue;
    // So no padding is read.
    indices_.requireWithin(at, extent);
    index[*dim.source] = indices_.add(index[*dim.source], at);
  }
  const size_t entry = addAccess(*place.op, place.window, index, writes);
  entries_[entry].operand.mustNotAlias =
      place.followsWrite || place.depth != depth_ || isInStatement_;
  require(entry < kMaxUnrolledOperands);
  return entry;
}

void Lifter::addVectorRead(const VectorOp& site, const VectorAccess& access) {
  VectorPlace place = placeOf(site, access);
  reads_[access.vector] = std::move(place);
  unusedReads_.insert(access.vector);
}

void Lifter::addVectorWrite(const VectorOp& site, const VectorAccess& access) {
  const VectorPlace place = placeOf(site, access);
  if (unrollsLanes_) {
    require(site.outer.results.empty() &&
            llvm::all_of(place.dims,
                         [](const VectorAccess::Dim& dim) { return dim.source.has_value(); }));
    forEachIndex(shapeOf(machine_.context, access.vector->type), [&](ArrayRef<int64_t> at) {
      const IndexIds lane = mixedList(at, {});
      const ScalarId value = laneOf(*access.vector, lane);
      entries_[addLaneAccess(place, lane, true)].after = value;
    });
    hasWritten_ = true;
    return;
  }
  deepen();
  require(llvm::none_of(entries_, [](const Entry& entry) { return entry.isCarried; }));
  IndexIds lane;
  for (const auto [dim, extent] : llvm::zip(place.dims, place.extents)) {
    require(dim.source.has_value());
    nest_.laneLoops |= uint64_t{1} << indices_.loopCount();
    lane.push_back(addCounter(indices_.constant(0), extent, indices_.constant(1)));
  }
  const size_t entry = addLaneAccess(place, lane, true);
  const std::optional<ScalarId> total = addReductionInPlace(resolved(*access.vector), lane, entry);
  const ScalarId value = total ? *total : laneOf(*access.vector, lane);
  entries_[entry].after = value;
  setWritten(place.window, site.outer.results.empty() ? nullptr : &site.result());
  nest_.hasTiles = isClosed_ = true;
}

std::optional<ScalarId> Lifter::addReductionInPlace(const ir::Value& vector, ArrayRef<IndexId> lane,
                                                    size_t output) {
  const std::optional<VectorOp> site =
      vector.definingOp != nullptr ? VectorOp::of(*vector.definingOp) : std::nullopt;
  const auto reduction = site ? VectorReduction::of(machine_.context, *site) : std::nullopt;
  const auto read = reduction ? reads_.find(reduction->accumulator.value) : reads_.end();
  if (read == reads_.end() || read->second.window.root != entries_[output].operand.root)
    return std::nullopt;

  // The accumulator is read where it is written, so the element can hold the running value.
  unusedReads_.erase(read->first);
  const size_t start = addLaneAccess(read->second, lane, false);
  for (const auto [a, b] :
       llvm::zip(entries_[start].operand.index, entries_[output].operand.index)) {
    indices_.requireEqual(a, b);
  }
  const IndexIds extents =
      extentsOf(site->mask != nullptr ? site->mask->value : nullptr, reduction->sizes);
  IndexIds point(extents.size());
  for (const auto [loop, at] : llvm::zip(reduction->accumulator.loops, lane)) {
    indices_.requireWithin(point[loop] = at, extents[loop]);
  }
  for (const unsigned loop : reduction->reducedLoops) {
    point[loop] = addCounter(indices_.constant(0), extents[loop], indices_.constant(1));
  }
  const size_t firstInput = entries_.size();
  const ScalarId total = combineTerm(*reduction, entries_[start].before, point);
  for (Entry& entry : llvm::drop_begin(entries_, firstInput)) entry.operand.mustNotAlias = true;
  return total;
}

ScalarId Lifter::combineTerm(const VectorReduction& reduction, ScalarId total,
                             ArrayRef<IndexId> point) {
  SmallVector<ScalarId, 2> factors;
  for (const VectorReduction::Operand& input : reduction.inputs) {
    IndexIds lane;
    for (const unsigned loop : input.loops) lane.push_back(point[loop]);
    const ScalarId factor = laneOf(*input.value, lane);
    const bool isNarrow = body_.typeOf(factor) != reduction.element;
    factors.push_back(isNarrow ? body_.apply(reduction.widener(), reduction.element, factor)
                               : factor);
  }
  const ScalarId term = factors.size() == 2
                            ? body_.apply(reduction.multiplier(), reduction.element, factors)
                            : factors.front();
  return body_.apply(reduction.combiner, reduction.element, {total, term});
}

ScalarId Lifter::laneOf(const ir::Value& given, ArrayRef<IndexId> lane) {
  const ir::Value& value = resolved(given);
  if (!value.type.isVector()) return scalarOf(value);
  const std::pair question(&value, std::vector<IndexId>(lane.begin(), lane.end()));
  if (const auto known = lanes_.find(question); known != lanes_.end()) return known->second;
  require(++laneQuestions_ < kMaxLaneQuestions && fitsRegister(value.type.element().scalar()));
  const ScalarId id = computeLane(value, lane);
  return lanes_[question] = id;
}

ScalarId Lifter::computeLane(const ir::Value& value, ArrayRef<IndexId> lane) {
  using ir::OpKind;
  if (const auto read = reads_.find(&value); read != reads_.end()) {
    unusedReads_.erase(&value);
    return entries_[addLaneAccess(read->second, lane, false)].before;
  }
  const std::optional<VectorOp> site =
      value.definingOp != nullptr ? VectorOp::of(*value.definingOp) : std::nullopt;
  require(site.has_value());
  const ir::Op& op = site->op;
  const ScalarType element = value.type.element().scalar();
  if (const auto picks = Rearrangement::of(machine_.context, op)) {
    nest_.skipsLanes |= !picks->usesAllLanes;
    IndexIds source;
    for (const Rearrangement::Dim& dim : picks->dims) {
      source.push_back(indices_.add(indices_.constant(dim.offset),
                                    dim.walker ? lane[*dim.walker] : indices_.constant(0)));
    }
    return laneOf(*op.operands.front().value, source);
  }
  if (const auto reduction = VectorReduction::of(machine_.context, *site))
    return unrolled(*site, *reduction, lane);
  if (movesSingleLanes(op.kind) || (op.kind == OpKind::Constant && !op.attr("value").isSplat())) {
    Indices at;
    for (const IndexId id : lane) at.push_back(indices_.asConstant(id).value_or(-1));
    require(!llvm::is_contained(at, -1));
    return movedLane(value, at);
  }
  if (op.kind == OpKind::Constant) return movedLane(value, Indices(lane.size(), 0));
  if (op.kind == OpKind::VectorStep && element.isIndex()) return scalarOfIndex(lane.front());
  if (op.kind == OpKind::VectorOuterProduct) return outerProductLane(*site, lane);
  require(op.kind == OpKind::Scalar || op.kind == OpKind::VectorFMA);
  SmallVector<ScalarId, 3> operands;
  for (const ir::Use& use : op.operands) operands.push_back(laneOf(*use.value, lane));
  if (op.kind == OpKind::VectorFMA) return body_.apply(ScalarOp::Fma, element, operands);
  return applyOp(op, value, operands);
}

ScalarId Lifter::movedLane(const ir::Value& value, ArrayRef<int64_t> lane) {
  using ir::OpKind;
  const ir::Op& op = *value.definingOp;
  const auto shape = [&](const ir::Value& vector) {
    return shapeOf(machine_.context, vector.type);
  };
  const auto laneIn = [&](const ir::Value& source, ArrayRef<int64_t> at) {
    require(View{.shape = shape(source)}.contains(at));
    return laneOf(source, mixedList(at, {}));
  };
  const int64_t position = View{.strides = denseStrides(shape(value))}.positionOf(lane);
  if (op.kind == OpKind::Constant) {
    const Lanes* lanes = program_.lanesOf(value);
    require(lanes != nullptr && program_.info[value.slot].isConstant);
    return body_.constant(
        {lanes->element,
         llvm::APInt(lanes->element.width(), lanes->bitsAt(program_.initial.data(), position))});
  }
  nest_.skipsLanes = true;
  const ir::Value& first = *op.operands.front().value;
  const ir::Value& last = *op.operands.back().value;
  Indices at(lane);
  switch (op.kind) {
    case OpKind::VectorFromElements:
      require(position < std::ssize(op.operands));
      return scalarOf(*op.operands[position].value);
    case OpKind::VectorToElements:
      return laneIn(first, indexAt(value.position, shape(first)));
    case OpKind::VectorShapeCast:
      require(elementCount(shape(first)) == elementCount(shape(value)));
      return laneIn(first, indexAt(position, shape(first)));
    case OpKind::VectorShuffle: {
      const Indices rows = integersOf(op, "mask");
      require(first.type.rank() > 0 && at.front() < std::ssize(rows));
      const int64_t row = rows[at.front()];
      const int64_t split = shape(first).front();
      at.front() = row < split ? row : row - split;
      return laneIn(row < split ? first : last, at);
    }
    default: {
      const std::optional<Insertion> box = Insertion::of(machine_.context, op);
      require(box.has_value());
      for (const auto [index, offset] : llvm::zip(at, box->offsets)) index -= offset;
      if (!View{.shape = box->sizes}.contains(at)) return laneIn(last, lane);
      return laneIn(first, ArrayRef(at).take_back(first.type.rank()));
    }
  }
}

ScalarId Lifter::outerProductLane(const VectorOp& site, ArrayRef<IndexId> lane) {
  const ir::Op& op = site.op;
  const ScalarType element = site.result().type.element().scalar();
  const IndexIds extents = extentsOf(site.mask != nullptr ? site.mask->value : nullptr,
                                     shapeOf(machine_.context, site.result().type));
  for (const auto [at, extent] : llvm::zip(lane, extents)) indices_.requireWithin(at, extent);
  const ScalarId lhs = laneOf(*op.operand("lhs").value, lane.take_front());
  const ScalarId rhs = laneOf(*op.operand("rhs").value, lane.drop_front());
  if (isFused(op))
    return body_.apply(ScalarOp::Fma, element, {lhs, rhs, laneOf(*op.operand("acc").value, lane)});
  const ScalarId product =
      body_.apply(element.isFloat() ? ScalarOp::MulF : ScalarOp::MulI, element, {lhs, rhs});
  if (op.operandGroup("acc").empty()) return product;
  const std::optional<ScalarOp> combiner = ir::combinerOf(ir::combiningKindOf(op), element);
  require(combiner.has_value());
  return body_.apply(*combiner, element, {product, laneOf(*op.operand("acc").value, lane)});
}

ScalarId Lifter::unrolled(const VectorOp& site, const VectorReduction& reduction,
                          ArrayRef<IndexId> lane) {
  const IndexIds extents =
      extentsOf(site.mask != nullptr ? site.mask->value : nullptr, reduction.sizes);
  IndexIds point(extents.size());
  for (const auto [loop, at] : llvm::zip(reduction.accumulator.loops, lane)) {
    indices_.requireWithin(point[loop] = at, extents[loop]);
  }
  Indices sizes;
  for (const unsigned loop : reduction.reducedLoops) {
    sizes.push_back(reduction.sizes[loop]);
    indices_.requireEqual(extents[loop], indices_.constant(sizes.back()));
  }
  require(elementCount(sizes).value_or(INT64_MAX) <= kMaxUnrolledTerms);
  ScalarId total = reduction.accumulator.value != nullptr
                       ? laneOf(*reduction.accumulator.value, lane)
                       : body_.constant({reduction.element,
                                         identityOf(reduction.combiner, reduction.element).bits});
  forEachIndex(sizes, [&](ArrayRef<int64_t> term) {
    for (const auto [loop, at] : llvm::zip(reduction.reducedLoops, term))
      point[loop] = indices_.constant(at);
    total = combineTerm(reduction, total, point);
  });
  return total;
}

}  // namespace oplens::exec::registers
