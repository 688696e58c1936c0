#include "core/op/input_traits.h"
#include "core/op/instantiate/stages.h"

namespace oplens::op {
namespace {

/// Nothing once a refusal is found, and for a value that oplens cannot know: one that comes from a
/// function with no formula, or from arithmetic on a dialect's type.
using Value = std::optional<ScalarId>;

/// A call of a fork's function, whose formula is being expanded.
struct OwnCall {
  ArrayRef<ScalarId> values;
  std::optional<ScalarType> target;
};

class BodyBuilder {
 public:
  explicit BodyBuilder(const Instantiation& state) : state_(state) {}

  Verdict build() {
    constexpr size_t kUsualLength = 8;
    program_.instructions.reserve(kUsualLength);
    for (const auto& [operand, type] : llvm::enumerate(state_.arguments.operands)) {
      program_.argument(operand, type.element);
    }
    unsigned output = state_.op.inputCount();
    for (const Expr& expr : state_.op.body) {
      const Value value = emit(expr, nullptr);
      if (value && checkYield(expr, *value, output)) program_.yields.push_back(*value);
      ++output;
    }
    if (program_.yields.size() == state_.op.body.size()) state_.instance.body = std::move(program_);
    return std::move(refusal_);
  }

 private:
  Value emit(const Expr& expr, const OwnCall* caller) {
    switch (expr.kind) {
      case Expr::Kind::Operand:
        return caller != nullptr ? caller->values[expr.position] : expr.position;
      case Expr::Kind::Constant:
        return program_.constant(expr.constant);
      case Expr::Kind::LoopIndex:
        return emitLoopIndex(expr.position);
      case Expr::Kind::Apply:
        break;
    }
    SmallVector<ScalarId, 3> values;
    for (const Expr& operand : expr.operands) {
      if (const Value value = emit(operand, caller)) values.push_back(*value);
    }
    if (values.size() != expr.operands.size()) return std::nullopt;
    return emitCall(expr, values, caller);
  }

  Value emitLoopIndex(unsigned loop) {
    if (loop < state_.instance.loops.size()) return program_.loopIndex(loop);
    return refuse({.kind = Refusal::Kind::OperandRank,
                   .message = formatted("the body reads the index of loop {0}, but the op has only "
                                        "{1} at this rank",
                                        loop, state_.instance.loops.size())});
  }

  Value emitCall(const Expr& call, ArrayRef<ScalarId> values, const OwnCall* caller) {
    const StringRef name =
        call.attribute ? state_.instance.attributes[*call.attribute].fn : call.fnName;
    const std::optional<ScalarType> target = typeNamed(call.typeVar, caller);
    // A formula uses only upstream's functions, so it can wrap the one it replaces and never loops.
    const OwnFunction* own =
        caller == nullptr ? state_.op.findOwnFunction(name, call.fnKind, call.ownKind) : nullptr;
    if (own != nullptr) {
      if (!own->body || !fitsCall(*own->body, values.size())) return undefined(name);
      const OwnCall inner{values, target};
      return emit(*own->body, &inner);
    }
    if (!call.furtherAttributes.empty() && !call.ownKind.empty()) return undefined(call.ownKind);
    const ScalarFn* fn = findScalarFn(name);
    if (fn == nullptr || fn->kind != call.fnKind || values.size() != arityOf(fn->kind) ||
        (fn->kind == FnKind::Type && !target)) {
      return undefined(name);
    }
    const Release release = state_.arguments.release;
    const bool isCast = fn->kind == FnKind::Type;
    const auto result = isCast ? emitCast(program_, *fn, values[0], *target, release)
                               : emitFn(program_, *fn, values, release);
    if (!result) {
      const auto isOpaque = [&](ScalarId value) { return program_.typeOf(value).isOpaque(); };
      if (llvm::any_of(values, isOpaque) || (isCast && target->isOpaque())) return undefined(name);
      return refuseCall(values, isCast, result.error());
    }
    if (isCast && *result != values[0]) {
      state_.instance.casts.push_back({.operand = asOperand(values[0]),
                                       .fn = fn,
                                       .attribute = call.attribute,
                                       .from = program_.typeOf(values[0]),
                                       .to = *target});
    }
    return *result;
  }

