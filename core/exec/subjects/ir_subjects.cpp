// A function of an IR file, or one structured op taken out of it.
#include <llvm/ADT/SetVector.h>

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

using ir::OpKind;

std::string resultName(size_t position, size_t count) {
  return count == 1 ? "result" : formatted("result{0}", position);
}

/// The operand of the last `return` in the function's text.
const ir::Use* returnedUse(const ir::Op& function, size_t position) {
  if (function.isBroken) return nullptr;
  for (const ir::Block* block : llvm::reverse(function.regions.front().blocks)) {
    const ir::Op* last = block->ops.empty() ? nullptr : block->ops.back();
    if (last == nullptr || last->kind != OpKind::FuncReturn) continue;
    return position < last->operands.size() ? &last->operands[position] : nullptr;
  }
  return nullptr;
}

bool isStructuredOutput(const ir::Value& value) {
  for (const ir::Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
    if (!ir::isStructured(*use->user)) continue;
    const ArrayRef<ir::Use> outputs = use->user->outputs();
    if (llvm::any_of(outputs, [&](const ir::Use& output) { return &output == use; })) return true;
  }
  return false;
}

/// Binds the request's inputs to parameters, and collects what comes out.
class Invocation {
 public:
  Invocation(Machine& machine, const ir::Op& root, std::vector<Parameter> parameters)
      : machine_(machine),
        context_(machine.context),
        root_(root),
        parameters_(std::move(parameters)) {}

  Values arguments(StringRef title, ArrayRef<GivenValue> inputs) {
    if (inputs.size() > parameters_.size()) {
      refuseRequest(formatted("{0} takes {1}, not {2}", printable(title),
                              counted(parameters_.size(), "input"), inputs.size()));
    }
    Values values;
    for (const auto [parameter, input] : llvm::zip(parameters_, inputs)) {
      values.push_back(argument(parameter, input));
      values_.push_back(parameter.value);
    }
    return values;
  }

  /// `results` are the values that the results come from, where that is known.
  void prepareTrace(ArrayRef<const ir::Value*> results) {
    if (context_.request().trace.empty()) return;
    Machine::Tracing& tracing = machine_.tracing.emplace(
        Machine::Tracing{TracedElement::parse(context_.request().trace), nullptr, values_});
    if (const std::optional<size_t> position = tracing.element.resultPosition()) {
      std::vector<std::string> names;
      for (size_t n = 0; n < results.size(); ++n) names.push_back(resultName(n, results.size()));
      for (const auto& [parameter, memref] : memrefs_) {
        if (isStructuredOutput(*parameter->value)) names.push_back(nameOf(*parameter->value));
      }
      if (*position < names.size()) tracing.element.name = names[*position];
    }
    const auto consider = [&](const ir::Value* value, StringRef name) {
      if (value != nullptr && name == tracing.element.name) tracing.value = sourceOf(value);
    };
    for (const ir::Region& region : root_.regions) {
      for (const ir::Block* block : region.blocks) {
        ir::walk(*block, [&](const ir::Op& op) {
          for (const ir::Value& result : op.results) consider(&result, nameOf(result));
        });
      }
    }
    for (const ir::Value* value : values_) consider(value, nameOf(*value));
    for (const auto [position, value] : llvm::enumerate(results)) {
      consider(value, resultName(position, results.size()));
    }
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
    } else {
      cannotEvaluate(where, formatted("a result of type {0}", type));
    }
    addResult(context_, {std::move(name), type.str().str(), std::move(data)}, where);
  }

  void finish() {
    for (const auto& [parameter, memref] : memrefs_) {
      if (!memref.buffer->life.wasWritten || memref.buffer->life.freedAt) continue;
      addReturned(memref, nameOf(*parameter->value), parameter->type, parameter->value->nameRange);
    }
    if (!machine_.tracing || context_.outcome().trace) return;
    refuseRequest(formatted("cannot trace '{0}': no structured op wrote a value of that name",
                            printable(machine_.tracing->element.name)));
  }

 private:
  std::string nameOf(const ir::Value& value) const {
    return ir::valueName(machine_.file.text(), value);
  }

  Value argument(const Parameter& parameter, const GivenValue& input) {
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
    if (!type.isMemRef()) return type.isTensor() ? Value(data) : Value(data.load(0));
    const View memref = allocateMemRef(context_, type, shape, value.nameRange);
    memref.copyFrom(data);
    memrefs_.emplace_back(&parameter, memref);
    return memref;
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

  /// Looks through casts and calls, which change no element.
  const ir::Value* sourceOf(const ir::Value* value) {
    for (unsigned steps = 0; steps < kMaxDepth && value->definingOp != nullptr; ++steps) {
      const ir::Op& op = *value->definingOp;
      const ir::Use* source = nullptr;
      if (op.kind == OpKind::TensorCast || op.kind == OpKind::MemRefCast ||
          op.kind == OpKind::BufferizationToTensor) {
        source = &op.operands.front();
      } else if (op.kind == OpKind::FuncCall) {
        const ir::Op* callee = machine_.symbols.lookUp(op, op.attr("callee").asSymbolPath());
        if (callee != nullptr && callee->kind == OpKind::Func)
          source = returnedUse(*callee, value->position);
      }
      if (source == nullptr || source->value == nullptr) break;
      value = source->value;
    }
    return value;
  }

  Machine& machine_;
  RunContext& context_;
  const ir::Op& root_;
  const std::vector<Parameter> parameters_;
  std::vector<const ir::Value*> values_;
  std::vector<std::pair<const Parameter*, View>> memrefs_;
};

}  // namespace

