// What a type or an attribute must be, as a tree of simple tests:
//
//   tensor ranked element(anyOf(is(f32), is(f64)))
//
// A test that only a dialect's C++ could decide answers `Unknown`, and only `No` is an error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/attribute.h"
#include "core/ir/dialect/notation.h"
#include "core/types/release.h"

namespace oplens::ir {

/// In this order, a conjunction is the least of its parts and a disjunction the greatest.
enum class Answer : uint8_t { No, Unknown, Yes };

struct EnumDefinition {
  struct Case {
    std::string word;
    int64_t value = 0;
  };

  std::vector<Case> cases;
  /// Between the words of a set of flags: "," or "|". Empty if a value is one word.
  StringRef separator;
  ScalarType type = ScalarType::integer(32);  ///< Of the number that the generic form writes.

  std::vector<StringRef> words() const;
  /// Whether the number is that of a case, or of a set of them.
  bool has(int64_t value) const;
};

/// Each is described in docs/definitions.md, under its name in the notation.
enum class Test : uint8_t {
#define OPLENS_TEST(id, name, argument) id,
#include "core/ir/dialect/tests.def"
};

struct Constraint {
  Test test = Test::Anything;
  int64_t number = 0;
  std::string text;
  ScalarType scalar;  ///< For `is` and `built`, the type that `text` names, unless it is opaque.
  std::vector<Constraint> parts;
  const EnumDefinition* enumeration = nullptr;
  /// How a message names it: "a ranked tensor". Empty unless it comes from a `constraint` record.
  StringRef summary;
  std::vector<Constraint> variants;         ///< Each replaces this constraint in some releases.
  ReleaseSet releases = ReleaseSet::all();  ///< Of a variant.

  const Constraint& in(Release release) const {
    for (const Constraint& variant : variants) {
      if (variant.releases.contains(release)) return variant;
    }
    return *this;
  }
  /// The null type and the null attribute give `Unknown`.
  Answer admits(Type type) const;
  Answer admits(Attr attribute) const;
  Answer admits(int64_t value) const;
  /// Finds a test of that kind which everything admitted must pass; null if there is none.
  const Constraint* find(Test wanted) const;
  /// The `is` or `built` test that gives a type which the text leaves out; null if there is none.
  const Constraint* impliedType() const;
};

/// Finds the records that a constraint names. Each gives null if there is none.
struct ConstraintNames {
  function_ref<const Constraint*(StringRef)> constraint;
  function_ref<const EnumDefinition*(StringRef)> enumeration;
};

/// The conjunction of the terms. The error is a message.
Result<Constraint, std::string> readConstraint(ArrayRef<notation::Term> terms,
                                               const ConstraintNames& names);

}  // namespace oplens::ir