  static bool fitsCall(const Expr& formula, size_t valueCount) {
    if (formula.kind == Expr::Kind::Operand) return formula.position < valueCount;
    return valueCount > 0 && llvm::all_of(formula.operands, [&](const Expr& operand) {
             return fitsCall(operand, valueCount);
           });
  }

  std::optional<ScalarType> typeNamed(StringRef typeVar, const OwnCall* caller) const {
    if (typeVar.empty()) return std::nullopt;
    if (const std::optional<ScalarType> fixed = predefinedType(typeVar)) return fixed;
    if (caller != nullptr) {
      return typeVar == "U" && caller->target ? *caller->target
                                              : program_.typeOf(caller->values.back());
    }
    for (const auto& [operand, type] : llvm::zip(state_.op.operands, state_.arguments.operands)) {
      if (operand.typeVar == typeVar) return type.element;
    }
    return std::nullopt;
  }

  std::optional<unsigned> asOperand(ScalarId value) const {
    return value < state_.op.operands.size() ? std::optional(value) : std::nullopt;
  }

  Value undefined(StringRef function) {
    if (state_.instance.undefinedFunction.empty()) state_.instance.undefinedFunction = function;
    return std::nullopt;
  }

  Value refuse(Refusal refusal) {
    if (!refusal_) refusal_ = std::move(refusal);
    return std::nullopt;
  }

  std::string describeElements(unsigned operand) const {
    return formatted("{0} holds {1}", state_.operandName(operand), program_.typeOf(operand));
  }

  Value refuseCall(ArrayRef<ScalarId> values, bool isCast, const std::string& reason) {
    Refusal refusal{.kind = Refusal::Kind::ElementType, .message = reason};
    for (const ScalarId value : llvm::reverse(values)) {
      if (!asOperand(value)) continue;
      if (!refusal.operand) {
        refusal.operand = value;
      } else if (!refusal.otherOperand &&
                 program_.typeOf(value) != program_.typeOf(*refusal.operand)) {
        refusal.otherOperand = value;
        refusal.otherMessage = describeElements(value);
      }
    }
    if (refusal.otherOperand) {
      refusal.message += formatted(": {0} and {1}", describeElements(*refusal.otherOperand),
                                   describeElements(*refusal.operand));
    } else if (refusal.operand && isCast) {
      refusal.message =
          formatted("cannot convert {0}: {1}", state_.operandName(*refusal.operand), reason);
    }
    return refuse(std::move(refusal));
  }

  bool checkYield(const Expr& expr, ScalarId value, unsigned output) {
    const ScalarType type = program_.typeOf(value);
    if (type == program_.typeOf(output)) return true;
    Refusal refusal{.kind = Refusal::Kind::ElementType, .operand = output};
    const Expr* source = &expr;
    while (!source->operands.empty()) source = &source->operands.back();
    std::string given = formatted("the body computes {0}", type);
    if (source->kind == Expr::Kind::Operand && program_.typeOf(source->position) == type) {
      refusal.otherOperand = source->position;
      refusal.otherMessage = given = describeElements(source->position);
    }
    refusal.message = formatted("{0} but {1}, and {2} does not convert between them", given,
                                describeElements(output), state_.op.name);
    refuse(std::move(refusal));
    return false;
  }

  const Instantiation& state_;
  ScalarProgram program_;
  Verdict refusal_;
};

Verdict checkInputs(const Instantiation& state, const InputTrait& trait) {
  for (unsigned input = 0; input < state.op.inputCount(); ++input) {
    const ScalarType type = state.arguments.operands[input].element;
    if (type.isOpaque() || trait.takes(type)) continue;
    return Refusal{.kind = Refusal::Kind::ElementType,
                   .message = formatted("{0} holds {1}, but {2} takes only {3} in {4}",
                                        state.operandName(input), type, state.op.name, trait.types,
                                        describe(state.arguments.release)),
                   .operand = input};
  }
  return std::nullopt;
}

}  // namespace

Verdict buildBody(const Instantiation& state) {
  if (state.op.body.empty()) return std::nullopt;
  for (const std::string& name : state.op.implements) {
    const InputTrait* trait = findInputTrait(name);
    if (Verdict refusal = trait != nullptr ? checkInputs(state, *trait) : std::nullopt)
      return refusal;
  }
  return BodyBuilder(state).build();
}

}  // namespace oplens::op
