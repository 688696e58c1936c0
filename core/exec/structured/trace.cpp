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
    if (trace.stepCount++ == 0 && reads(output_)) trace.initial = scalarText(elements[output_]);
    if (trace.steps.size() == Trace::kMaxSteps) return;
    Trace::Step& step = trace.steps.emplace_back();
    step.point.assign(point.begin(), point.end());
    step.value = scalarText(yields[output_ - run_.nest.inputCount]);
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

  Trace trace;

 private:
  bool reads(unsigned operand) const { return !program_ || readsOperand(*run_.nest.body, operand); }

  Trace::Read readOf(unsigned operand, ArrayRef<int64_t> point, const Scalar& element) const {
    Trace::Read read{operands_[operand].name, operands_[operand].input,
                     accessedIndex(run_.nest.maps[operand], point), scalarText(element)};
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
      read.castValue = scalarText(program_->valueOf(id));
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

/// Whether an element of the output depends on no other element that the nest writes.
bool standsAlone(const LoopNest& nest) {
  return nest.body != nullptr && nest.outputs().size() == 1 && !llvm::is_contained(nest.sizes, 0) &&
         llvm::none_of(nest.operands.drop_back(), [&](const View& input) {
           return input.buffer == nest.operands.back().buffer;
         });
}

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

Trace runTraced(RunContext& context, const NestRun& run, const op::Instance& instance,
                ArrayRef<TracedOperand> operands, unsigned output, const TracedElement& element) {
  const View& target = run.nest.operands[output];
  element.requireWithin(target);
  Tracer tracer(run, instance, operands, output, element.index);
  if (standsAlone(run.nest)) {
    tracer.replay(context);
    runNest(context, run);
  } else {
    runPointByPoint(context, run, tracer);
  }
  Trace trace = std::move(tracer.trace);
  trace.element = element.str();
  if (trace.stepCount == 0) trace.origin = "the op does not write this element";
  trace.range = run.where;
  trace.final = scalarText(target.at(element.index));
  for (const op::LoopInstance& loop : instance.loops) trace.loops.push_back(loop.loop.name);
  return trace;
}

}  // namespace oplens::exec
