#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

/// The value of every element of an output, and the op that says so.
struct Start {
  ScalarConstant value;
  const ir::Op* constant = nullptr;
};

const ir::Op* definerOf(const ir::Use& use) {
  return use.value != nullptr ? use.value->definingOp : nullptr;
}

bool isFill(const ir::Op& op) {
  return op.name == "linalg.fill" && !op.isBroken && op.operands.size() == 2;
}

/// The `linalg.fill` that is the only op to touch a new buffer before this use.
const ir::Op* fillBefore(const ir::Use& buffer) {
  const ir::Op* source = definerOf(buffer);
  if (source == nullptr || source->parent != buffer.user->parent ||
      (source->kind != ir::OpKind::MemRefAlloc && source->kind != ir::OpKind::MemRefAlloca)) {
    return nullptr;
  }
  constexpr unsigned kMostUses = 256;
  const ir::Op* fill = nullptr;
  unsigned visited = 0;
  for (const ir::Use* use = buffer.value->firstUse; use != nullptr; use = use->nextUse) {
    if (++visited > kMostUses) return nullptr;
    if (use->user->range.begin >= buffer.user->range.begin) continue;
    if (fill != nullptr || !isFill(*use->user) || use->user->parent != source->parent)
      return nullptr;
    fill = use->user;
  }
  return fill;
}

std::optional<Start> startOf(const ir::Use& output) {
  const ir::Op* source = output.type.isMemRef() ? fillBefore(output) : definerOf(output);
  if (source != nullptr && !source->isBroken &&
      (isFill(*source) || source->kind == ir::OpKind::TensorSplat)) {
    source = definerOf(source->operands.front());
  }
  if (source == nullptr || source->kind != ir::OpKind::Constant) return std::nullopt;
  const ir::Attr value = source->attr("value");
  const ScalarType element = output.type.element().scalar();
  if (value.type().element().scalar() != element || element.isComplex()) return std::nullopt;
  std::optional<ScalarConstant> number = value.asNumber();
  if (value.isSplat()) {
    value.forEachElement([&](const llvm::APInt& bits) {
      number = ScalarConstant{element, bits.zextOrTrunc(element.width())};
    });
  }
  return number ? std::optional(Start{*number, source}) : std::nullopt;
}

/// The op that folds each new value into an output.
struct Fold {
  ScalarOp combiner;
  bool takesNoNegatives = false;  ///< The new value cannot be below 0.
};

bool givesNoNegatives(ScalarOp op) {
  using enum ScalarOp;
  return llvm::is_contained({AbsF, AbsI, ComplexAbs, Exp, Exp2, Sqrt, Rsqrt, ExtUI, UIToFP}, op);
}

/// Follows the value through widening casts, and through the structured ops that made its tensor.
bool isNeverNegative(const ir::Value* value) {
  constexpr unsigned kMostSteps = 8;
  for (unsigned step = 0; step < kMostSteps && value != nullptr; ++step) {
    const ir::Op* source = value->definingOp;
    if (source == nullptr) {
      const ir::Op* owner = value->ownerBlock->parent->parent;
      if (owner == nullptr || !ir::canLower(*owner) || value->position >= owner->inputs().size()) {
        return false;
      }
      value = owner->inputs()[value->position].value;
    } else if (source->isBroken) {
      return false;
    } else if (source->kind == ir::OpKind::Scalar) {
      const ArrayRef<ir::Use> operands = source->operands;
      const bool isSquare =
          source->scalarOp == ScalarOp::MulF && operands[0].value == operands[1].value;
      if (isSquare || givesNoNegatives(source->scalarOp)) return true;
      if (!llvm::is_contained({ScalarOp::ExtF, ScalarOp::TruncF}, source->scalarOp)) return false;
      value = operands[0].value;
    } else if (ir::isStructured(*source) && !source->regions.empty() &&
               !source->regions[0].blocks.empty() && !source->regions[0].blocks[0]->ops.empty()) {
      const ArrayRef<ir::Use> yielded = source->regions[0].blocks[0]->ops.back()->operands;
      value = value->position < yielded.size() ? yielded[value->position].value : nullptr;
    } else {
      return llvm::is_contained({"linalg.abs", "linalg.exp", "linalg.square", "linalg.softmax"},
                                source->name);
    }
  }
  return false;
}

/// As the maximum of a softmax is, which need only be a bound.
bool isOnlySubtracted(const ir::Value& value, unsigned stepsLeft = 4) {
  using enum ir::OpKind;
  if (value.firstUse == nullptr || stepsLeft == 0) return false;
  for (const ir::Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
    const ir::Op& user = *use->user;
    const size_t position = use - user.operands.begin();
    if (user.isBroken) return false;
    const bool subtracts = user.name == "linalg.sub" ||
                           (user.kind == Scalar &&
                            llvm::is_contained({ScalarOp::SubF, ScalarOp::SubI}, user.scalarOp));
    if (subtracts && position == 1) continue;
    const ir::Value* next = nullptr;
    if (llvm::is_contained({LinalgBroadcast, TensorExpandShape, TensorCast}, user.kind)) {
      if (position == 0 && user.results.size() == 1) next = &user.results.front();
    } else if (ir::isStructured(user) && !user.regions.empty() && !user.regions[0].blocks.empty()) {
      const ArrayRef<ir::Value> arguments = user.regions[0].blocks[0]->arguments;
      if (position < arguments.size()) next = &arguments[position];
    }
    if (next == nullptr || !isOnlySubtracted(*next, stepsLeft - 1)) return false;
  }
  return true;
}

