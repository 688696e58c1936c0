#include "core/spec/opdsl/operators.h"

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/CheckedArithmetic.h>

#include "core/source/text.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Kind = Value::Kind;

[[noreturn]] void refuse(const Value& value, StringRef wanted, StringRef hint = {}) {
  throw Refusal::invalid(value.range,
                         formatted("expected {0}, not {1}{2}", wanted, value.noun(), hint));
}

Value floatAt(double real, Range range) {
  Value value = Value::named(Kind::Float, "", range);
  value.real = real;
  return value;
}

std::optional<int64_t> power(int64_t base, int64_t exponent) {
  constexpr int64_t kBits = 64;
  std::optional<int64_t> result = 1;
  if (exponent < 0 || exponent >= kBits) return std::nullopt;
  for (; exponent > 0 && result; --exponent) result = llvm::checkedMul(*result, base);
  return result;
}

std::optional<int64_t> integerResult(StringRef op, int64_t a, int64_t b) {
  if (op == "+") return llvm::checkedAdd(a, b);
  if (op == "-") return llvm::checkedSub(a, b);
  if (op == "*") return llvm::checkedMul(a, b);
  if (op == "**") return power(a, b);
  if (op == "<<" || op == ">>") {
    const std::optional<int64_t> factor = power(2, b);
    return factor ? integerResult(op == "<<" ? "*" : "//", a, *factor) : std::nullopt;
  }
  const AffineKind division = op == "%" ? AffineKind::Mod : AffineKind::FloorDiv;
  return AffineExpr::binary(division, AffineExpr::constant(a), AffineExpr::constant(b))
      .asConstant();
}

std::optional<double> floatResult(StringRef op, double a, double b) {
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "/" && b != 0) return a / b;
  if (op == "**" && std::isfinite(std::pow(a, b))) return std::pow(a, b);
  return std::nullopt;
}

Value combineNumbers(Operator op, const Value& left, const Value& right, Range range) {
  const bool givesFloat = left.is(Kind::Float) || right.is(Kind::Float) || op.spelling == "/" ||
                          (op.spelling == "**" && right.integer < 0);
  const auto real = [](const Value& number) {
    return number.is(Kind::Float) ? number.real : static_cast<double>(number.integer);
  };
  if (givesFloat) {
    if (const auto result = floatResult(op.spelling, real(left), real(right))) {
      return floatAt(*result, range);
    }
  } else if (const auto result = integerResult(op.spelling, left.integer, right.integer)) {
    return Value::ofInteger(*result, range);
  }
  throw Refusal::notStatic(range, "the result is no 64-bit number that oplens can work out");
}

Value combineSequences(Operator op, const Value& sequence, const Value& other, Range range) {
  std::vector<Value> items;
  if (op.spelling == "+") {
    llvm::append_range(items, expectItems(sequence));
    llvm::append_range(items, expectItems(other));
  } else {
    const int64_t times = expect(other, Kind::Integer, "a count").integer;
    const ArrayRef<Value> once = expectItems(sequence);
    for (int64_t n = 0; n < times && !once.empty() && items.size() <= kMaxTerms; ++n) {
      llvm::append_range(items, once);
    }
  }
  Value result = sequence;
  result.range = range;
  return result.with(std::move(items));
}

Value combineIndices(Operator op, const Value& left, Value right, Range range) {
  const auto operation = llvm::StringSwitch<std::optional<AffineKind>>(op.spelling)
                             .Case("+", AffineKind::Add)
                             .Case("*", AffineKind::Mul)
                             .Case("%", AffineKind::Mod)
                             .Case("//", AffineKind::FloorDiv)
                             .Case("/", AffineKind::CeilDiv)
                             .Default(std::nullopt);
  if (!operation) {
    throw Refusal::invalid(op.range,
                           formatted("OpDSL has no '{0}' on indices{1}", op.spelling,
                                     op.spelling == "-" ? "; write 'a + b * -1' or 'a + -1'" : ""));
  }
  if (right.is(Kind::Integer)) right.kind = Kind::IndexConstant;
  Value result = Value::named(Kind::IndexOperation, "", range);
  result.operation = *operation;
  return result.with({left, expectIndex(right)});
}

Value binaryFunction(Kind kind, StringRef name, Range nameRange, Range range) {
  Value function = Value::named(kind, name, nameRange);
  function.range = range;
  function.fnKind = FnKind::Binary;
  return function;
}

Value combineElements(Operator op, const Value& left, const Value& right, Range range) {
  const StringRef name = llvm::StringSwitch<StringRef>(op.spelling)
                             .Case("+", "add")
                             .Case("-", "sub")
                             .Case("*", "mul")
                             .Case("/", "div")
                             .Default("");
  if (name.empty()) {
    throw Refusal::invalid(op.range, formatted("OpDSL has no '{0}' on elements", op.spelling));
  }
  return binaryFunction(Kind::Apply, name, op.range, range)
      .with({expectBodyExpression(left), expectBodyExpression(right)});
}

Value itemAt(const Value& sequence, const Value& index) {
  const ArrayRef<Value> items = expectItems(sequence);
  const auto count = static_cast<int64_t>(items.size());
  const int64_t position = expect(index, Kind::Integer, "a position").integer;
  if (position < -count || position >= count) {
    throw Refusal::invalid(index.range, "this has only " + counted(items.size(), "item"));
  }
  return items[position < 0 ? position + count : position];
}

}  // namespace

