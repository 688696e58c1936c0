// A function of an IR file, or one structured op taken out of it.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/learned/learned_ops.h"
#include "core/exec/subjects/attributes.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/parameters.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/values/value_text.h"
#include "core/ir/value_name.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

std::string resultName(size_t position, size_t count) {
  return count == 1 ? "result" : formatted("result{0}", position);
}

/// Binds inputs to parameters, runs them, and collects what comes out.
class IrCallee : public Callee {
 public:
  void call(ArrayRef<View> arguments) final {
    if (arguments.size() != parameters_.size()) refuseInputCount(arguments.size());
    for (const auto [parameter, argument] : llvm::zip(parameters_, arguments)) {
      if (const auto reason = findMisfit(parameter, argument.element, argument.shape)) {
        refuseRequest(*reason);
      }
      addInput(parameter, argument, /*isMadeUp=*/false);
    }
    runInputs();
  }

  void callAsRequested() final {
    const std::vector<GivenValue> inputs = givenInputs(context_, parameters_.size());
    makeUpShapes(inputs);
    if (inputs.size() > parameters_.size()) refuseInputCount(inputs.size());
    for (const auto [parameter, input] : llvm::zip(parameters_, inputs))
      readInput(parameter, input);
    if (!context_.request().isDryRun) runInputs();
  }

 protected:
  IrCallee(RunContext& context, const Subject& subject)
      : machine_(context, subject), context_(context), root_(*subject.op) {
    machine_.requireSound(root_);
    if (!context.request().trace.empty()) machine_.tracing.emplace(context, machine_.file, root_);
  }

  /// Lets the parameters' made-up shapes agree with the inputs that have one.
  virtual void makeUpShapes(ArrayRef<GivenValue> /*inputs*/) {}
  virtual Values run(Values arguments) = 0;
  virtual void addResults(const Values& results) = 0;

  void addReturned(const Value& value, std::string name, Type type, Range where) {
    View data;
    if (const auto* scalar = std::get_if<Scalar>(&value)) {
      data = context_.cellWith(*scalar, where);
    } else if (const auto* view = std::get_if<View>(&value)) {
      if (const std::optional<Range> freedAt = view->buffer->life.freedAt) {
        undefinedBehaviour(where, name + " has been freed", {{*freedAt, "its life ended here"}});
      }
      if (!view->fitsBuffer()) undefinedBehaviour(where, name + " reaches outside its allocation");
      data = view->withLanes(laneShapeOf(context_, type));
      data = data.isDense() ? data.reshaped(data.shape) : context_.copyOf(data, where);
    } else {
      cannotEvaluate(where, formatted("a result of type {0}", type));
    }
    if (machine_.tracing) machine_.tracing->noteResult(name, data);
    addResult(context_, {std::move(name), type.str().str(), std::move(data)}, where);
  }

  Machine machine_;
  RunContext& context_;
  const ir::Op& root_;
  std::string title_;
  std::vector<Parameter> parameters_;

 private:
  void runInputs() {
    addResults(run(arguments()));
    Outcome& outcome = context_.outcome();
    for (const auto& [parameter, memref] : memrefs_) {
      const auto position = static_cast<unsigned>(parameter - parameters_.data());
      if (memref.buffer->life.freedAt) {
        outcome.freedArguments.push_back(position);
      } else if (memref.buffer->life.wasWritten) {
        addReturned(memref, nameOf(*parameter->value), parameter->type,
                    parameter->value->nameRange);
        outcome.results.back().argument = position;
      }
    }
    if (machine_.tracing) outcome.trace = machine_.tracing->explain([&] { run(arguments()); });
  }

  /// For one run; each gets memrefs of its own.
  Values arguments() {
    machine_.restart();
    memrefs_.clear();
    Values values;
    for (const auto [parameter, input] : llvm::zip(parameters_, context_.outcome().inputs)) {
      const Indices laneShape = laneShapeOf(context_, parameter.type);
      const View given = input.data.asVectors(laneShape.size());
      View view = given;
      if (parameter.type.isMemRef()) {
        view = allocateMemRef(context_, parameter.type, view.shape, parameter.value->nameRange);
        view.copyFrom(given);
        memrefs_.emplace_back(&parameter, view);
      }
      if (machine_.tracing)
        machine_.tracing->noteInput(*parameter.value, view.withLanes(laneShape));
      values.push_back(parameter.type.isShaped() ? Value(view) : Value(view.load(0)));
    }
    return values;
  }

  [[noreturn]] void refuseInputCount(size_t given) const {
    refuseRequest(formatted("{0} takes {1}, not {2}", printable(title_),
                            counted(parameters_.size(), "input"), given));
  }

  std::string nameOf(const ir::Value& value) const {
    return ir::valueName(machine_.file.text(), value);
  }

