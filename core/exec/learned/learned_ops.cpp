#include "core/exec/learned/learned_ops.h"

#include <cmath>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/compare.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using ir::Role;

/// For an op that acts as `expect-close`, where neither it nor the request gives one.
constexpr double kDefaultCloseness = 1e-4;

bool isLearnedWith(const ir::Op& op, ir::Trait trait) {
  return op.kind == ir::OpKind::None && op.has(trait);
}

Role roleOf(const ir::Op& op, const ir::DialectSet& dialects) {
  const Role role = dialects.roleOf(op.name);
  return role == Role::None && op.has(ir::Trait::ConstantLike) ? Role::Constant : role;
}

/// Stops unless the value is one of that type. Nothing has checked a learned op's types before.
void requireFits(Frame& frame, const ir::Op& op, const Value& value, Type type) {
  const auto* scalar = std::get_if<Scalar>(&value);
  const auto* view = std::get_if<View>(&value);
  if (!type || (scalar != nullptr ? scalar->type == type.scalar()
                : view != nullptr ? fitsType(frame.context(), *view, type)
                                  : !type.isScalar())) {
    return;
  }
  const std::string given = scalar != nullptr ? scalar->type.str()
                            : view != nullptr ? valueTypeText(*view)
                                              : "no number";
  malformed(op, formatted("it passes on {0} as a value of type {1}", given, type));
}

/// The result of a skimmed op has no type but those that its users write.
void setLearnedResult(Frame& frame, const ir::Value& result, Value value) {
  requireFits(frame, *result.definingOp, value, result.type);
  if (result.type) return frame.set(result, std::move(value));
  for (const ir::Use* use = result.firstUse; use != nullptr; use = use->nextUse) {
    requireFits(frame, *result.definingOp, value, use->type);
  }
  frame.slot(result) = std::move(value);
}

/// The first `count` operands. A skimmed op may also mention names that are no values.
ArrayRef<ir::Use> leadingOperands(const ir::Op& op, size_t count, StringRef why) {
  const ArrayRef<ir::Use> operands = op.operands.take_front(count);
  const auto isUndefined = [](const ir::Use& use) { return use.value == nullptr; };
  if (operands.size() < count || llvm::any_of(operands, isUndefined)) malformed(op, why);
  return operands;
}

/// Whether a tensor would pass for a memref, a vector for a tensor, or the like. All are views.
bool changesContainer(Type from, Type to) { return from && to && from->kind != to->kind; }

void runIdentity(Frame& frame, const ir::Op& op) {
  const ArrayRef<ir::Use> operands =
      leadingOperands(op, op.results.size(), "an identity needs an operand for each result");
  for (const auto [use, result] : llvm::zip_equal(operands, op.results)) {
    if (changesContainer(typeOf(use), result.type)) {
      malformed(op, formatted("it passes on {0} as a value of type {1}", typeOf(use), result.type));
    }
    setLearnedResult(frame, result, frame.take(use));
  }
}

bool holdsElements(ir::Attr attribute) {
  using enum ir::AttrKind;
  return attribute.is(Dense) || attribute.is(Sparse) || attribute.is(DenseResource);
}

/// Its `value`, or else its only attribute that holds elements.
ir::Attr constantIn(const ir::Op& op) {
  if (const ir::Attr value = op.attr("value")) return value;
  const auto isElements = [](const ir::NamedAttr& each) { return holdsElements(each.value); };
  return llvm::count_if(op.attributes, isElements) == 1
             ? llvm::find_if(op.attributes, isElements)->value
             : ir::Attr();
}

/// A number that was written with no type is an i64 or an f64, and is read again as `wanted`.
Value valueOfConstant(Frame& frame, const ir::Op& op, ir::Attr attribute, Type wanted) {
  if (holdsElements(attribute)) return elementsOf(frame.context(), op, attribute, attribute.type());
  std::optional<ScalarConstant> number = attribute.asNumber();
  if (!number) {
    malformed(op, op.reading == ir::Reading::Skimmed
                      ? "its value was not read, since its syntax is not known"
                      : "its value is no number and no dense<...>");
  }
  if (wanted.isScalar() && number->type != wanted.scalar()) {
    const std::string literal = number->literal();
    const auto retyped =
        readLiteral(StringRef(literal).ltrim('-'), literal.starts_with('-'), wanted.scalar());
    if (retyped) number = *retyped;
  }
  if (!isSupported(number->type))
    malformed(op, formatted("its value is of type {0}", number->type));
  return Scalar{number->type, number->bits};
}

