// Assignments, and the names and types in their expressions.
#include <limits>

#include <llvm/ADT/DenseMap.h>

#include "core/source/text.h"
#include "core/spec/check/check.h"

namespace oplens::spec {
namespace {

/// Why a function can never take the type; empty if it can.
std::string refusalOf(const Function& function, ScalarType type, Release release) {
  if (function.isForks) {
    const ScalarFn limits{"", FnKind::Other, function.domain, {}, "", ""};
    return limits.takes(type) ? "" : formatted("'{0}' does not take {1}", function.name, type);
  }
  if (function.upstream->kind == FnKind::Ternary) return {};
  ScalarProgram program;
  const SmallVector<ScalarId, 2> operands(arityOf(function.upstream->kind),
                                          program.argument(0, type));
  const auto emitted = emitFn(program, *function.upstream, operands, release);
  return emitted ? "" : emitted.error();
}

/// Whether the arg is an attribute that holds a function of this kind.
bool chooses(const Arg& arg, const FunctionKind& kind) {
  return arg.role && llvm::is_contained(kind.roles, arg.role->spelling);
}

class BodyChecker {
 public:
  explicit BodyChecker(Definition& definition)
      : definition_(definition),
        schema_(*definition.schema),
        knowsArgs_(definition.knowsAllArgs()) {}

  void run() {
    if (!definition_.assignments) return;
    for (Assignment& assignment : *definition_.assignments.value) {
      check(assignment.value);
      checkResult(assignment);
    }
    if (knowsArgs_) checkPairing();
  }

 private:
  std::vector<StringRef> namesOf(function_ref<bool(const Arg&)> fits) const {
    std::vector<StringRef> names;
    for (const Arg& arg : itemsOf(definition_.args)) {
      if (arg.name && fits(arg)) names.push_back(*arg.name);
    }
    return names;
  }

  void checkPairing() {
    const ArrayRef<Assignment> assignments = *definition_.assignments;
    if (!llvm::all_of(assignments, [](const Assignment& a) { return bool(a.target); })) return;
    llvm::SmallDenseMap<const Arg*, Range> assigned;
    SmallVector<const Word*, 2> strays;
    for (const Assignment& assignment : assignments) {
      const Arg* arg = definition_.findArg(*assignment.target);
      const bool isOutput = arg && arg->is(ArgKind::Output);
      if (!isOutput || !assigned.try_emplace(arg, assignment.target.range).second) {
        strays.push_back(&assignment.target);
      }
    }
    const std::vector<StringRef> unassigned = namesOf(
        [&](const Arg& arg) { return arg.is(ArgKind::Output) && !assigned.contains(&arg); });

    for (const Word* target : strays) {
      const auto first = assigned.find(definition_.findArg(**target));
      const bool isSecond = first != assigned.end();
      Fault& fault = definition_.report(FaultKind::AssignmentMismatch, *target,
                                        formatted(isSecond ? "the output '{0}' is assigned twice"
                                                           : "'{0}' is not an output of this op",
                                                  **target));
      if (isSecond) fault.note(first->second, "first assigned here");
      if (strays.size() == 1 && unassigned.size() == 1) fault.suggest(unassigned.front());
    }
    if (!strays.empty()) return;
    for (const StringRef name : unassigned) {
      definition_.report(FaultKind::AssignmentMismatch, definition_.findArg(name)->name,
                         formatted("the output '{0}' is never assigned", name));
    }
    if (assigned.empty() && unassigned.empty()) {
      definition_.report(FaultKind::AssignmentMismatch, definition_.args.keyRange(),
                         "this op has no output");
    }
  }

  void checkResult(const Assignment& assignment) {
    const Arg* output = assignment.target ? definition_.findArg(*assignment.target) : nullptr;
    if (!output || !output->is(ArgKind::Output)) return;
    const BodyType wanted = definition_.typeOfVariable(output->typeVar);
    const BodyType& given = assignment.value.type;
    if (!wanted.fixed || !given.fixed || wanted == given) return;
    reportType(assignment.target, formatted("the output '{0}' has type {1}, but is assigned {2}",
                                            output->label(), wanted.str(), given.str()));
  }

  void reportType(const Word& where, std::string message) {
    definition_.report(FaultKind::TypeMismatch, where, std::move(message)).keepsMeaning = true;
  }

