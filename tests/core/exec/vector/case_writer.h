// Writes the body of a function that makes random operands and prints results.
#pragma once

#include <random>
#include <string>

#include "core/exec/values/view.h"

namespace oplens::exec::test {

/// A value in the text.
struct Operand {
  std::string name;
  Indices shape;
  std::string element;
  std::string kind = "vector";  ///< Or `memref` or `tensor`; empty for a scalar.

  std::string type() const;
};

class CaseWriter {
 public:
  /// What the elements of constants are.
  enum class Numbers : uint8_t {
    Any,
    Small,  ///< Whole and not 0, so that the order of arithmetic makes no difference.
  };

  explicit CaseWriter(uint64_t seed) : random_(seed) {}

  /// Both ends included.
  int64_t between(int64_t low, int64_t high);
  bool flip() { return between(0, 1) == 1; }
  std::string oneOf(ArrayRef<StringRef> choices);
  Indices shape(unsigned leastRank, unsigned mostRank);
  Indices permutation(size_t count);
  std::string integerType() { return oneOf({"i8", "i16", "i32", "i64"}); }
  std::string floatType() { return oneOf({"f16", "f32", "f32", "f64"}); }
  std::string elementType() { return flip() ? integerType() : floatType(); }
  /// As in `<add>`.
  std::string combiningKind(StringRef element);

  /// Each `$` of the text stands for the result's type.
  Operand define(Operand result, StringRef text);
  void line(const std::string& text) { body += "  " + text + "\n"; }
  Operand vector(const Indices& shape, const std::string& element, Numbers numbers = Numbers::Any);
  Operand scalar(const std::string& element, Numbers numbers = Numbers::Any);
  Operand mask(const Indices& shape) { return vector(shape, "i1"); }
  Operand vectorOf(const Indices& shape, const std::string& element, ArrayRef<int64_t> lanes);
  /// A tensor or a memref with random elements.
  Operand memory(const std::string& kind, const Indices& shape, const std::string& element);
  std::string index(int64_t value);
  /// `[%a, %b]`.
  std::string indices(ArrayRef<int64_t> values);
  /// Prints every element. Floats mostly print as their bits, since text has only six digits.
  void show(const Operand& value);

  std::string body;
  std::string globals;

 private:
  std::string number(StringRef element, Numbers numbers);
  std::string dense(const Indices& shape, function_ref<std::string()> next);
  std::string newName();

  std::mt19937_64 random_;
  unsigned names_ = 0;
};

}  // namespace oplens::exec::test
