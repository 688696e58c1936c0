#include "core/exec/structured/trace.h"

#include <llvm/ADT/StringExtras.h>

#include "core/exec/values/value_text.h"
#include "core/source/text.h"
#include "core/types/type.h"

namespace oplens::exec {
namespace {

/// Watches the points of a nest, and records those that write one element.
class Tracer {
 public:
  Tracer(const NestRun& run, const op::Instance& instance, ArrayRef<TracedOperand> operands,
         unsigned output, ArrayRef<int64_t> index)
      : run_(run), instance_(instance), operands_(operands), output_(output), index_(index) {
    if (run.nest.body != nullptr) program_.emplace(*run.nest.body, run.where, run.ranges);
  }

  void operator()(ArrayRef<int64_t> point, ArrayRef<Scalar> elements,
                  SmallVectorImpl<Scalar>& yields) {
    program_ ? (*program_)(point, elements, yields) : run_.region(point, elements, yields);
    if (ArrayRef(accessedIndex(run_.nest.maps[output_], point)) != index_) return;
    Trace& trace = history.trace;
    if (trace.stepCount++ == 0 && reads(output_)) {
      trace.initial = tracedText(elements[output_]);
      noteRead(output_, point, elements);
    }
    for (unsigned operand = 0; operand < elements.size(); ++operand) {
      if (operand != output_ && reads(operand)) noteRead(operand, point, elements);
    }
    history.result = yields[output_ - run_.nest.inputCount];
    if (trace.steps.size() == Trace::kMaxSteps) return;
    Trace::Step& step = trace.steps.emplace_back();
    step.point.assign(point.begin(), point.end());
    step.value = tracedText(history.result);
    for (unsigned operand = 0; operand < elements.size(); ++operand) {
      if (operand == output_ || !reads(operand)) continue;
      step.reads.push_back(readOf(operand, point, elements[operand]));
    }
  }

  /// Visits only the points that can write the element, and leaves the output as it is.
  void replay(RunContext& context) {
    const LoopNest& nest = run_.nest;
    Indices sizes(nest.sizes);
    Indices first(sizes.size(), 0);
    for (const auto [result, at] : llvm::zip(nest.maps[output_].results, index_)) {
      const std::optional<unsigned> loop = result.asDim();
      if (!loop) continue;
      sizes[*loop] = 1;
      first[*loop] = at;
    }
    Scalar running = nest.operands[output_].at(index_);
    forEachIndex(sizes, [&](ArrayRef<int64_t> offsets) {
      context.tick();
      Indices point(first);
      for (size_t loop = 0; loop < point.size(); ++loop) point[loop] += offsets[loop];
      if (ArrayRef(accessedIndex(nest.maps[output_], point)) != index_) return;
      SmallVector<Scalar, 4> elements;
      for (const auto [view, map] : llvm::zip(nest.operands, nest.maps)) {
        elements.push_back(view.at(accessedIndex(map, point)));
      }
      elements[output_] = running;
      SmallVector<Scalar, 1> yields;
      (*this)(point, elements, yields);
      running = yields.front();
    });
  }

  ElementHistory history;

 private:
  bool reads(unsigned operand) const { return !program_ || readsOperand(*run_.nest.body, operand); }

  void noteRead(unsigned operand, ArrayRef<int64_t> point, ArrayRef<Scalar> elements) {
    if (history.firstReads.size() == ElementHistory::kMaxReads) return void(++history.omittedReads);
    history.firstReads.push_back(
        {operand, accessedIndex(run_.nest.maps[operand], point), elements[operand]});
  }

