// An op of a spec or a built-in op, run by itself.
#include <functional>

#include "core/exec/structured/trace.h"
#include "core/exec/subjects/attributes.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/values/value_text.h"
#include "core/ir/dialect/dialect_set.h"
#include "core/op/complete.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using op::CompletedOp;
using op::FreeSizes;

const op::BuiltinOp& builtinNamed(StringRef name, std::optional<Release> release) {
  const op::BuiltinOp* builtin = op::findBuiltinOp(name);
  if (builtin == nullptr) {
    if (ir::DialectSet::builtin()->findOp(name) != nullptr) {
      refuseRequest(formatted("{0} is not a Linalg op; write it in a function and run that", name));
    }
    std::vector<StringRef> names;
    for (const op::BuiltinOp& known : op::builtinOps()) names.push_back(known.name);
    name.consume_front("linalg.");
    refuseRequest(unknownName("op", name, names));
  }
  if (release && !builtin->releases.contains(*release)) {
    refuseRequest(formatted("linalg.{0} is not in {1}, but in {2}", builtin->name,
                            describe(*release), builtin->releases.describe()));
  }
  return *builtin;
}

/// Works out every operand's type from those that the request gives.
class Completion {
 public:
  Completion(const Request& request, const op::StructuredOp* definition,
             std::optional<Release> release)
      : definition_(definition) {
    if (definition == nullptr) builtin_ = &builtinNamed(request.builtin, release);
    arguments_.release =
        release.value_or(builtin_ != nullptr ? builtin_->releases.preferred() : kNewestRelease);
    applyAttributes(request.attributes,
                    builtin_ != nullptr ? builtin_->attributeNames(arguments_.release)
                                        : attributeNamesOf(*definition),
                    arguments_);
    if (builtin_ != nullptr) definition = builtin_->definitionIn(arguments_.release);
    if (definition != nullptr) expandSplats(*definition, arguments_);
  }

  CompletedOp complete(ArrayRef<GivenValue> inputs) {
    for (const GivenValue& input : inputs) {
      if (!input.element() && input.hasContent()) {
        input.refuse("an op's operand needs a type, as in 2x3xf32=iota");
      }
      const ScalarType element = input.element() ? *input.element() : nextElement(input, inputs);
      arguments_.operands.push_back(
          {element, input.shape().has_value(), input.shape().value_or(Indices())});
    }
    dropSignsIfRefused(inputs);
    CompletedOp completed = attempt(FreeSizes::MakeUp);
    // Sizes are made up only along with the values, so that what the user gave is never stretched.
    const unsigned inputCount = completed.op.inputCount();
    const auto isOpen = [](const GivenValue& input) {
      return !input.shape() && !input.hasContent();
    };
    if (inputs.empty() || inputs.size() < inputCount ||
        llvm::any_of(inputs.take_front(inputCount), isOpen)) {
      return completed;
    }
    return attempt(FreeSizes::Refuse);
  }

  /// For operands that are all there.
  CompletedOp complete(ArrayRef<View> operands) {
    for (const View& view : operands) {
      arguments_.operands.push_back({view.element, view.rank() > 0, view.shape});
    }
    CompletedOp completed = attempt(FreeSizes::Refuse);
    const auto fits = [](const op::OperandType& type, const View& view) {
      return type.shape == view.shape;
    };
    if (!llvm::all_of_zip(completed.arguments.operands, operands, fits)) {
      refuseRequest("the arguments are not the op's operands");
    }
    return completed;
  }

 private:
  /// Only ops that move elements take unsigned ones. The others get a file's bits as signless.
  void dropSignsIfRefused(ArrayRef<GivenValue> inputs) {
    if (llvm::none_of(inputs, std::mem_fn(&GivenValue::isUnsignedFile))) return;
    const Result<CompletedOp, op::Refusal> completed = tryToComplete(FreeSizes::MakeUp);
    if (completed && op::instantiate(completed->op, completed->arguments)) return;
    for (const auto [input, operand] : llvm::zip(inputs, arguments_.operands)) {
      if (input.isUnsignedFile()) operand.element = ScalarType::integer(operand.element.width());
    }
  }

  ScalarType nextElement(const GivenValue& input, ArrayRef<GivenValue> inputs) {
    dropSignsIfRefused(inputs);
    const op::Arguments guess = attempt(FreeSizes::MakeUp).arguments;
    if (guess.operands.size() <= arguments_.operands.size())
      input.refuse("the op has no such operand");
    return guess.operands[arguments_.operands.size()].element;
  }

  Result<CompletedOp, op::Refusal> tryToComplete(FreeSizes freeSizes) const {
    if (builtin_ != nullptr) return op::completeBuiltin(*builtin_, arguments_, freeSizes);
    const auto completed = op::completeArguments(*definition_, arguments_, freeSizes);
    if (!completed) return completed.error();
    return CompletedOp{*definition_, *completed};
  }

  CompletedOp attempt(FreeSizes freeSizes) const {
    Result<CompletedOp, op::Refusal> completed = tryToComplete(freeSizes);
    if (!completed) refuseRequest(completed.error().message);
    return std::move(*completed);
  }

  const op::StructuredOp* definition_;
  const op::BuiltinOp* builtin_ = nullptr;
  op::Arguments arguments_;
};

