#include "core/ir/verify/structured_ops.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>

#include <llvm/ADT/SmallString.h>

#include "core/ir/verify/declared.h"
#include "core/op/resize.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

constexpr size_t kMaxInstancesKept = 1024;

template <typename T>
void appendBytes(llvm::SmallString<256>& key, T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  key.append(bytes.begin(), bytes.end());
}

/// The others compare their sizes while they are lowered.
bool lowersWithoutSizes(const Op& op) {
  return op.kind == OpKind::LinalgNamed || op.kind == OpKind::LinalgGeneric ||
         op.kind == OpKind::LinalgContract || op.kind == OpKind::LinalgElementwise;
}

/// All that an instance depends on, but for the sizes that `op::resize` can change. Within a unit,
/// the same text is the same attribute.
llvm::SmallString<256> keyOf(const Check& check) {
  const Op& op = check.op;
  llvm::SmallString<256> key(op.name);
  // The instance of an enclosing op is still in use, and must keep its sizes.
  appendBytes(key, check.parent.structuredDepth);
  appendBytes(key, check.release);
  appendBytes(key, op.isGenericForm);
  appendBytes(key, static_cast<uint32_t>(op.inputs().size()));
  appendBytes(key, static_cast<uint32_t>(op.operands.size()));
  for (const Use& use : op.operands) {
    const bool ignoresSizes = lowersWithoutSizes(op) && use.type.isShaped() && !use.type.isVector();
    appendBytes(key, ignoresSizes ? use.type.element() : use.type);
    appendBytes(key, ignoresSizes ? use.type.rank() + 1 : 0);
  }
  for (const NamedAttr& attribute : op.attributes) {
    key += attribute.name;
    appendBytes(key, attribute.placement);
    appendBytes(key, attribute.valueRange.size());
    key += check.text(attribute.valueRange);
  }
  return key;
}

/// Only a refusal is worth the cost of the author's names.
Fault explainRefusal(const Check& check) {
  const Result<Structured, Fault> model = lowerWithNames(check.file, check.op, check.release);
  const op::Refusal refusal = op::instantiate(*model->definition, model->arguments).error();
  Fault fault = faultOf(check.op, refusal);
  if (refusal.kind == op::Refusal::Kind::OperandRank && refusal.operand) {
    const Use& use = check.op.operands[*refusal.operand];
    if (use.type.isShaped() && !use.type.isRanked()) {
      fault.message =
          formatted("'{0}' must have a rank, but is {1}", check.text(use.range), use.type);
    }
  }
  return fault;
}

/// The model refuses an op for one reason. That is reported among the other checks at its stage,
/// so that a cause comes before what follows from it.
using Stage = int;
constexpr Stage kOperandsAndAttributes = 0;
constexpr Stage kShapes = 1;
constexpr Stage kElements = 2;

Stage stageOf(FaultKind kind) {
  using enum FaultKind;
  if (kind == UnsupportedElementType) return kElements;
  return llvm::is_contained({BadIndexingMaps, OperandRank, ShapeMismatch}, kind)
             ? kShapes
             : kOperandsAndAttributes;
}

bool checkContainers(Check& check) {
  const Op& op = check.op;
  if (!checkDeclaredTypes(check)) return false;
  for (const Use& output : op.outputs()) {
    if (!check.has(Feature::OutputsAreRankedTensorsOrMemRefs) || output.type.isRanked()) continue;
    return check.expect(output, /*fits=*/false,
                        output.type.isTensor() ? "a ranked tensor" : "a ranked memref");
  }
  const Use* tensor =
      llvm::find_if(op.operands, [](const Use& use) { return use.type.isTensor(); });
  const Use* memref =
      llvm::find_if(op.operands, [](const Use& use) { return use.type.isMemRef(); });
  if (!check.has(Feature::RefusesTensorsWithMemRefs) || tensor == op.operands.end() ||
      memref == op.operands.end()) {
    return true;
  }
  const Use& first = *std::min(tensor, memref);
  const Use& second = *std::max(tensor, memref);
  const auto describe = [&](const Use& use) {
    return formatted("'{0}' is a {1}", check.text(use.range), &use == tensor ? "tensor" : "memref");
  };
  return check
      .fail(FaultKind::MixedTensorMemref, second.range,
            "{0} but {1}; '{2}' takes only tensors or only memrefs", describe(first),
            describe(second), op.name)
      .note(first.range, describe(first));
}