void evaluateFunction(RunContext& context, const Subject& subject) {
  const ir::Op& function = *subject.op;
  Machine machine(context, subject);
  machine.requireSound(function);
  const std::string title = "@" + machine.symbols.nameOf(function).value_or("").str();
  if (function.regions.front().blocks.empty()) {
    cannotEvaluate(function.nameRange, formatted("'{0}', which has no body", printable(title)));
  }
  configureOps(machine, function);
  const std::vector<GivenValue> inputs =
      givenInputs(context, function.regions.front().blocks.front()->arguments.size());
  Invocation invocation(machine, function, parametersOfFunction(machine, function, inputs));
  Values arguments = invocation.arguments(title, inputs);
  std::vector<const ir::Value*> returned;
  while (const ir::Use* use = returnedUse(function, returned.size()))
    returned.push_back(use->value);
  invocation.prepareTrace(returned);

  const Values results = machine.call(function, std::move(arguments), function);
  for (const auto [position, value] : llvm::enumerate(llvm::zip(results, returned))) {
    invocation.addReturned(std::get<0>(value), resultName(position, results.size()),
                           std::get<1>(value)->type, returnedUse(function, position)->range);
  }
  invocation.finish();
}

void evaluateOpInFile(RunContext& context, const Subject& subject) {
  const ir::Op& op = *subject.op;
  Machine machine(context, subject);
  machine.requireSound(op);
  if (!ir::isStructured(op)) cannotEvaluate(op.nameRange, "this op by itself");
  configureOps(machine, op);
  llvm::SetVector<const ir::Op*> constants;
  const std::vector<Parameter> parameters = parametersOfOp(op, machine.modelOf(op), constants);
  Invocation invocation(machine, op, parameters);
  Frame frame(machine, op);
  const Values arguments = invocation.arguments(op.name, givenInputs(context, parameters.size()));
  for (const auto [parameter, value] : llvm::zip(parameters, arguments)) {
    frame.slot(*parameter.value) = value;
  }
  for (const ir::Op* constant : constants) frame.execute(*constant);
  std::vector<const ir::Value*> results;
  for (const ir::Value& result : op.results) results.push_back(&result);
  invocation.prepareTrace(results);

  frame.execute(op);
  for (const ir::Value& result : op.results) {
    invocation.addReturned(frame.slot(result), resultName(result.position, results.size()),
                           result.type, op.nameRange);
  }
  invocation.finish();
}

}  // namespace oplens::exec
