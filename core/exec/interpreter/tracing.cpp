#include "core/exec/interpreter/tracing.h"

#include <memory>
#include <utility>

#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"
#include "core/ir/value_name.h"
#include "core/source/line_index.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

/// The stamps below it are offsets in the text.
constexpr Stamp kFirstNumbered = Stamp{1} << (8 * sizeof(Offset));

/// Thrown to end the second run as soon as it has served its purpose.
struct Recorded {
  Trace trace;
};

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

/// The index of the element that has the stamp, if the view's elements are numbered from `first`.
std::optional<Indices> indexOfStamp(Stamp stamp, const View& view, Stamp first) {
  if (stamp < first || stamp - first >= static_cast<Stamp>(view.count())) return std::nullopt;
  return indexAt(static_cast<int64_t>(stamp - first), view.shape);
}

}  // namespace

Tracing::Tracing(RunContext& context, const ir::File& file, const ir::Op& root)
    : context_(context),
      file_(file),
      element_(TracedElement::parse(context.request().trace)),
      resultPosition_(element_.resultPosition()),
      nextStamp_(kFirstNumbered),
      afterInputs_(kFirstNumbered) {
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
  if (isSecondRun_) return;
  inputs_.push_back(&parameter);
  view.buffer->keepStamps(context_.writer);
  numberElements(view, reserve(view));
  afterInputs_ = nextStamp_;
  if (ir::valueName(file_.text(), parameter) == element_.name) choose(view, /*mayChange=*/true);
}

void Tracing::noteValue(const ir::Value& value, const View& view) {
  if (!isSecondRun_ && named_.contains(&value)) {
    choose(view.withLanes(laneShapeOf(context_, value.type)), value.type.isMemRef());
  }
}

void Tracing::noteResult(StringRef name, const View& view) {
  if (resultPosition_ != context_.outcome().results.size()) return;
  element_.name = name;
  choose(view, /*mayChange=*/false);
}

void Tracing::during(const ir::Op& op, function_ref<void()> execute) {
  if (isSecondRun_) return execute();
  const llvm::SaveAndRestore<Stamp> writer(*context_.writer, op.nameRange.begin);
  execute();
}

void Tracing::runStructured(const ir::Op& op, const NestRun& run,
                            const op::StructuredOp& definition, const op::Instance& instance) {
  const LoopNest& nest = run.nest;
  SmallVector<Stamp, 2> firsts;
  for (unsigned output = nest.inputCount; output < nest.operands.size(); ++output) {
    firsts.push_back(reserve(nest.operands[output]));
    if (!isSecondRun_) continue;
    if (const auto index = indexOfStamp(sample_->stamp, nest.operands[output], firsts.back())) {
      throw Recorded{record(op, run, instance, output, *index)};
    }
  }
  runNest(context_, run);
  if (isSecondRun_) return;
  for (unsigned output = nest.inputCount; output < nest.operands.size(); ++output) {
    numberWritten(nest, output, firsts[output - nest.inputCount]);
    if (definition.operands[output].name != element_.name) continue;
    choose(nest.operands[output], /*mayChange=*/op.results.empty());
  }
}

Trace Tracing::explain(function_ref<void()> runAgain) {
  if (memref_) sample_ = sampleOf(*memref_);
  if (!sample_) {
    refuseRequest(formatted("cannot trace '{0}': this run made no tensor or memref of that name",
                            printable(element_.name)));
  }
  element_.requireWithin(sample_->shape);
  if (!sample_->value) {
    refuseRequest(
        formatted("cannot trace {0}: it lies outside its allocation", printable(element_.str())));
  }
  const Stamp stamp = sample_->stamp;
  Trace trace{.element = element_.str(), .final = scalarText(*sample_->value)};
  if (stamp == kMixedStamp) {
    trace.origin = "its bytes were written separately";
  } else if (stamp < kFirstNumbered) {
    const ir::Op& writer = *file_.opAt(static_cast<Offset>(stamp));
    trace.range = writer.nameRange;
    trace.origin = "comes from " + describe(writer);
  } else if (std::optional<std::string> origin = originAmongInputs()) {
    trace.origin = std::move(*origin);
  } else {
    isSecondRun_ = true;
    nextStamp_ = afterInputs_;
    context_.writer = nullptr;
    const llvm::SaveAndRestore silence(context_.isSilent, true);
    try {
      runAgain();
    } catch (Recorded& recorded) {
      if (recorded.trace.final == trace.final) return std::move(recorded.trace);
    }
    // Only `rtclock` can make two runs differ.
    refuseRequest(formatted("cannot trace {0}: it changes from one run to the next",
                            printable(trace.element)));
  }
  return trace;
}

void Tracing::choose(const View& view, bool mayChange) {
  memref_.reset();
  if (mayChange) {
    memref_ = view;
  } else {
    sample_ = sampleOf(view);
  }
}

Tracing::Sample Tracing::sampleOf(const View& view) const {
  Sample sample{{.element = view.element, .shape = view.shape}};
  const Indices ones(view.rank(), 1);
  if (view.contains(element_.index) && view.slice(element_.index, ones, ones).fitsBuffer()) {
    sample.value = view.at(element_.index);
    sample.stamp = view.stampAt(element_.index);
  }
  return sample;
}

Stamp Tracing::reserve(const View& view) {
  return std::exchange(nextStamp_, nextStamp_ + view.count());
}

Trace Tracing::record(const ir::Op& op, const NestRun& run, const op::Instance& instance,
                      unsigned output, ArrayRef<int64_t> index) const {
  const ScalarType written = run.nest.operands[output].element;
  if (written != sample_->shape.element) {
    return {.element = element_.str(),
            .range = op.nameRange,
            .final = scalarText(*sample_->value),
            .origin = formatted("its bits were written as {0} by {1}", written, describe(op))};
  }
  SmallVector<TracedOperand, 4> operands;
  for (const ir::Use& use : op.operands) {
    TracedOperand& operand = operands.emplace_back();
    operand.name = use.range.in(file_.text()).str();
    const auto input = llvm::find(inputs_, use.value);
    if (input != inputs_.end()) operand.input = input - inputs_.begin();
  }
  Trace trace =
      runTraced(context_, run, instance, operands, output, {element_.name, Indices(index)});
  trace.element = element_.str();
  if (index != ArrayRef(element_.index)) {
    trace.origin = formatted("computed as element {0} of {1}", indexText(index), describe(op));
  }
  return trace;
}

std::optional<std::string> Tracing::originAmongInputs() const {
  Stamp first = kFirstNumbered;
  for (const NamedValue& input : context_.outcome().inputs) {
    if (std::optional<Indices> index = indexOfStamp(sample_->stamp, input.data, first)) {
      return "comes from the input " + TracedElement{input.name, std::move(*index)}.str();
    }
    first += input.data.count();
  }
  return std::nullopt;
}

std::string Tracing::describe(const ir::Op& op) const {
  return formatted("{0} on line {1}", op.name,
                   LineIndex(file_.text()).lineOf(op.nameRange.begin) + 1);
}

}  // namespace oplens::exec