Value numberOf(StringRef literal, Range range) {
  std::string digits = literal.lower();
  llvm::erase(digits, '_');
  if (int64_t integer = 0; !StringRef(digits).getAsInteger(0, integer)) {
    return Value::ofInteger(integer, range);
  }
  const bool isFloat = !digits.starts_with("0x") && digits.find_first_of(".e") != std::string::npos;
  if (double real = 0; isFloat && !StringRef(digits).getAsDouble(real)) return floatAt(real, range);
  throw Refusal::notStatic(range, formatted("'{0}' is no 64-bit number", printable(literal)));
}

Value applyUnary(Operator op, const Value& operand) {
  const Range range = op.range.through(operand.range);
  if (!operand.isNumber()) {
    throw Refusal::invalid(op.range,
                           formatted("OpDSL has no '{0}' before {1}", op.spelling, operand.noun()));
  }
  if (operand.is(Kind::Float)) {
    return floatAt(op.spelling == "-" ? -operand.real : operand.real, range);
  }
  return combineNumbers(op, Value::ofInteger(0, range), operand, range);
}

Value applyBinary(Operator op, const Value& left, const Value& right) {
  const Range range = left.range.through(right.range);
  if (left.isNumber() && right.isNumber()) return combineNumbers(op, left, right, range);
  if (left.is(Kind::Sequence) && (op.spelling == "+" || op.spelling == "*")) {
    return combineSequences(op, left, right, range);
  }
  if (right.is(Kind::Sequence) && op.spelling == "*") {
    return combineSequences(op, right, left, range);
  }
  if (left.isBodyExpression() || right.isBodyExpression()) {
    return combineElements(op, left, right, range);
  }
  if (left.isIndex()) return combineIndices(op, left, right, range);
  if (left.isNumber() && right.isIndex()) {
    throw Refusal::invalid(left.range, "OpDSL takes a number only to the right of an index");
  }
  throw Refusal::notStatic(op.range, formatted("'{0}' on {1}", op.spelling, left.noun()));
}

Value applyInPlace(Operator op, const Value& left, const Value& right) {
  if (op.spelling != "+" || !left.is(Kind::Element)) {
    Value result = applyBinary(op, left, right);
    if (left.isList) left.spoil();
    return result;
  }
  std::vector<Value> reduced = loopsIndexing(expectBodyExpression(right));
  llvm::StringSet<> kept;
  for (const Value& loop : loopsIndexing(left)) kept.insert(loop.name);
  llvm::erase_if(reduced, [&](const Value& loop) { return kept.contains(loop.name); });
  const Value reducer = binaryFunction(Kind::Reducer, "add", op.range, op.range);
  return Value::named(Kind::Reduction, "", left.range.through(right.range))
      .with({reducer.with(std::move(reduced)), right});
}

Value applySubscript(const Value& base, const Value& index, Range range) {
  if (base.is(Kind::Sequence)) return itemAt(base, index);
  std::vector<Value> items =
      index.is(Kind::Sequence) ? expectItems(index).vec() : std::vector{index};
  Value result = base;
  result.range = range;
  const bool isBinaryAttribute =
      base.is(Kind::Function) && base.parameter && base.fnKind == FnKind::Binary;
  if ((base.is(Kind::Reducer) && !base.hasParts()) || isBinaryAttribute) {
    for (const Value& item : items) expect(item, Kind::Loop, "a loop to reduce over, such as D.k");
    result.kind = Kind::Reducer;
    return result.with(std::move(items));
  }
  if (!base.is(Kind::Declared) || base.parameter->kind == ArgKind::IndexAttribute) {
    refuse(base, "a tensor before '['");
  }
  if (items.size() == 1 && items[0].is(Kind::None)) items.clear();
  for (const Value& item : items) expectIndex(item);
  result.kind = Kind::Element;
  return result.with(std::move(items));
}

Value expect(const Value& value, Kind kind, StringRef wanted) {
  if (!value.is(kind)) refuse(value, wanted);
  return value;
}

Value expectIndex(const Value& value) {
  if (value.isIndex()) return value;
  refuse(value, "an expression of loops and symbols",
         value.is(Kind::Integer) ? "; write AffineExprDef.coerce_from(N) for a constant" : "");
}

Value expectBodyExpression(const Value& value) {
  if (value.is(Kind::Reduction)) {
    throw Refusal::invalid(value.range, "a reduction must be all that is assigned to the output");
  }
  if (value.isBodyExpression()) return value;
  StringRef hint;
  if (value.isNumber()) hint = "; wrap it in const(...)";
  if (value.is(Kind::Loop)) hint = "; wrap it in index(...)";
  refuse(value, "an element's value", hint);
}

ArrayRef<Value> expectItems(const Value& value) {
  if (expect(value, Kind::Sequence, "a list or a tuple").isSpoiled()) {
    throw Refusal::notStatic(value.range, "other Python may change this list");
  }
  return value.parts();
}

std::vector<Value> loopsIndexing(const Value& value) {
  std::vector<Value> loops;
  llvm::StringSet<> seen;
  value.walk([&](const Value& element) {
    if (!element.is(Kind::Element)) return;
    element.walk([&](const Value& part) {
      if (part.is(Kind::Loop) && seen.insert(part.name).second) loops.push_back(part);
    });
  });
  return loops;
}

}  // namespace oplens::spec::python
