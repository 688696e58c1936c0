// The side of tracing that watches a run.
#include "core/exec/tracing/tracing.h"

#include <memory>
#include <utility>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/tracing/loop_variables.h"
#include "core/ir/value_name.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

/// How many computations one run keeps, at about 500 bytes each.
constexpr Stamp kMaxKept = 1 << 16;
/// A larger constant is named as a whole, which spares a stamp for each of its elements.
constexpr int64_t kMaxNumberedConstant = 1 << 22;
/// How many of the innermost calls have their loops shown.
constexpr unsigned kMaxFramesShown = 4;

/// In row-major order.
void numberElements(const View& view, Stamp first) {
  forEachIndex(view.shape, [&](ArrayRef<int64_t> index) { view.setStamp(index, first++); });
}

/// The same for only those elements of an output that the nest writes.
void numberWritten(const LoopNest& nest, unsigned output, Stamp first) {
  if (llvm::is_contained(nest.sizes, 0)) return;
  const View& view = nest.operands[output];
  const AffineMap& map = nest.maps[output];
  if (map.isProjectedPermutation() && accessedIndex(map, nest.sizes) == view.shape) {
    return numberElements(view, first);
  }
  Indices sizes(nest.sizes);
  for (unsigned loop = 0; loop < sizes.size(); ++loop) {
    const auto usesLoop = [&](const AffineExpr& result) { return result.usesDim(loop); };
    if (llvm::none_of(map.results, usesLoop)) sizes[loop] = 1;
  }
  const View dense = view.reshaped(view.shape);
  forEachIndex(sizes, [&](ArrayRef<int64_t> point) {
    const Indices index = accessedIndex(map, point);
    view.setStamp(index, first + dense.positionOf(index));
  });
}

/// Whether the op's scalar results are computed from its operands, rather than passed on.
bool computesScalars(const ir::Op& op) {
  return llvm::is_contained(
      {OpKind::Scalar, OpKind::AffineApply, OpKind::AffineMin, OpKind::AffineMax,
       OpKind::AffineDelinearizeIndex, OpKind::AffineLinearizeIndex},
      op.kind);
}

/// A `select` does not depend on the operand that it discards.
void dropDiscarded(const ir::Op& op, SmallVectorImpl<Place>& sources) {
  if (op.kind != OpKind::Scalar || op.scalarOp != ScalarOp::Select || sources.size() != 3) return;
  const Scalar& condition = sources.front().scalar;
  if (!condition.undefined) sources.erase(sources.begin() + (condition.bits.isOne() ? 2 : 1));
}

/// The value that holds what an op writes to this operand.
const ir::Value* holderOf(const ir::Use& target, unsigned result = 0) {
  const ArrayRef<ir::Value> results = target.user->results;
  return typeOf(target).isTensor() && result < results.size() ? &results[result] : target.value;
}

}  // namespace

Tracing::Tracing(RunContext& context, const ir::File& file, const ir::Op& root)
    : context_(context),
      file_(file),
      element_(TracedElement::parse(context.request().trace)),
      resultPosition_(element_.resultPosition()) {
  context.writer = std::make_shared<Stamp>(root.nameRange.begin);
  const auto addNamed = [&](ArrayRef<ir::Value> values) {
    for (const ir::Value& value : values) {
      if (ir::valueName(file.text(), value) == element_.name) named_.insert(&value);
    }
  };
  const auto addValuesOf = [&](const ir::Op& op) {
    addNamed(op.results);
    for (const ir::Region& region : op.regions) {
      for (const ir::Block* block : region.blocks) addNamed(block->arguments);
    }
  };
  addValuesOf(root);
  for (const ir::Region& region : root.regions) {
    for (const ir::Block* block : region.blocks) ir::walk(*block, addValuesOf);
  }
}

void Tracing::noteInput(const ir::Value& parameter, const View& view) {
  view.buffer->keepStamps(context_.writer);
  const Stamp first = reserve(view);
  numberElements(view, first);
  if (!wanted_.empty()) return;
  data_.push_back({first, view.shape, &parameter, static_cast<unsigned>(data_.size())});
  if (ir::valueName(file_.text(), parameter) == element_.name) choose(view, /*mayChange=*/true);
}

void Tracing::noteValue(const ir::Value& value, const View& view) {
  if (!wanted_.empty() || !named_.contains(&value)) return;
  choose(view.withLanes(laneShapeOf(context_, value.type)), value.type.isMemRef());
}

void Tracing::noteValue(const ir::Value& value, const Scalar& scalar) {
  if (!wanted_.empty() || !named_.contains(&value)) return;
  memref_.reset();
  sample_ = {{.element = scalar.type}, scalar};
}

