#include "core/spec/opdsl/scope.h"

#include <string>
#include <utility>

#include "core/source/text.h"
#include "core/spec/opdsl/operators.h"
#include "core/spec/opdsl/python_strings.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Form = Expression::Kind;
using Kind = Value::Kind;

bool isAugmented(const Token& token) {
  return token.depth == 0 && token.kind == Token::Kind::Operator && token.text.size() > 1 &&
         token.text.ends_with("=") &&
         !llvm::is_contained({"==", "!=", "<=", ">=", ":="}, token.text);
}

Value stringOf(const Expression& literals) {
  std::string text;
  for (const Expression& literal : literals.parts) {
    const std::optional<std::string> part = stringValue(literal.text);
    if (!part) throw Refusal::notStatic(literal.range, "this is no plain string");
    text += *part;
  }
  return Value::named(Kind::String, text, literals.range);
}

}  // namespace

std::optional<AssignmentStatement> parseAssignment(ArrayRef<Token> statement) {
  const Token* augmented = llvm::find_if(statement, isAugmented);
  const bool isPlain = augmented == statement.end();
  const SmallVector<ArrayRef<Token>> sides = splitAt(statement, isPlain ? "=" : augmented->text, 0);
  if (sides.size() < 2) return std::nullopt;
  const auto parseSide = [&](ArrayRef<Token> side) {
    if (!side.empty()) return parseExpression(side);
    throw Refusal::invalid(statement.front().range.through(statement.back().range),
                           "this assignment lacks a side");
  };
  AssignmentStatement assignment{.augmented = isPlain ? nullptr : augmented};
  for (const ArrayRef<Token> target : llvm::drop_end(sides)) {
    assignment.targets.push_back(parseSide(splitAt(target, ":", 0).front()));
  }
  assignment.value = parseSide(sides.back());
  return assignment;
}

const Value* Scope::find(StringRef name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    const auto found = scope->names_.find(name);
    if (found != scope->names_.end()) return &found->second;
  }
  return nullptr;
}

void Scope::spoil(StringRef name) const {
  if (const Value* value = find(name)) value->spoil();
}

Value Scope::lookUp(StringRef name, Range range) const {
  if (name == "None") return Value::named(Kind::None, name, range);
  if (name == "True" || name == "False") return Value::ofInteger(name == "True" ? 1 : 0, range);
  if (const Value* found = find(name)) {
    Value value = *found;
    if (value.is(Kind::Opaque)) {
      throw Refusal::notStatic(range, formatted("'{0}' comes from Python that is not OpDSL", name));
    }
    // A fault in a shorthand's expression is shown there; one in a lone name, where it is used.
    if (!value.hasParts() && (value.parameter || value.is(Kind::TypeVar))) value.nameRange = range;
    return value;
  }
  if (std::optional<Value> builtin = findBuiltin(name, range)) return *builtin;
  throw Refusal::notStatic(
      range, formatted("'{0}' is neither OpDSL's nor defined above", printable(name)));
}

void Scope::appendItem(const Expression& item, std::vector<Value>& items) const {
  if (item.kind != Form::Starred) {
    items.push_back(evaluate(item));
  } else if (items.size() <= kMaxTerms) {
    const Value sequence = evaluate(item.parts[0]);
    for (Value spread : expectItems(sequence)) {
      spread.range = item.range;
      items.push_back(std::move(spread));
    }
  }
  if (items.size() > kMaxTerms) {
    throw Refusal::notStatic(item.range, formatted("there are more than {0} items", kMaxTerms));
  }
}

Call Scope::argumentsOf(const Expression& call) const {
  Call arguments{.range = call.range};
  for (const Expression& argument : llvm::drop_begin(call.parts)) {
    if (argument.kind == Form::Keyword) {
      Value value = evaluate(argument.parts[0]);
      value.range = argument.range;
      arguments.keywords.emplace_back(argument.text, std::move(value));
    } else {
      appendItem(argument, arguments.positional);
    }
  }
  return arguments;
}

Value Scope::compute(const Expression& expression) const {
  const Operator op{expression.text, expression.textRange};
  switch (expression.kind) {
    case Form::Name:
      return lookUp(expression.text, expression.textRange);
    case Form::Number:
      return numberOf(expression.text, expression.textRange);
    case Form::Strings:
      return stringOf(expression);
    case Form::Tuple:
    case Form::List: {
      std::vector<Value> items;
      for (const Expression& item : expression.parts) appendItem(item, items);
      Value sequence = Value::named(Kind::Sequence, "", expression.range).with(std::move(items));
      sequence.isList = expression.kind == Form::List;
      return sequence;
    }
    case Form::Starred:
    case Form::Keyword:
      throw Refusal::invalid(expression.range, "this can only be an argument");
    default:
      break;
  }
  const Value first = evaluate(expression.parts[0]);
  if (expression.kind == Form::Member) return memberOf(first, op.spelling, op.range);
  if (expression.kind == Form::Call) return applyCall(first, argumentsOf(expression));
  if (expression.kind == Form::Unary) return applyUnary(op, first);
  const Value second = evaluate(expression.parts[1]);
  return expression.kind == Form::Binary ? applyBinary(op, first, second)
                                         : applySubscript(first, second, expression.range);
}

Value Scope::evaluate(const Expression& expression) const {
  Value value = compute(expression);
  value.range = expression.range;
  if (expression.kind == Form::Name ||
      (expression.kind == Form::Binary && value.is(Kind::Sequence))) {
    if (value.terms() > termsLeft_) {
      throw Refusal::notStatic(value.range, "written out, the file's shorthands are too long");
    }
    termsLeft_ -= value.terms();
  }
  return value;
}

void Scope::assign(const Expression& target, const Value& value, Store store) {
  if (target.kind == Form::Name) {
    bind(target.text, value);
  } else if (target.kind == Form::Tuple || target.kind == Form::List) {
    if (llvm::any_of(target.parts, [](const auto& part) { return part.kind == Form::Starred; })) {
      throw Refusal::notStatic(target.range, "a target has a '*'");
    }
    const ArrayRef<Value> items = expectItems(value);
    if (items.size() != target.parts.size()) {
      throw Refusal::invalid(target.range, formatted("{0} for {1}", counted(items.size(), "value"),
                                                     counted(target.parts.size(), "name")));
    }
    for (const auto& [part, item] : llvm::zip(target.parts, items)) assign(part, item, store);
  } else if (target.kind == Form::Subscript && evaluate(target.parts[0]).is(Kind::Declared)) {
    store(evaluate(target), value);
  } else {
    throw Refusal::notStatic(target.range, "this is neither a name nor a tensor's element");
  }
}

void Scope::run(const AssignmentStatement& assignment, Store store) {
  Value value = evaluate(assignment.value);
  if (const Token* token = assignment.augmented) {
    value = applyInPlace({token->text.drop_back(), token->range}, evaluate(assignment.targets[0]),
                         value);
  }
  for (const Expression& target : assignment.targets) assign(target, value, store);
}

}  // namespace oplens::spec::python