  std::optional<std::string> findMisfit(const Parameter& parameter, ScalarType element,
                                        const Indices& shape) const {
    const Type type = parameter.type;
    const Indices wanted = dataShapeOf(type, context_.request().vscale);
    const bool isUnranked = type.isShaped() && !type.isRanked();
    const bool shapeFits = compatibleShapes(
        wanted, isUnranked ? ArrayRef(shape).take_back(wanted.size()) : ArrayRef(shape));
    if (element == elementOf(type, parameter.value->nameRange) && shapeFits) return std::nullopt;
    // Scalable dims and elements that are vectors make the shape differ from the type's.
    const std::string gloss = ArrayRef(wanted) == type.shape()
                                  ? ""
                                  : formatted(", which is {0}x{1} here", shapeText(wanted),
                                              elementOf(type, parameter.value->nameRange));
    return formatted("{0} is {1}{2}, not {3}", nameOf(*parameter.value), type, gloss,
                     valueTypeText({.element = element, .shape = shape}));
  }

  void readInput(const Parameter& parameter, const GivenValue& input) {
    const Range where = parameter.value->nameRange;
    const ScalarType element = elementOf(parameter.type, where);
    Indices shape =
        parameter.type.isVector() ? shapeOf(context_, parameter.type) : parameter.madeUpShape;
    shape.append(laneShapeOf(context_, parameter.type));
    shape = input.shape().value_or(shape);
    const ScalarType given = input.hasFileType() ? element : input.element().value_or(element);
    if (const auto reason = findMisfit(parameter, given, shape)) input.refuse(*reason);
    addInput(parameter,
             located(where, [&] { return input.make(element, shape, parameter.isOutput); }),
             !parameter.isOutput && !input.hasContent());
  }

  void addInput(const Parameter& parameter, const View& data, bool isMadeUp) {
    context_.outcome().inputs.push_back(
        {nameOf(*parameter.value), parameter.type.str().str(), data, isMadeUp});
  }

  /// Gives a limit that `make` passes a place in the file.
  static View located(Range where, function_ref<View()> make) {
    try {
      return make();
    } catch (Stop& stop) {
      if (stop.kind == Stop::Kind::Limit) stop.range = where;
      throw;
    }
  }

  std::vector<std::pair<const Parameter*, View>> memrefs_;
};

class FunctionCallee final : public IrCallee {
 public:
  FunctionCallee(RunContext& context, const Subject& subject) : IrCallee(context, subject) {
    title_ = "@" + machine_.facts->nameOf(root_).str();
    if (root_.regions.front().blocks.empty()) {
      cannotEvaluate(root_.nameRange, formatted("'{0}', which has no body", printable(title_)));
    }
    configureOps(machine_, root_);
    for (const ir::Value& argument : root_.regions.front().blocks.front()->arguments) {
      parameters_.push_back({&argument, argument.type});
    }
  }

 private:
  void makeUpShapes(ArrayRef<GivenValue> inputs) override {
    parameters_ = parametersOfFunction(machine_, root_, inputs);
  }

  Values run(Values arguments) override {
    return machine_.call(root_, std::move(arguments), root_);
  }

  void addResults(const Values& results) override {
    const ir::Op* taken = machine_.lastReturn;
    if (taken == nullptr || taken->parentOp() != &root_ ||
        taken->operands.size() != results.size()) {
      malformed(root_, "it does not end in a return");
    }
    for (const auto [position, use] : llvm::enumerate(taken->operands)) {
      addReturned(results[position], resultName(position, results.size()), typeOf(use), use.range);
    }
  }
};

class OpCallee final : public IrCallee {
 public:
  OpCallee(RunContext& context, const Subject& subject) : IrCallee(context, subject) {
    if (!ir::isStructured(root_)) cannotEvaluate(root_.nameRange, "this op by itself");
    title_ = root_.name;
    configureOps(machine_, root_);
    outer_ = usesFromOutside(root_);
    parameters_ = parametersOfOp(root_, machine_.modelOf(root_), outer_.inputs);
  }

 private:
  Values run(Values arguments) override {
    Frame frame(machine_, root_);
    for (const auto [parameter, value] : llvm::zip(parameters_, arguments)) {
      frame.slot(*parameter.value) = std::move(value);
    }
    for (const ir::Op* constant : outer_.constants) frame.execute(*constant);
    frame.execute(root_);
    Values results;
    for (const ir::Value& result : root_.results) results.push_back(frame.slot(result));
    return results;
  }

  void addResults(const Values& results) override {
    for (const auto [result, value] : llvm::zip(root_.results, results)) {
      addReturned(value, resultName(result.position, results.size()), result.type, root_.nameRange);
    }
  }

  OuterUses outer_;
};

}  // namespace

std::unique_ptr<Callee> prepareIr(RunContext& context, const Subject& subject) {
  if (isFunction(*subject.op)) {
    return std::make_unique<FunctionCallee>(context, subject);
  }
  return std::make_unique<OpCallee>(context, subject);
}

}  // namespace oplens::exec