/// LLVM 22 gave the body of `map` an argument for the output, and authors forget it elsewhere too.
void offerOutputArgument(Check& check, const Block& body, Type type) {
  if (body.arguments.empty()) return;
  const Range last = body.arguments.back().typeRange;
  if (last.empty() || !check.file.text().substr(last.end).ltrim().starts_with(")")) return;
  check.fault->fix(Safety::Safe, "Add an argument for the output",
                   Edit::insert(last.end, formatted(", {0}: {1}", check.names.take("%out"), type)));
}

bool checkBodyArguments(Check& check) {
  const Op& op = check.op;
  if (op.regions.empty() || op.regions[0].blocks.empty()) return true;
  const Block& body = *op.regions[0].blocks[0];
  // The short form has the arguments that its release wants.
  if (!body.arguments.empty() && body.arguments[0].nameRange.empty()) return true;
  const bool hasOutputs = op.kind != OpKind::LinalgMap || check.has(Feature::MapHasOutputArgument);
  const ArrayRef<Use> operands = hasOutputs ? ArrayRef<Use>(op.operands) : op.inputs();
  if (body.arguments.size() != operands.size()) {
    check.fail(FaultKind::BlockArgumentMismatch,
               body.labelRange.empty() ? op.nameRange : body.labelRange,
               "the body has {0}, but needs {1}, one for each {2}",
               counted(body.arguments.size(), "argument"), operands.size(),
               hasOutputs ? "input and output" : "input");
    if (body.arguments.size() + 1 == operands.size() &&
        body.arguments.size() == op.inputs().size()) {
      offerOutputArgument(check, body, elementInBody(operands.back().type, check.release));
    }
    return false;
  }
  for (const auto [argument, operand] : llvm::zip_equal(body.arguments, operands)) {
    const Type element = elementInBody(operand.type, check.release);
    if (!argument.type || argument.type == element) continue;
    return check
        .fail(FaultKind::BlockArgumentMismatch, check.placeOfType(argument),
              "'{0}' is {1}, but stands for an element of '{2}', which is {3}",
              check.text(argument.nameRange), argument.type, check.text(operand.range), element)
        .note(operand.range, formatted("'{0}' is {1}", check.text(operand.range), operand.type));
  }
  return true;
}

/// A body that the text spells out is typed by its own ops, but `fill` has a rule of its own.
bool checkWrittenFill(Check& check) {
  const Op& op = check.op;
  if (!op.isGenericForm || op.name != "linalg.fill" || !check.has(Feature::FillKeepsType))
    return true;
  const Type element = op.outputs()[0].type.element();
  return op.inputs()[0].type == element ||
         check.fail(FaultKind::UnsupportedElementType, op.inputs()[0].range,
                    "the value is {0}, but the output holds {1}", op.inputs()[0].type, element);
}

/// The model lets a function pass that is applied to what is no number, such as a vector.
bool checkAppliesToNumbers(Check& check, const op::Instance& instance) {
  const Op& op = check.op;
  if (instance.undefinedFunction.empty() || op.isGenericForm || !isBuiltin(op)) return true;
  const ScalarFn* function = findScalarFn(instance.undefinedFunction);
  const auto holdsNoNumbers = [&](const Use& use) {
    return !elementInBody(use.type, check.release).isScalar();
  };
  const Use* culprit = llvm::find_if(op.operands, holdsNoNumbers);
  if (function == nullptr || culprit == op.operands.end() ||
      (function->kind == FnKind::Unary && !check.has(Feature::UnaryFunctionsNeedNumbers))) {
    return true;
  }
  return check.fail(FaultKind::UnsupportedElementType, culprit->range,
                    "'{0}' takes only numbers, not {1}", function->nameIn(check.release),
                    elementInBody(culprit->type, check.release));
}

/// MLIR knows a contraction by its body, in which it looks through only casts of one operand. A
/// cast to a complex type ends in `complex.create`, which has two.
bool checkContractionCasts(Check& check, const Instantiated& made) {
  for (const op::ImplicitCast& cast : made.instance.casts) {
    if (!cast.to.isComplex() || !cast.operand ||
        !made.model.definition->hasInterface(op::kContractionInterface)) {
      continue;
    }
    return check.fail(
        FaultKind::UnsupportedElementType, check.op.operands[*cast.operand].range,
        "'{0}' is a contraction, so it cannot cast {1} to {2}; convert the input first",
        check.op.name, cast.from, cast.to);
  }
  return true;
}