std::optional<Fold> foldInRegion(const ir::Block& body, unsigned operand, unsigned output) {
  const ArrayRef<ir::Use> yielded = body.ops.back()->operands;
  const ir::Op* last = output < yielded.size() ? definerOf(yielded[output]) : nullptr;
  if (last == nullptr || last->kind != ir::OpKind::Scalar || last->operands.size() != 2 ||
      operand >= body.arguments.size()) {
    return std::nullopt;
  }
  for (const unsigned side : {0U, 1U}) {
    if (last->operands[side].value != &body.arguments[operand]) continue;
    return Fold{last->scalarOp, isNeverNegative(last->operands[1 - side].value)};
  }
  return std::nullopt;
}

std::optional<Fold> foldOf(const OpContext& context, unsigned output) {
  const ir::Op& op = context.op;
  const unsigned operand = op.inputs().size() + output;
  const std::optional<ScalarProgram>& body = context.structured->instance.body;
  if (!body) {
    const bool hasRegion = !op.regions.empty() && !op.regions[0].blocks.empty();
    return hasRegion ? foldInRegion(*op.regions[0].blocks[0], operand, output) : std::nullopt;
  }
  const ScalarInstruction& last = body->instructions[body->yields[output]];
  if (last.kind != ScalarInstruction::Kind::Apply || !llvm::is_contained(last.operands, operand)) {
    return std::nullopt;
  }
  return Fold{last.op, !op.inputs().empty() && isNeverNegative(op.inputs().front().value)};
}

/// What is wrong with that start, as the end of a sentence; empty if nothing is. `result` is null
/// for a buffer.
std::string harmOf(const Fold& fold, const ScalarConstant& start, const ir::Value* result) {
  using enum ScalarOp;
  const bool isFloat = start.type.isFloat();
  if (isFloat ? !StringRef(start.literal()).ltrim('-').starts_with("0.000000e")
              : !start.bits.isZero())
    return "";
  switch (fold.combiner) {
    case MulF:
    case MulI:
      return "the product starts at 0, so it stays 0; start it at 1";
    case AndI:
      return "the bitwise and starts at 0, so it stays 0; start it with all bits set";
    case MinUI:
      return "the unsigned minimum starts at 0, so it stays 0; start it with all bits set";
    case MaximumF:
    case MaxNumF:
    case MaximumNumF:
    case MaxSI:
      if (fold.takesNoNegatives || (result != nullptr && isOnlySubtracted(*result))) return "";
      return formatted(
          "the maximum starts at 0, so it is 0 if all elements are negative; start it at {0}",
          isFloat ? "-inf" : "the lowest integer");
    case MinimumF:
    case MinNumF:
    case MinimumNumF:
    case MinSI:
      return formatted(
          "the minimum starts at 0, so it is 0 if all elements are positive; start it at {0}",
          isFloat ? "+inf" : "the highest integer");
    default:
      return "";
  }
}

void checkReductionStarts(const OpContext& context, Reporter& out) {
  const auto reduces = [](const op::LoopInstance& loop) {
    return loop.loop.iterator == op::Iterator::Reduction;
  };
  if (llvm::none_of(context.structured->instance.loops, reduces)) return;
  for (const auto [position, output] : llvm::enumerate(context.op.outputs())) {
    const std::optional<Fold> fold = foldOf(context, position);
    const std::optional<Start> start = fold ? startOf(output) : std::nullopt;
    if (!start) continue;
    const ir::Value* result =
        position < context.op.results.size() ? &context.op.results[position] : nullptr;
    if (std::string harm = harmOf(*fold, start->value, result); !harm.empty()) {
      out.report(output.range, std::move(harm))
          .note(start->constant->nameRange,
                formatted("'{0}' is filled with this", context.text(output.range)));
    }
  }
}

}  // namespace

extern const Rule kReductionStart{
    .name = "reduction-start",
    .severity = Severity::Warning,
    .summary = "A product, a maximum, a minimum or a bitwise and starts at 0, as if it were a sum.",
    .why =
        "A reduction combines its elements with what the output already holds, so that must be the "
        "value which changes nothing. A maximum may start at 0 if its values are plainly not "
        "negative, as those of `math.absf` are, or if it is only subtracted, as in a softmax.",
    .bad = R"(func.func @f(%x: tensor<3xi32>) -> tensor<i32> {
  %start = arith.constant dense<0> : tensor<i32>
  %r = linalg.reduce { arith.muli } ins(%x : tensor<3xi32>) outs(%start : tensor<i32>)
      dimensions = [0]
  return %r : tensor<i32>
}
)",
    .good = R"(func.func @f(%x: tensor<3xi32>) -> tensor<i32> {
  %start = arith.constant dense<1> : tensor<i32>
  %r = linalg.reduce { arith.muli } ins(%x : tensor<3xi32>) outs(%start : tensor<i32>)
      dimensions = [0]
  return %r : tensor<i32>
}
)",
    .visits = ir::isStructured,
    .checkOp = checkReductionStarts,
};

}  // namespace oplens::linter
