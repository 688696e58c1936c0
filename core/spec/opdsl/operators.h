// Python's operators on numbers, sequences, indices and elements. All of this throws `Refusal`.
#pragma once

#include <vector>

#include "core/spec/opdsl/value.h"

namespace oplens::spec::python {

struct Operator {
  StringRef spelling;
  Range range;
};

Value numberOf(StringRef literal, Range range);
Value applyUnary(Operator op, const Value& operand);
Value applyBinary(Operator op, const Value& left, const Value& right);
/// `left OP= right`. On an element, `+=` reduces over the loops that only the right side has.
Value applyInPlace(Operator op, const Value& left, const Value& right);
Value applySubscript(const Value& base, const Value& index, Range range);

/// Gives the value if it is of that kind.
Value expect(const Value& value, Value::Kind kind, StringRef wanted);
Value expectIndex(const Value& value);
/// Gives the value if it can be an operand of a function in the body.
Value expectBodyExpression(const Value& value);
/// The items of a list or tuple.
ArrayRef<Value> expectItems(const Value& value);

/// The loops in the indices of the elements that a value reads, in order, each once.
std::vector<Value> loopsIndexing(const Value& value);

}  // namespace oplens::spec::python