void offerOutputTypes(Check& check, ArrayRef<const Use*> tensors) {
  const Op& op = check.op;
  if (op.results.size() != tensors.size()) return;
  Fix fix{Safety::Safe, tensors.size() == 1 ? "Copy the output's type" : "Copy the outputs' types"};
  for (const auto [result, output] : llvm::zip_equal(op.results, tensors)) {
    if (result.type == output->type) continue;
    if (result.typeRange.empty() || output->typeRange.empty()) return;
    fix.edits.push_back(Edit::replace(result.typeRange, check.text(output->typeRange)));
    // Its users were written for the other type, so the output may be what is wrong.
    if (result.firstUse != nullptr && result.firstUse->type != output->type) {
      fix.safety = Safety::Unsafe;
    }
  }
  check.fault->fixes.push_back(std::move(fix));
}

}  // namespace

Type elementInBody(Type operand, Release release) {
  return operand.isVector() && has(release, Feature::VectorIsOneElement) ? operand
                                                                         : operand.element();
}

bool checkResultsAreOutputs(Check& check, ArrayRef<Use> outputs) {
  const Op& op = check.op;
  SmallVector<const Use*, 2> tensors;
  for (const Use& output : outputs) {
    if (output.type.isTensor()) tensors.push_back(&output);
  }
  if (op.results.size() != tensors.size()) {
    return check.fail(FaultKind::ResultTypeMismatch, op.nameRange,
                      "'{0}' has {1}, but needs {2}, one for each tensor output", op.name,
                      counted(op.results.size(), "result"), tensors.size());
  }
  for (const auto [result, output] : llvm::zip_equal(op.results, tensors)) {
    if (result.type == output->type) continue;
    check
        .fail(FaultKind::ResultTypeMismatch, check.placeOfType(result),
              "the result is {0}, but the output '{1}' is {2}", result.type,
              check.text(output->range), output->type)
        .note(output->range, "a result has the type of its output");
    offerOutputTypes(check, tensors);
    return false;
  }
  return true;
}

Result<const Instantiated*, Fault> StructuredChecker::instantiate(const Check& check) {
  const llvm::SmallString<256> key = keyOf(check);
  if (const auto known = known_.find(key); known != known_.end()) {
    auto& [model, instance] = known->second;
    for (auto [operand, use] : llvm::zip_equal(model.arguments.operands, check.op.operands)) {
      if (operand.shaped) llvm::copy(use.type.shape(), operand.shape.begin());
    }
    if (op::resize(instance, *model.definition, model.arguments)) return explainRefusal(check);
    return &known->second;
  }
  Result<Structured, Fault> model = lower(check.op, check.release);
  if (!model) return model.error();
  Result<op::Instance, op::Refusal> instance =
      op::instantiate(*model->definition, model->arguments);
  if (!instance) return explainRefusal(check);
  return &known_.try_emplace(key, Instantiated{*std::move(model), *std::move(instance)})
              .first->second;
}

void StructuredChecker::trim() {
  if (known_.size() >= kMaxInstancesKept) known_.clear();
}

const Instantiated* StructuredChecker::run(Check& check) {
  const Result<const Instantiated*, Fault> made = instantiate(check);
  const auto passesUpTo = [&](Stage last) {
    return made || stageOf(made.error().kind) > last || check.fail(made.error());
  };
  const bool isSound = passesUpTo(kOperandsAndAttributes) && checkContainers(check) &&
                       passesUpTo(kShapes) && checkResultsAreOutputs(check, check.op.outputs()) &&
                       checkBodyArguments(check) && passesUpTo(kElements) &&
                       checkWrittenFill(check) && checkAppliesToNumbers(check, (*made)->instance) &&
                       checkContractionCasts(check, **made);
  if (isSound) return *made;
  // What a dialect's element type can be cast to, or added to, is not known.
  const auto holdsDialectType = [](const Use& use) { return use.type.element()->hasDialectPart; };
  if (check.fault && check.fault->kind == FaultKind::UnsupportedElementType &&
      llvm::any_of(check.op.operands, holdsDialectType)) {
    check.fault.reset();
  }
  return nullptr;
}

}  // namespace oplens::ir