void runLearnedConstant(Frame& frame, const ir::Op& op) {
  if (op.results.empty()) return;
  if (op.results.size() > 1) malformed(op, "a constant has one result");
  const ir::Value& result = op.results.front();
  const Type type = result.type || result.firstUse == nullptr ? result.type : result.firstUse->type;
  if (type) elementOf(op, type);
  setLearnedResult(frame, result, valueOfConstant(frame, op, constantIn(op), type));
}

void runLearnedCall(Frame& frame, const ir::Op& op) {
  const ir::Op* callee = calleeOf(op, *frame.machine().facts);
  if (callee == nullptr) malformed(op, "it names no function that can run");
  const ArrayRef<ir::Block*> body = callee->regions.front().blocks;
  const size_t count = body.empty() ? op.operands.size() : body.front()->arguments.size();
  // A skimmed call also mentions the sizes of its types, after its arguments.
  constexpr StringRef kMisfit = "it needs an operand for each argument of its callee";
  if (op.operands.size() > count && op.reading != ir::Reading::Skimmed) malformed(op, kMisfit);
  Values arguments = frame.take(leadingOperands(op, count, kMisfit));
  for (size_t position = 0; position < count && !body.empty(); ++position) {
    requireFits(frame, op, arguments[position], body.front()->arguments[position].type);
  }
  Values results = frame.machine().call(*callee, std::move(arguments), op);
  if (results.size() < op.results.size()) malformed(op, "it has more results than its callee");
  for (const auto [result, value] : llvm::zip(op.results, results)) {
    setLearnedResult(frame, result, std::move(value));
  }
}

/// Dense, and defined throughout.
View comparedElements(Frame& frame, const ir::Use& use) {
  RunContext& context = frame.context();
  if (std::holds_alternative<Scalar>(frame.slot(*use.value))) {
    return context.cellWith(frame.definedScalar(use), use.range);
  }
  const View view = frame.readable(use).withLanes(laneShapeOf(context, typeOf(use)));
  if (const std::optional<Indices> index = view.firstUndefined()) {
    usedUndefined(
        use.range,
        formatted("the element {0} of {1}", indexText(*index), frame.machine().nameOf(use)),
        view.at(*index).undefined);
  }
  return view.isDense() ? view.reshaped(view.shape) : context.copyOf(view, use.range);
}

std::optional<double> numberNamed(const ir::Op& op, StringRef attribute) {
  const std::optional<ScalarConstant> number = op.attr(attribute).asNumber();
  if (!number || !isSupported(number->type)) return std::nullopt;
  return Scalar{number->type, number->bits}.asDouble();
}

/// As NumPy's `isclose`.
bool isClose(const Scalar& got, const Scalar& wanted, double absolute, double relative) {
  if (got.type.isComplex()) {
    return isClose(got.real(), wanted.real(), absolute, relative) &&
           isClose(got.imaginary(), wanted.imaginary(), absolute, relative);
  }
  return agree(got, wanted) || (got.type.isFloat() && std::isfinite(wanted.asDouble()) &&
                                std::abs(got.asDouble() - wanted.asDouble()) <=
                                    absolute + relative * std::abs(wanted.asDouble()));
}

std::optional<std::string> findUnexpected(const Frame& frame, const ir::Op& op, Role role,
                                          const View& actual, const View& expected) {
  if (role == Role::ExpectEqual) return differenceBetween(actual, expected);
  const double requested = frame.context().request().tolerance;
  const double usual = requested > 0 ? requested : kDefaultCloseness;
  std::optional<double> absolute = numberNamed(op, "atol");
  if (!absolute) absolute = numberNamed(op, "tolerance");
  const std::optional<double> relative = numberNamed(op, "rtol");
  if (!absolute && !relative) return differenceBetween(actual, expected, usual);
  return differenceBetween(actual, expected, [&](const Scalar& got, const Scalar& wanted) {
    return isClose(got, wanted, absolute.value_or(usual), relative.value_or(0));
  });
}