  void check(Expression& expression) {
    switch (expression.kind) {
      case Expression::Kind::Arg:
        expression.type = checkArg(expression.word);
        break;
      case Expression::Kind::Constant:
        expression.type = checkConstant(expression.word);
        break;
      case Expression::Kind::LoopIndex:
        expression.type = checkLoopIndex(expression.loop);
        break;
      case Expression::Kind::Apply:
        if (expression.operands) {
          for (Expression& operand : *expression.operands.value) check(operand);
        }
        expression.type = checkApplication(expression);
        break;
      case Expression::Kind::Unreadable:
        break;
    }
  }

  BodyType checkArg(const Word& name) {
    const Arg* arg = definition_.findArg(*name);
    if (arg && arg->isOperand()) return definition_.typeOfVariable(arg->typeVar);
    if (arg && arg->isAttribute()) {
      definition_
          .report(FaultKind::UnknownScalarArg, name,
                  formatted("'{0}' is an attribute, which has no value to read", *name))
          .note(arg->name.range, "declared here");
    } else if (knowsArgs_) {
      const auto operands = namesOf([](const Arg& known) { return known.isOperand(); });
      definition_
          .report(FaultKind::UnknownScalarArg, name,
                  formatted("this op has no tensor or scalar named '{0}'", *name))
          .suggest(nearMatch(*name, operands).value_or(""));
    }
    return {};
  }

  BodyType checkConstant(const Word& text) {
    const Result<ScalarConstant, std::string> constant = parseScalarConstant(*text);
    if (constant && (!constant->type.isInteger() || constant->type.isSignless())) {
      return {constant->type, {}};
    }
    definition_.report(
        FaultKind::InvalidConst, text,
        formatted("'{0}' is not a valid constant: {1}", *text,
                  constant ? "its integer type must be signless" : constant.error()));
    return {};
  }

  BodyType checkLoopIndex(const Written<int64_t>& loop) {
    const bool knowsLoops = definition_.iterators && !definition_.isRankPolymorphic();
    const size_t count =
        knowsLoops ? definition_.iterators->size() : std::numeric_limits<int32_t>::max();
    if (*loop >= 0 && static_cast<size_t>(*loop) < count) return {ScalarType::index(), {}};
    // If the maps have that loop, it is the list of iterator types that is short.
    const auto hasLoop = [&](const Written<AffineMap>& map) {
      return map && *loop < map->dimCount;
    };
    if (*loop >= 0 && llvm::any_of(itemsOf(definition_.indexingMaps), hasLoop)) return {};
    definition_.report(
        FaultKind::IndexOutOfRange, loop,
        formatted("there is no loop {0}; {1}", *loop,
                  knowsLoops ? formatted("this op has {0}, counted from 0", counted(count, "loop"))
                             : "loops are counted from 0"));
    return {};
  }

  BodyType checkApplication(const Expression& call) {
    if (call.isReported || !call.fnKind) return {};
    const FunctionKind& kind = *call.fnKind;
    const bool hasTypeVar = !kind.takesTypeVar || checkTypeVar(call.typeVar);
    if (!checkCallee(call) || !checkArity(call) || !hasTypeVar) return {};
    if (!kind.takesTypeVar && !checkOperandTypes(call)) return {};

    if (kind.fixedResult) return {kind.fixedResult, {}};
    if (kind.takesTypeVar) return definition_.typeOfVariable(call.typeVar);
    const ArrayRef<Expression> meeting = call.meetingOperands();
    const auto agrees = [&](const Expression& operand) { return operand.type == meeting[0].type; };
    return !meeting.empty() && llvm::all_of(meeting, agrees) ? meeting[0].type : BodyType();
  }

  bool checkCallee(const Expression& call) {
    const FunctionKind& kind = *call.fnKind;
    if (call.word) {
      if (kind.find(*call.word)) return true;
      if (const Arg* arg = definition_.findArg(*call.word); arg && chooses(*arg, kind)) {
        definition_
            .report(FaultKind::UnknownFn, call.word,
                    formatted("'{0}' is an attribute and no function; name it with 'attr_name'",
                              *call.word))
            .note(arg->name.range, "declared here");
        return false;
      }
      return checkFunctionName(definition_, call.word, kind.name, kind.kind, kind.names());
    }
    bool areKnown = !call.attributes.empty();
    for (const Word& name : call.attributes) areKnown &= checkAttributeName(name, call);
    return areKnown;
  }

