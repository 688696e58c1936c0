#include "core/spec/opdsl/value.h"

#include <algorithm>
#include <utility>

#include "core/source/limits.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {

Value Value::named(Kind kind, StringRef name, Range range) {
  Value value;
  value.kind = kind;
  value.name = name.str();
  value.range = value.nameRange = range;
  return value;
}

Value Value::ofInteger(int64_t integer, Range range) {
  Value value = named(Kind::Integer, "", range);
  value.integer = integer;
  return value;
}

Value Value::with(std::vector<Value> parts) const {
  Parts whole{.values = std::move(parts)};
  for (const Value& part : whole.values) {
    whole.terms += 1 + (part.parts_ ? part.parts_->terms : 0);
    whole.depth = std::max(whole.depth, 1 + (part.parts_ ? part.parts_->depth : 0));
  }
  if (whole.depth > kMaxNesting || whole.terms > kMaxTerms) {
    throw Refusal::notStatic(
        range,
        formatted("written out, it has more than {0} terms or {1} levels", kMaxTerms, kMaxNesting));
  }
  Value result = *this;
  result.parts_ = std::make_shared<Parts>(std::move(whole));
  return result;
}

size_t Value::terms() const {
  size_t count = parts_ ? parts_->terms : 0;
  if (!parameter || !parameter->name.empty()) return count;
  for (const Value& size : parameter->sizes) count += 1 + size.terms();
  return count;
}

void Value::walk(function_ref<void(const Value&)> visit) const {
  visit(*this);
  for (const Value& part : parts()) part.walk(visit);
}

void Value::spoil() const {
  walk([](const Value& part) {
    if (part.isList) part.parts_->isSpoiled = true;
  });
}

StringRef Value::noun() const {
  switch (kind) {
    case Kind::None:
      return "None";
    case Kind::Integer:
    case Kind::Float:
      return "a number";
    case Kind::String:
      return "a string";
    case Kind::Sequence:
      return isList ? "a list" : "a tuple";
    case Kind::TypeVar:
      return "a type variable";
    case Kind::Interface:
      return "an interface";
    case Kind::Function:
    case Kind::Reducer:
    case Kind::Builtin:
      return "a function";
    case Kind::Declared:
      return parameter->kind == ArgKind::IndexAttribute ? "an index attribute" : "a whole tensor";
    case Kind::Symbol:
      return "a symbol";
    case Kind::Loop:
      return "a loop";
    case Kind::Reduction:
      return "a reduction";
    default:
      break;
  }
  if (isIndex()) return "an index expression";
  return isBodyExpression() ? "an element's value" : "something else";
}

}  // namespace oplens::spec::python