void Tracing::noteResult(StringRef name, const View& view) {
  if (resultPosition_ != context_.outcome().results.size()) return;
  element_.name = name;
  choose(view, /*mayChange=*/false);
}

void Tracing::during(Frame& frame, const ir::Op& op, function_ref<void()> execute) {
  const llvm::SaveAndRestore<Stamp> writer(*context_.writer, op.nameRange.begin);
  running_.push_back({&frame, &op});
  const auto leave = llvm::make_scope_exit([&] { running_.pop_back(); });
  execute();
  stampResults(frame, op);
}

void Tracing::stampResults(Frame& frame, const ir::Op& op) {
  for (const ir::Value& result : op.results) {
    Value& made = frame.slot(result);
    if (const auto* view = std::get_if<View>(&made)) numberConstant(result, *view);
    const auto* scalar = std::get_if<Scalar>(&made);
    if (scalar == nullptr) continue;
    Scalar stamped = *scalar;
    if (computesScalars(op)) {
      SmallVector<Place, 3> sources;
      for (const ir::Use& use : op.operands) {
        if (keeps(nextStamp_)) sources.push_back({use.value, {}, frame.scalar(use)});
      }
      dropDiscarded(op, sources);
      stamped.stamp = noteComputed({&result, {}, stamped}, sources);
    } else if (stamped.stamp == 0) {
      stamped.stamp = op.nameRange.begin;
    }
    frame.set(result, std::move(stamped));
  }
}

void Tracing::numberConstant(const ir::Value& value, const View& view) {
  const ir::Op& op = *value.definingOp;
  const bool isConstant = op.kind == OpKind::Constant && !op.attr("value").isSplat();
  if (!isConstant && op.kind != OpKind::MemRefGetGlobal) return;
  if (view.count() == 0 || view.count() > kMaxNumberedConstant) return;
  // An earlier run of the op may have made it, and the program may have written to it since.
  if (view.buffer->stamps() == nullptr || !view.buffer->stamps()->isUniform(op.nameRange.begin) ||
      !view.buffer->isDefined()) {
    return;
  }
  const Stamp first = reserve(view);
  numberElements(view, first);
  if (wanted_.empty()) data_.push_back({first, view.shape, &value});
}

Stamp Tracing::noteComputed(Place result, ArrayRef<Place> sources) {
  const Stamp stamp = nextStamp_++;
  if (keeps(stamp)) keep(stamp, std::move(result), sources);
  return stamp;
}

void Tracing::noteStored(const ir::Use& target, const View& view, ArrayRef<int64_t> index,
                         const ir::Use& value, ArrayRef<int64_t> lane) {
  const Scalar stored = view.at(index);
  view.setStamp(index, noteComputed({holderOf(target), Indices(index), stored},
                                    Place{value.value, Indices(lane), stored}));
}

void Tracing::runOnLanes(const NestRun& run, ArrayRef<const ir::Use*> uses,
                         const ir::Value& result) {
  const LoopNest& nest = run.nest;
  const ir::Op& op = *running_.back().op;
  const ir::Use* mask = running_.back().frame->mask;
  // A masked op's own result mostly has no name.
  const ir::Value* named =
      mask != nullptr && !mask->user->results.empty() ? &mask->user->results.front() : &result;
  const bool accumulates =
      nest.inputCount < uses.size() && readsOperand(*nest.body, nest.inputCount);
  const Stamp first = nextStamp_;
  ProgramBody program(*nest.body, run.where);
  const auto body = [&](ArrayRef<int64_t> point, ArrayRef<Scalar> lanes,
                        SmallVectorImpl<Scalar>& yields) {
    program(point, lanes, yields);
    SmallVector<Place, 4> sources;
    for (unsigned operand = 0; operand < nest.inputCount + (accumulates ? 1 : 0); ++operand) {
      const Scalar& lane = lanes[operand];
      const ir::Use* use = uses[operand];
      if (use != nullptr && use == mask && !lane.undefined) {
        if (lane.bits.isOne()) continue;
        yields.front().stamp = lanes.back().stamp;
        return;
      }
      if (!keeps(nextStamp_)) continue;
      const bool isPartial = operand == nest.inputCount && lane.stamp >= first;
      sources.push_back({isPartial        ? named
                         : use != nullptr ? use->value
                                          : nullptr,
                         accessedIndex(nest.maps[operand], point), lane});
    }
    dropDiscarded(op, sources);
    yields.front().stamp =
        noteComputed({named, accessedIndex(nest.maps.back(), point), yields.front()}, sources);
  };
  context_.spend(View{.shape = Indices(nest.sizes)}.count());
  runPointByPoint(context_, run, body);
}