  bool checkAttributeName(const Word& name, const Expression& call) {
    const auto fits = [&](const Arg& arg) { return chooses(arg, *call.fnKind); };
    const Arg* arg = definition_.findArg(*name);
    if (arg && fits(*arg)) return true;
    if (arg ? !arg->role : !knowsArgs_) return false;

    std::vector<StringRef> candidates = namesOf(fits);
    for (const Word& other : call.attributes) std::erase(candidates, *other);
    const StringRef kindName = call.fnKind->name;
    Fault& fault = definition_.report(
        FaultKind::UnknownAttrName, name,
        arg ? formatted("'{0}' is declared as {1}, so it cannot choose a {2} function", *name,
                        arg->role->spelling, kindName)
            : formatted("this op has no {0} function attribute named '{1}'", kindName, *name));
    if (arg) fault.note(arg->name.range, "declared here");
    if (!arg && call.fnKind->find(*name)) {
      fault.note(name.range, formatted("to call the function '{0}' itself, use 'fn_name'", *name));
    }
    fault.suggest(candidates.size() == 1 ? candidates.front()
                                         : nearMatch(*name, candidates).value_or(""));
    return false;
  }

  bool checkArity(const Expression& call) {
    if (!call.operands) return false;
    if (call.operands->size() == call.fnKind->arity) return true;
    definition_.report(FaultKind::WrongArity, call.operands.keyRange(),
                       formatted("'{0}' takes {1}, but is given {2}", *call.callee(),
                                 counted(call.fnKind->arity, "operand"), call.operands->size()));
    return false;
  }

  bool checkTypeVar(const Word& typeVar) {
    if (!typeVar) return false;
    if (schema_.predefinedType(*typeVar)) return true;
    std::vector<StringRef> known;
    bool knowsAll = definition_.knowsAllRoles();
    for (const Arg& arg : itemsOf(definition_.args)) {
      if (!arg.isOperand()) continue;
      if (arg.typeVar.value == typeVar.value) return true;
      knowsAll &= bool(arg.typeVar);
      if (arg.typeVar && !llvm::is_contained(known, *arg.typeVar)) known.push_back(*arg.typeVar);
    }
    if (!knowsAll) return false;
    for (const StringRef name : schema_.predefinedTypeVars()) {
      if (!llvm::is_contained(known, name)) known.push_back(name);
    }
    definition_.report(FaultKind::UnknownTypeVar, typeVar,
                       formatted("no operand declares the type variable '{0}'{1}", *typeVar,
                                 known.empty() ? "" : "; use " + quotedList(known)));
    return false;
  }

  bool checkOperandTypes(const Expression& call) {
    const std::string problem = typeProblemOf(call);
    if (!problem.empty()) reportType(call.callee(), problem);
    return problem.empty();
  }

  std::string typeProblemOf(const Expression& call) const {
    const StringRef name = *call.callee();
    const Function* function = call.word ? call.fnKind->find(name) : nullptr;
    const ArrayRef<Expression> meeting = call.meetingOperands();
    const BodyType* firstFixed = nullptr;
    for (const Expression& operand : meeting) {
      const std::optional<ScalarType>& type = operand.type.fixed;
      if (!type) continue;
      if (type->isIndex()) return formatted("'{0}' cannot take an index; convert it first", name);
      if (firstFixed && firstFixed->fixed != type) {
        return formatted("'{0}' needs operands of one type, but gets {1} and {2}", name,
                         firstFixed->str(), *type);
      }
      firstFixed = &operand.type;
    }
    if (call.fnKind->kind == FnKind::Ternary) {
      const std::optional<ScalarType>& condition = call.operands->front().type.fixed;
      const auto isUpstreams = [](const Function& known) { return !known.isForks; };
      const bool isSelect =
          function ? isUpstreams(*function) : llvm::all_of(call.fnKind->functions, isUpstreams);
      if (isSelect && condition && !condition->isBool()) {
        return formatted("the condition of '{0}' must be i1, but is {1}", name, *condition);
      }
    }
    return function && firstFixed ? refusalOf(*function, *firstFixed->fixed, schema_.release())
                                  : "";
  }

  Definition& definition_;
  const Schema& schema_;
  bool knowsArgs_;
};

}  // namespace

void checkBody(Definition& definition) { BodyChecker(definition).run(); }

}  // namespace oplens::spec
