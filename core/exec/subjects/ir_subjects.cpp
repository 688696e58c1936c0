// A function of an IR file, or one structured op taken out of it.
#include "core/exec/interpreter/handlers.h"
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

/// Binds the request's inputs to parameters, and collects what comes out.
class Invocation {
 public:
  Invocation(Machine& machine, const ir::Op& root, std::vector<Parameter> parameters)
      : machine_(machine), context_(machine.context), parameters_(std::move(parameters)) {
    if (!context_.request().trace.empty()) machine.tracing.emplace(context_, machine.file, root);
  }

  void readInputs(StringRef title, ArrayRef<GivenValue> inputs) {
    if (inputs.size() > parameters_.size()) {
      refuseRequest(formatted("{0} takes {1}, not {2}", printable(title),
                              counted(parameters_.size(), "input"), inputs.size()));
    }
    for (const auto [parameter, input] : llvm::zip(parameters_, inputs))
      readInput(parameter, input);
  }

  /// For one run; each gets memrefs of its own.
  Values arguments() {
    memrefs_.clear();
    Values values;
    for (const auto [parameter, input] : llvm::zip(parameters_, context_.outcome().inputs)) {
      View view = input.data;
      if (parameter.type.isMemRef()) {
        view = allocateMemRef(context_, parameter.type, view.shape, parameter.value->nameRange);
        view.copyFrom(input.data);
        memrefs_.emplace_back(&parameter, view);
      }
      if (machine_.tracing) machine_.tracing->noteInput(*parameter.value, view);
      values.push_back(parameter.type.isShaped() ? Value(view) : Value(view.load(0)));
    }
    return values;
  }

  void addReturned(const Value& value, std::string name, Type type, Range where) {
    View data;
    if (const auto* scalar = std::get_if<Scalar>(&value)) {
      data = context_.cellWith(*scalar, where);
    } else if (const auto* view = std::get_if<View>(&value)) {
      if (const std::optional<Range> freedAt = view->buffer->life.freedAt) {
        undefinedBehaviour(where, name + " has been freed", {{*freedAt, "its life ended here"}});
      }
      if (!view->fitsBuffer()) undefinedBehaviour(where, name + " reaches outside its allocation");
      data = view->isDense() ? view->reshaped(view->shape) : context_.copyOf(*view, where);
      if (machine_.tracing) machine_.tracing->noteResult(name, data);
    } else {
      cannotEvaluate(where, formatted("a result of type {0}", type));
    }
    addResult(context_, {std::move(name), type.str().str(), std::move(data)}, where);
  }

  /// `run` is what took the arguments. A trace may need it once more.
  void finish(function_ref<Values(Values arguments)> run) {
    for (const auto& [parameter, memref] : memrefs_) {
      if (!memref.buffer->life.wasWritten || memref.buffer->life.freedAt) continue;
      addReturned(memref, nameOf(*parameter->value), parameter->type, parameter->value->nameRange);
    }
    if (!machine_.tracing) return;
    context_.outcome().trace = machine_.tracing->explain([&] {
      machine_.restart();
      run(arguments());
    });
  }

 private:
  std::string nameOf(const ir::Value& value) const {
    return ir::valueName(machine_.file.text(), value);
  }

  void readInput(const Parameter& parameter, const GivenValue& input) {
    const ir::Value& value = *parameter.value;
    const Type type = parameter.type;
    const ScalarType element = elementOf(type, value.nameRange);
    const Indices shape = input.shape().value_or(parameter.madeUpShape);
    const bool shapeFits =
        type.isShaped() ? !type.isRanked() || compatibleShapes(type.shape(), shape) : shape.empty();
    const ScalarType given = input.hasFileType() ? element : input.element().value_or(element);
    if (!shapeFits || given != element) {
      input.refuse(formatted("{0} is {1}, not {2}", nameOf(value), type,
                             valueTypeText({.element = given, .shape = shape})));
    }
    const View data =
        located(value.nameRange, [&] { return input.make(element, shape, parameter.isOutput); });
    context_.outcome().inputs.push_back(
        {nameOf(value), type.str().str(), data, !parameter.isOutput && !input.hasContent()});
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

  Machine& machine_;
  RunContext& context_;
  const std::vector<Parameter> parameters_;
  std::vector<std::pair<const Parameter*, View>> memrefs_;
};

}  // namespace

void evaluateFunction(RunContext& context, const Subject& subject) {
  const ir::Op& function = *subject.op;
  Machine machine(context, subject);
  machine.requireSound(function);
  const std::string title = "@" + machine.facts->nameOf(function).str();
  if (function.regions.front().blocks.empty()) {
    cannotEvaluate(function.nameRange, formatted("'{0}', which has no body", printable(title)));
  }
  configureOps(machine, function);
  const std::vector<GivenValue> inputs =
      givenInputs(context, function.regions.front().blocks.front()->arguments.size());
  Invocation invocation(machine, function, parametersOfFunction(machine, function, inputs));
  invocation.readInputs(title, inputs);
  if (context.request().isDryRun) return;
  const auto run = [&](Values arguments) {
    return machine.call(function, std::move(arguments), function);
  };

  const Values results = run(invocation.arguments());
  const ir::Op* taken = machine.lastReturn;
  if (taken == nullptr || taken->parentOp() != &function ||
      taken->operands.size() != results.size()) {
    malformed(function, "it does not end in a return");
  }
  for (const auto [position, use] : llvm::enumerate(taken->operands)) {
    invocation.addReturned(results[position], resultName(position, results.size()), typeOf(use),
                           use.range);
  }
  invocation.finish(run);
}

void evaluateOpInFile(RunContext& context, const Subject& subject) {
  const ir::Op& op = *subject.op;
  Machine machine(context, subject);
  machine.requireSound(op);
  if (!ir::isStructured(op)) cannotEvaluate(op.nameRange, "this op by itself");
  configureOps(machine, op);
  const OuterUses outer = usesFromOutside(op);
  const std::vector<Parameter> parameters = parametersOfOp(op, machine.modelOf(op), outer.inputs);
  Invocation invocation(machine, op, parameters);
  invocation.readInputs(op.name, givenInputs(context, parameters.size()));
  if (context.request().isDryRun) return;
  const auto run = [&](Values arguments) {
    Frame frame(machine, op);
    for (const auto [parameter, value] : llvm::zip(parameters, arguments)) {
      frame.slot(*parameter.value) = std::move(value);
    }
    for (const ir::Op* constant : outer.constants) frame.execute(*constant);
    frame.execute(op);
    Values results;
    for (const ir::Value& result : op.results) results.push_back(frame.slot(result));
    return results;
  };

  const Values results = run(invocation.arguments());
  for (const auto [result, value] : llvm::zip(op.results, results)) {
    invocation.addReturned(value, resultName(result.position, results.size()), result.type,
                           op.nameRange);
  }
  invocation.finish(run);
}

}  // namespace oplens::exec