void Tracing::runStructured(const ir::Op& op, const NestRun& run,
                            const op::StructuredOp& definition, const op::Instance& instance) {
  const LoopNest& nest = run.nest;
  SmallVector<Stamp, 2> firsts;
  for (const View& output : nest.outputs()) firsts.push_back(reserve(output));
  // Most ops can tell of any element on the way. The others have to run for it, and end this run.
  for (auto wanted = wanted_.lower_bound(firsts.empty() ? nextStamp_ : firsts.front());
       wanted != wanted_.end() && *wanted < nextStamp_; ++wanted) {
    if (*wanted != *wanted_.rbegin() && !standsAlone(nest)) continue;
    const auto output =
        static_cast<unsigned>(llvm::upper_bound(firsts, *wanted) - firsts.begin() - 1);
    keepElement(run, instance, nest.inputCount + output, firsts[output], *wanted);
  }
  runNest(context_, run);
  for (unsigned output = nest.inputCount; output < nest.operands.size(); ++output) {
    numberWritten(nest, output, firsts[output - nest.inputCount]);
    if (!wanted_.empty() || definition.operands[output].name != element_.name) continue;
    choose(nest.operands[output], /*mayChange=*/op.results.empty());
  }
}

void Tracing::keepElement(const NestRun& run, const op::Instance& instance, unsigned output,
                          Stamp first, Stamp stamp) {
  const ir::Op& op = *running_.back().op;
  const Indices index =
      indexAt(static_cast<int64_t>(stamp - first), run.nest.operands[output].shape);
  SmallVector<TracedOperand, 4> operands;
  for (const ir::Use& use : op.operands) {
    TracedOperand& operand = operands.emplace_back();
    operand.name = use.range.in(file_.text()).str();
    const auto isOperand = [&](const NumberedData& data) { return data.value == use.value; };
    if (const auto found = llvm::find_if(data_, isOperand); found != data_.end()) {
      operand.input = found->input;
    }
  }
  ElementHistory history =
      traceElement(context_, run, instance, operands, output, {element_.name, index});
  if (stamp == sample_->value->stamp) sampleSteps_ = std::move(history.trace);
  SmallVector<Place, 4> sources;
  if (run.nest.body == nullptr) {
    // The region's own ops have been watched, and tell more than its arguments do.
    const ir::Op& yield = *op.regions.front().blocks.back()->ops.back();
    const unsigned position = output - run.nest.inputCount;
    sources.push_back({position < yield.operands.size() ? yield.operands[position].value : nullptr,
                       {},
                       history.result});
    history.omittedReads = 0;
  } else {
    for (const ElementHistory::Read& read : history.firstReads) {
      sources.push_back({op.operands[read.operand].value, read.index, read.value});
    }
  }
  const unsigned result =
      llvm::count_if(op.operands.take_front(output).drop_front(run.nest.inputCount),
                     [](const ir::Use& use) { return typeOf(use).isTensor(); });
  keep(stamp, {holderOf(op.operands[output], result), index, history.result}, sources,
       history.omittedReads);
}

Stamp Tracing::reserve(const View& view) {
  return std::exchange(nextStamp_, nextStamp_ + view.count());
}

bool Tracing::keeps(Stamp stamp) const {
  if (wanted_.empty()) return kept_.size() < kMaxKept;
  const Stamp last = *wanted_.rbegin();
  return stamp <= last && (last - stamp < kMaxKept || wanted_.contains(stamp));
}

void Tracing::keep(Stamp stamp, Place result, ArrayRef<Place> sources, uint64_t omittedSources) {
  result.scalar.stamp = stamp;
  Computation& computation = kept_[stamp];
  computation = {running_.back().op, std::move(result), SmallVector<Place, 2>(sources),
                 omittedSources};
  // The innermost op of each call is the one in all of that call's loops.
  const Frame* callee = nullptr;
  unsigned frames = 0;
  for (const auto& [frame, op] : llvm::reverse(running_)) {
    if (std::exchange(callee, frame) == frame) continue;
    if (++frames > kMaxFramesShown) break;
    const auto [known, isNew] = loopVariables_.try_emplace(op->parent);
    if (isNew) known->second = loopVariablesAround(*op->parent);
    for (const ir::Value* variable : llvm::reverse(known->second)) {
      if (const Scalar* counter = frame->scalarIfSet(*variable)) {
        computation.iteration.insert(computation.iteration.begin(),
                                     {variable, counter->bits.sextOrTrunc(64).getSExtValue()});
      }
    }
  }
  if (!wanted_.empty() && stamp == *wanted_.rbegin()) throw Reached();
}

}  // namespace oplens::exec
