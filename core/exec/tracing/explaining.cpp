// The side of tracing that finds the element, and runs the function again for its chain.
#include <algorithm>
#include <utility>

#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/tracing/chain.h"
#include "core/exec/tracing/tracing.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

// The later runs end after so many, or once they have taken both of these numbers of steps.
constexpr unsigned kMaxRuns = 64;
constexpr uint64_t kLeastSteps = 1 << 18;
constexpr uint64_t kStepsPerFirstStep = 2;

/// Whether the steps of a structured op already show all that its link would.
bool readsOnlyInputs(const Trace::Link& link) {
  return llvm::all_of(
             link.sources,
             [](const Trace::Source& source) { return !source.link && source.origin.empty(); }) &&
         link.iteration.empty();
}

}  // namespace

Trace Tracing::explain(function_ref<void()> runAgain) {
  if (memref_) sample_ = sampleOf(*memref_);
  if (!sample_) {
    refuseRequest(formatted("cannot trace '{0}': this run made no value of that name",
                            printable(element_.name)));
  }
  element_.requireWithin(sample_->shape);
  if (!sample_->value) {
    refuseRequest(
        formatted("cannot trace {0}: it lies outside its allocation", printable(element_.str())));
  }
  const Stamp stamp = sample_->value->stamp;
  ChainBuilder chain(file_, data_);
  Trace trace = chain.isComputed(stamp) ? explainComputed(chain, runAgain) : Trace();
  trace.element = element_.str();
  trace.final = tracedText(*sample_->value);
  if (chain.isComputed(stamp)) return trace;

  const NumberedData* data = chain.dataWith(stamp);
  if (stamp == kMixedStamp) {
    trace.origin = "its bytes were written separately";
  } else if (stamp == 0) {
    trace.origin = "it counts the iterations of a loop";
  } else if (data != nullptr && data->input) {
    trace.origin = "comes from the input " +
                   TracedElement{chain.nameOf(data->value), data->indexOf(stamp)}.str();
  } else {
    const ir::Op& writer =
        data != nullptr ? *data->value->definingOp : *file_.opAt(static_cast<Offset>(stamp));
    trace.range = writer.nameRange;
    trace.origin = "comes from " + chain.describe(writer);
  }
  return trace;
}

Trace Tracing::explainComputed(ChainBuilder& chain, function_ref<void()> runAgain) {
  const Scalar& value = *sample_->value;
  const uint64_t lastStep =
      context_.steps() + std::max(kLeastSteps, kStepsPerFirstStep * context_.steps());
  const Computation* found = recall({value.stamp}, runAgain);
  const bool isRetyped = found != nullptr && found->result.scalar.type != value.type;
  // Only `rtclock` can make two runs differ.
  if (found == nullptr || (!isRetyped && tracedText(found->result.scalar) != tracedText(value))) {
    refuseRequest(formatted("cannot trace {0}: it changes from one run to the next",
                            printable(element_.str())));
  }
  const Computation top = *found;
  chain.add(top);
  for (unsigned runs = 1; !chain.missing().empty() && chain.size() < Trace::kMaxLinks;) {
    const bool needsRun = !kept_.contains(*chain.missing().rbegin());
    if (needsRun && (++runs > kMaxRuns || context_.steps() > lastStep)) break;
    try {
      found = recall(chain.missing(), runAgain);
    } catch (const Stop& stop) {
      // The limits were enough for the run itself, and only shorten its chain.
      if (stop.kind != Stop::Kind::Limit) throw;
      break;
    }
    if (found == nullptr) break;
    chain.add(*found);
  }

  const bool hasSteps = sampleSteps_ && !isRetyped;
  Trace trace = hasSteps ? std::move(*sampleSteps_) : Trace();
  trace.range = top.op->nameRange;
  trace.chain = chain.links();
  trace.isChainCut = !chain.missing().empty();
  if (isRetyped) {
    trace.origin = formatted("its bits were written as {0} by {1}", top.result.scalar.type,
                             chain.describe(*top.op));
  } else if (!hasSteps) {
    trace.origin = "comes from " + chain.describe(*top.op);
  } else if (top.result.index != element_.index) {
    trace.origin = formatted("computed as element {0} of {1}", indexText(top.result.index),
                             chain.describe(*top.op));
  }
  if (hasSteps && !trace.isChainCut && readsOnlyInputs(trace.chain.front())) trace.chain.clear();
  return trace;
}

/// The computation with the last of these stamps. A run for it keeps the others too, where it can.
const Computation* Tracing::recall(const std::set<Stamp>& wanted, function_ref<void()> runAgain) {
  const Stamp stamp = *wanted.rbegin();
  if (!kept_.contains(stamp)) {
    std::erase_if(kept_, [&](const auto& entry) { return !wanted.contains(entry.first); });
    wanted_ = wanted;
    std::erase_if(wanted_, [&](Stamp other) { return kept_.contains(other); });
    nextStamp_ = kFirstNumbered;
    const llvm::SaveAndRestore silence(context_.isSilent, true);
    try {
      runAgain();
      return nullptr;
    } catch (const Reached&) {
      return &kept_.at(stamp);
    }
  }
  return &kept_.at(stamp);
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
  }
  return sample;
}

}  // namespace oplens::exec