/// The actual value and then the expected are its last operands, or the expected is an attribute.
void runExpectation(Frame& frame, const ir::Op& op, Role role) {
  const ir::Attr constant = constantIn(op);
  const size_t count = constant ? 1 : 2;
  const ArrayRef<ir::Use> operands =
      leadingOperands(op, std::max(count, op.operands.size()),
                      op.reading == ir::Reading::Skimmed
                          ? "its expected value was not read, since its syntax is not known"
                          : "an expectation needs two operands, or an operand and a 'value'")
          .take_back(count);
  if (!op.results.empty()) malformed(op, "an expectation has no result");
  const View actual = comparedElements(frame, operands.front());
  View expected;
  if (constant) {
    const Value value = valueOfConstant(frame, op, constant, typeOf(operands.front()));
    const auto* scalar = std::get_if<Scalar>(&value);
    expected =
        scalar != nullptr ? frame.context().cellWith(*scalar, op.nameRange) : std::get<View>(value);
  } else {
    expected = comparedElements(frame, operands.back());
  }
  const std::optional<std::string> difference = findUnexpected(frame, op, role, actual, expected);
  if (!difference) return;
  const auto [summary, details] = StringRef(*difference).split("\n  ");
  Stop stop{
      Stop::Kind::AssertionFailed, op.nameRange,
      formatted("expectation failed: {0} {1}", frame.machine().nameOf(operands.front()), summary)};
  if (!details.empty()) {
    stop.notes.push_back({operands.front().range, llvm::join(llvm::split(details, "\n  "), "; ")});
  }
  throw std::move(stop);
}

}  // namespace

bool isFunction(const ir::Op& op) {
  if (op.kind == ir::OpKind::Func) return true;
  if (!isLearnedWith(op, ir::Trait::FunctionLike) || op.regions.size() != 1) return false;
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  return blocks.empty() || llvm::all_of(blocks.front()->arguments, [](const ir::Value& argument) {
           return argument.type && !argument.type.is(TypeKind::Dialect);
         });
}

bool isReturn(const ir::Op& op) {
  return op.kind == ir::OpKind::FuncReturn ||
         (isLearnedWith(op, ir::Trait::ReturnLike) && op.parentOp() != nullptr &&
          isFunction(*op.parentOp()) && op.parent->ops.back() == &op &&
          llvm::all_of(op.operands, [](const ir::Use& use) { return use.value != nullptr; }));
}

const ir::Op* calleeOf(const ir::Op& call, FileFacts& facts) {
  if (!call.has(ir::Trait::CallLike)) return nullptr;
  const auto isSymbol = [](const ir::NamedAttr& each) {
    return each.value.is(ir::AttrKind::SymbolRef);
  };
  const ir::NamedAttr* name = call.findAttr("callee");
  if (name == nullptr) name = llvm::find_if(call.attributes, isSymbol);
  if (name == call.attributes.end() || !isSymbol(*name)) return nullptr;
  const ir::Op* callee = facts.symbolNamedBy(call, name->name);
  return callee != nullptr && !callee->isBroken && isFunction(*callee) ? callee : nullptr;
}

bool hasPlainMeaning(const ir::Op& op, const ir::DialectSet& dialects) {
  const Role role = roleOf(op, dialects);
  return role != Role::None ? role != Role::Ignore : op.has(ir::Trait::CallLike);
}

void runLearned(Frame& frame, const ir::Op& op) {
  switch (const Role role = roleOf(op, frame.machine().file.dialects())) {
    case Role::Identity:
      return runIdentity(frame, op);
    case Role::Constant:
      return runLearnedConstant(frame, op);
    case Role::ExpectEqual:
    case Role::ExpectClose:
      return runExpectation(frame, op, role);
    case Role::Ignore:
      malformed(op, "it acts as 'ignore', but its result is needed");
    case Role::None:
      break;
  }
  if (op.has(ir::Trait::CallLike) && op.regions.empty()) return runLearnedCall(frame, op);
  cannotEvaluate(op.nameRange, "'" + printable(op.name) + "'");
}

bool holdsExpectation(const ir::Op& function, const ir::DialectSet& dialects, FileFacts& facts) {
  if (!dialects.hasRoles()) return false;
  llvm::SetVector<const ir::Op*> reached;
  reached.insert(&function);
  bool holds = false;
  for (size_t next = 0; next < reached.size() && !holds; ++next) {
    for (const ir::Block* block : reached[next]->regions.front().blocks) {
      ir::walk(*block, [&](const ir::Op& op) {
        const Role role = dialects.roleOf(op.name);
        holds |= role == Role::ExpectEqual || role == Role::ExpectClose;
        try {
          if (const ir::Op* callee = calleeOf(op, facts)) reached.insert(callee);
        } catch (const Stop&) {  // NOLINT(bugprone-empty-catch)
          // Several units define the callee. If the function is a test, its run says so.
        }
      });
    }
  }
  return holds;
}

}  // namespace oplens::exec
