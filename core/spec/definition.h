// An op as its author wrote it, in YAML, OpDSL, `.tc` or a formula: located, and possibly wrong.
//
// A reader fills it in and reports what it could not read. `check` then finds every other fault,
// skipping whatever needs a value that is missing, and `lower` makes the op model from it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/affine/affine_map.h"
#include "core/op/structured_op.h"
#include "core/spec/fault.h"
#include "core/spec/schema.h"

namespace oplens::spec {

template <typename T>
struct Written {
  std::optional<T> value;  ///< Absent if it was left out, or could not be read.
  Range range;
  const yaml::Node* node = nullptr;  ///< Null outside YAML.

  explicit operator bool() const { return value.has_value(); }
  const T& operator*() const { return *value; }
  const T* operator->() const { return &*value; }
  /// Its key if it has one, else itself.
  Range keyRange() const { return node && node->key ? node->key->range : range; }
};

using Word = Written<std::string>;
template <typename T>
using WrittenList = Written<std::vector<T>>;

/// The items, or none if the list is absent.
template <typename T>
ArrayRef<T> itemsOf(const WrittenList<T>& list) {
  return list ? ArrayRef<T>(*list) : ArrayRef<T>();
}

struct Arg {
  Word name;
  const Role* role = nullptr;  ///< One of the schema's; null if it could not be read.
  Word typeVar;
  Written<AffineMap> shape;     ///< Of a tensor; over symbols only.
  Written<AffineMap> indexMap;  ///< Of an index attribute.
  /// Absent where the source has no defaults.
  Written<std::vector<int64_t>> defaultIndices;
  Word defaultFn;
  std::vector<const yaml::Node*> idleEntries;  ///< The entries that its role ignores.

  Range range;
  const yaml::Node* node = nullptr;

  bool is(ArgKind kind) const { return role && role->kind == kind; }
  bool isOperand() const { return role && role->kind <= ArgKind::Output; }
  bool isAttribute() const { return role && role->kind > ArgKind::Output; }
  /// 0 for inputs and scalars, 1 for outputs, 2 for attributes: the order that args must keep.
  unsigned group() const { return isAttribute() ? 2 : is(ArgKind::Output) ? 1 : 0; }
  /// For messages.
  StringRef label() const { return name ? StringRef(*name) : "?"; }
};

/// The type of an expression: fixed, a variable, or unknown, which fits everything.
struct BodyType {
  std::optional<ScalarType> fixed;
  std::string variable;

  bool isKnown() const { return fixed || !variable.empty(); }
  std::string str() const { return fixed ? fixed->str() : variable; }
  friend bool operator==(const BodyType&, const BodyType&) = default;
};

struct Expression {
  enum class Kind : uint8_t { Unreadable, Arg, Constant, LoopIndex, Apply };

  Kind kind = Kind::Unreadable;
  /// The arg's name, the constant's text (`7 : i64`), or the function's name as the schema spells
  /// it. Absent when attributes choose the function.
  Word word;
  Written<int64_t> loop;

  const FunctionKind* fnKind = nullptr;  ///< One of the schema's; null if it could not be read.
  std::vector<Word> attributes;          ///< Only a fork has more than one.
  Word typeVar;
  const yaml::Node* idleTypeVar = nullptr;  ///< A `type_var` that this kind of function ignores.
  WrittenList<Expression> operands;
  /// The reader has reported this function, so only its operands are checked.
  bool isReported = false;

  Range range;
  const yaml::Node* node = nullptr;  ///< The mapping that holds the form.

  BodyType type;  ///< Set by `check`.

  /// The name of the function, or of the attribute that chooses it.
  const Word& callee() const { return word || attributes.empty() ? word : attributes.front(); }
  /// The operands that must have one type: all, but for a conversion's and a ternary function's
  /// condition. None if their number is wrong.
  ArrayRef<Expression> meetingOperands() const;
  /// Itself, then its operands from left to right.
  void walk(function_ref<void(const Expression&)> visit) const;
};

struct Assignment {
  Word target;
  Expression value;
};

/// A YAML tag that is not the schema's own spelling for where it stands.
struct OddTag {
  Range range;
  std::optional<Place> place;  ///< If it is on a mapping.
};

struct Definition {
  std::shared_ptr<const Schema> schema;

  Word name;
  Word className;
  Word doc;
  std::vector<Word> implements;
  std::vector<Word> defines;

  WrittenList<Arg> args;
  /// One for each tensor and scalar, in the order of `args`.
  WrittenList<Written<AffineMap>> indexingMaps;
  WrittenList<Written<op::Iterator>> iterators;
  WrittenList<Assignment> assignments;
  /// The author's, by position. Lowering makes up those that are missing or empty.
  std::vector<std::string> loopNames;
  std::vector<std::string> symbolNames;

  Range range;
  const yaml::Node* node = nullptr;
  /// It lies in a Python function or class. It is checked, but the library that OpDSL dumps lacks
  /// it.
  bool isLocal = false;

  std::vector<Fault> faults;
  std::vector<OddTag> oddTags;  ///< None from under an unknown key, or on the wrong form of value.
  std::vector<Note> remarks;    ///< What a reader had to leave out or loosen; `convert` says so.

  /// The result is valid until the next report.
  Fault& report(FaultKind kind, Range where, std::string message) {
    return faults.emplace_back(Fault{.kind = kind, .range = where, .message = std::move(message)});
  }
  template <typename T>
  Fault& report(FaultKind kind, const Written<T>& where, std::string message) {
    Fault& fault = report(kind, where.range, std::move(message));
    fault.node = where.node;
    return fault;
  }
  /// Its text could not be read to the end. Nothing more is checked; the rest serves navigation.
  bool isUnreadable() const;

  /// The first of that name; null if there is none.
  const Arg* findArg(StringRef argName) const;
  /// The tensors and scalars.
  SmallVector<const Arg*> operands() const;
  /// Whether `args` and the role of each could be read.
  bool knowsAllRoles() const;
  bool isRankPolymorphic() const {
    return schema->hasRankPolymorphism() && iterators && iterators->empty();
  }
  /// Whether each arg's role and name could be read: only then is a name surely undeclared.
  bool knowsAllArgs() const;
  bool hasReduction() const;
  /// The number of symbols that most maps list.
  unsigned symbolCount() const;
  /// As the source names them, else `d0` and `s0`.
  std::string loopName(size_t position) const;
  std::string symbolName(size_t position) const;
  /// An index or a size, in those names.
  std::string textOf(const AffineExpr& expr) const;
  BodyType typeOfVariable(const Word& typeVar) const;
  void forEachExpression(function_ref<void(const Expression&)> visit) const;
};

/// What a reader of op definitions gives.
struct Source {
  std::vector<Definition> definitions;
  std::vector<Fault> faults;    ///< Those outside any definition.
  std::vector<Range> comments;  ///< In order, each with its marker.
};

}  // namespace oplens::spec