bool readsSignOf(const ScalarProgram& body, unsigned operand) {
  using enum ScalarOp;
  return llvm::any_of(body.instructions, [&](const ScalarInstruction& instruction) {
    return llvm::is_contained(instruction.operands, operand) &&
           llvm::is_contained({ExtSI, SIToFP, IndexCast, DivSI, RemSI, MaxSI, MinSI, AbsI},
                              instruction.op);
  });
}

void runAndTrace(RunContext& context, const NestRun& run, const op::StructuredOp& definition,
                 const op::Instance& instance) {
  if (context.request().trace.empty()) return runNest(context, run);
  TracedElement element = TracedElement::parse(context.request().trace);
  std::vector<TracedOperand> operands;
  std::vector<StringRef> outputNames;
  for (const op::Operand& operand : definition.operands) {
    operands.push_back({operand.name, operands.size()});
    if (operand.role == op::Role::Output) outputNames.emplace_back(operand.name);
  }
  const size_t position = element.resultPosition().value_or(outputNames.size());
  if (position < outputNames.size()) element.name = outputNames[position];
  const auto output = llvm::find(outputNames, element.name);
  if (output == outputNames.end()) {
    refuseRequest(formatted("cannot trace '{0}': the op writes {1}", printable(element.name),
                            quotedList(outputNames, "and")));
  }
  context.outcome().trace =
      runTraced(context, run, instance, operands,
                run.nest.inputCount + (output - outputNames.begin()), element);
}

class DefinitionCallee final : public Callee {
 public:
  DefinitionCallee(RunContext& context, const Subject& subject)
      : context_(context), definition_(subject.definition), release_(subject.release) {}

  void call(ArrayRef<View> arguments) override {
    const CompletedOp completed = completion().complete(arguments);
    const op::Instance instance = instantiate(completed);
    for (const View& argument : arguments) addInput(completed, argument, /*isMadeUp=*/false);
    run(completed.op, instance);
  }

  void callAsRequested() override {
    if (definition_ == nullptr &&
        evaluateUnstructured(context_, builtinNamed(context_.request().builtin, release_).name)) {
      return;
    }
    Completion open = completion();
    std::vector<GivenValue> inputs = givenInputs(context_);
    const CompletedOp completed = open.complete(inputs);
    const op::Instance instance = instantiate(completed);
    for (const auto [position, type] : llvm::enumerate(completed.arguments.operands)) {
      if (position == inputs.size()) inputs.emplace_back(context_, "input", position, "");
      const bool isOutput = position >= completed.op.inputCount();
      addInput(completed, inputs[position].make(type.element, type.shape, isOutput),
               !isOutput && !inputs[position].hasContent());
    }
    if (context_.request().isDryRun) return;
    const ScalarProgram& body = bodyOf(instance, placeOf(completed.op));
    for (const auto [position, input] : llvm::enumerate(inputs)) {
      if (input.isUnsignedFile() && readsSignOf(body, position)) input.requireNoSignBit();
    }
    run(completed.op, instance);
  }

 private:
  static Range placeOf(const op::StructuredOp& model) {
    return Range::at(model.range.begin, model.range.empty() ? 0 : 1);
  }

  Completion completion() const { return {context_.request(), definition_, release_}; }

  op::Instance instantiate(const CompletedOp& completed) const {
    Result<op::Instance, op::Refusal> instance = op::instantiate(completed.op, completed.arguments);
    if (!instance) refuseRequest(instance.error().message);
    context_.outcome().attributes =
        settingsOf(completed.op, *instance, completed.arguments.release);
    return std::move(*instance);
  }

  void addInput(const CompletedOp& completed, const View& view, bool isMadeUp) const {
    std::vector<NamedValue>& inputs = context_.outcome().inputs;
    const std::string type = valueTypeText(view);
    const bool isShaped = completed.arguments.operands[inputs.size()].shaped;
    inputs.push_back({completed.op.operands[inputs.size()].name,
                      isShaped ? "tensor<" + type + ">" : type, view, isMadeUp});
  }

  void run(const op::StructuredOp& model, const op::Instance& instance) const {
    const std::vector<NamedValue>& inputs = context_.outcome().inputs;
    SmallVector<View, 4> operands;
    for (const NamedValue& input : inputs) {
      const bool isOutput = operands.size() >= model.inputCount();
      operands.push_back(isOutput ? context_.copyOf(input.data, {}) : input.data);
    }
    const Range where = placeOf(model);
    const Indices sizes = loopSizesOf(instance);
    const NestRun nest{
        {sizes, operands, model.inputCount(), instance.maps, &bodyOf(instance, where)},
        model.name,
        where};
    checkAccesses(context_, nest, model);
    runAndTrace(context_, nest, model, instance);
    for (size_t output = model.inputCount(); output < operands.size(); ++output) {
      addResult(context_, {inputs[output].name, inputs[output].type, operands[output]}, where);
    }
  }

  RunContext& context_;
  const op::StructuredOp* const definition_;
  const std::optional<Release> release_;
};

}  // namespace

std::unique_ptr<Callee> prepareDefinition(RunContext& context, const Subject& subject) {
  return std::make_unique<DefinitionCallee>(context, subject);
}

}  // namespace oplens::exec