  Trace::Read readOf(unsigned operand, ArrayRef<int64_t> point, const Scalar& element) const {
    Trace::Read read{operands_[operand].name, operands_[operand].input,
                     accessedIndex(run_.nest.maps[operand], point), tracedText(element)};
    if (!program_) return read;
    for (const auto [id, instruction] : llvm::enumerate(run_.nest.body->instructions)) {
      const bool castsIt = instruction.kind == ScalarInstruction::Kind::Apply &&
                           infoOf(instruction.op).signature == ScalarSignature::Cast &&
                           instruction.operands.front() == operand;
      if (!castsIt) continue;
      const auto implicit = llvm::find_if(
          instance_.casts, [&](const op::ImplicitCast& cast) { return cast.operand == operand; });
      const StringRef name = implicit != instance_.casts.end() && implicit->fn != nullptr
                                 ? StringRef(implicit->fn->name)
                                 : infoOf(instruction.op).name.split('.').second;
      read.cast = formatted("{0}<{1}>", name, instruction.type);
      read.castValue = tracedText(program_->valueOf(id));
      break;
    }
    return read;
  }

  const NestRun& run_;
  const op::Instance& instance_;
  const ArrayRef<TracedOperand> operands_;
  const unsigned output_;
  const ArrayRef<int64_t> index_;
  std::optional<ProgramBody> program_;
};

}  // namespace

TracedElement TracedElement::parse(StringRef text) {
  auto [name, indices] = text.trim().split('[');
  TracedElement element{.name = name.trim().str()};
  bool isSound = !name.empty() && (!text.contains('[') || indices.consume_back("]"));
  SmallVector<StringRef, 4> items;
  llvm::SplitString(indices, items, ", ");
  for (const StringRef item : items)
    isSound &= !item.getAsInteger(10, element.index.emplace_back());
  if (!isSound) {
    refuseRequest(formatted("--trace takes an element such as C[1,2], not '{0}'", printable(text)));
  }
  return element;
}

std::string TracedElement::str() const { return name + (index.empty() ? "" : indexText(index)); }

void TracedElement::requireWithin(const View& value) const {
  if (value.contains(index)) return;
  refuseRequest(formatted("cannot trace {0}: {1} is {2}", printable(str()), printable(name),
                          valueTypeText(value)));
}

std::optional<size_t> TracedElement::resultPosition() const {
  StringRef digits = name;
  size_t position = 0;
  if (!digits.consume_front("result") || (!digits.empty() && digits.getAsInteger(10, position))) {
    return std::nullopt;
  }
  return position;
}

std::string tracedText(const Scalar& value) {
  if (!value.undefined) return scalarText(value);
  return value.undefined.cause == Cause::Uninitialised ? "uninitialised" : "poison";
}

bool standsAlone(const LoopNest& nest) {
  return nest.body != nullptr && nest.outputs().size() == 1 && !llvm::is_contained(nest.sizes, 0) &&
         llvm::none_of(nest.operands.drop_back(), [&](const View& input) {
           return input.buffer == nest.operands.back().buffer;
         });
}

ElementHistory traceElement(RunContext& context, const NestRun& run, const op::Instance& instance,
                            ArrayRef<TracedOperand> operands, unsigned output,
                            const TracedElement& element) {
  const View& target = run.nest.operands[output];
  element.requireWithin(target);
  Tracer tracer(run, instance, operands, output, element.index);
  tracer.history.result = target.at(element.index);
  standsAlone(run.nest) ? tracer.replay(context) : runPointByPoint(context, run, tracer);
  Trace& trace = tracer.history.trace;
  trace.element = element.str();
  if (trace.stepCount == 0) trace.origin = "the op does not write this element";
  trace.range = run.where;
  trace.final = tracedText(tracer.history.result);
  for (const op::LoopInstance& loop : instance.loops) trace.loops.push_back(loop.loop.name);
  return std::move(tracer.history);
}

Trace runTraced(RunContext& context, const NestRun& run, const op::Instance& instance,
                ArrayRef<TracedOperand> operands, unsigned output, const TracedElement& element) {
  ElementHistory history = traceElement(context, run, instance, operands, output, element);
  if (standsAlone(run.nest)) runNest(context, run);
  return std::move(history.trace);
}

}  // namespace oplens::exec
