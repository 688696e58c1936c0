// What a Python expression stands for, as far as OpDSL is concerned.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/affine/affine_expr.h"
#include "core/source/range.h"
#include "core/spec/vocabulary.h"
#include "core/types/scalar_fn.h"

namespace oplens::spec::python {

struct Parameter;

/// Shorthands can double an expression on every line, so its size needs a limit of its own.
inline constexpr size_t kMaxTerms = 10'000;

/// Cheap to copy: the parts are shared.
struct Value {
  enum class Kind : uint8_t {
    Opaque,  ///< Only running the file would tell.
    None,
    Integer,
    Float,
    String,
    Sequence,
    Module,     ///< OpDSL's own, or a package above it.
    Namespace,  ///< `S`, `D`, `TV`, `UnaryFn` and the like, by `name`.
    Builtin,    ///< `TensorDef`, `domain` and the like, by `name`.
    TypeVar,
    Interface,
    Flag,      ///< An item of `defines`.
    Function,  ///< By `name`, or chosen by the attribute `parameter`.
    Reducer,   ///< `ReduceFn.add`, or with its loops as parts `ReduceFn.add[D.k]`.
    Declared,  ///< A tensor or an index attribute; a function attribute is a `Function`.

    // Index expressions.
    Symbol,
    Loop,
    IndexConstant,
    IndexOperation,

    // Expressions of the body.
    Scalar,
    Element,    ///< Of the tensor `parameter`; the parts are the indices.
    Constant,   ///< `name` is its attribute text.
    LoopIndex,  ///< Of its one part.
    Apply,      ///< A function, named as above, of its parts; a conversion's first is the type.
    Reduction,  ///< The parts are the reducer and what it reduces.
  };

  Kind kind = Kind::Opaque;
  Range range;
  std::string name;
  Range nameRange;
  int64_t integer = 0;
  double real = 0;
  AffineKind operation = AffineKind::Add;
  std::optional<FnKind> fnKind;  ///< Absent for an unknown member of `ArithFn`.
  std::shared_ptr<const Parameter> parameter;

  bool is(Kind other) const { return kind == other; }
  bool isNumber() const { return is(Kind::Integer) || is(Kind::Float); }
  bool isIndex() const { return kind >= Kind::Symbol && kind <= Kind::IndexOperation; }
  bool isBodyExpression() const { return kind >= Kind::Scalar; }

  static Value named(Kind kind, StringRef name, Range range);
  static Value ofInteger(int64_t integer, Range range);

  ArrayRef<Value> parts() const { return parts_ ? ArrayRef(parts_->values) : ArrayRef<Value>(); }
  bool hasParts() const { return parts_ != nullptr; }
  /// How many values it holds at any depth, a declaration's sizes among them.
  size_t terms() const;
  /// Throws `Refusal` past the limits on depth and size.
  Value with(std::vector<Value> parts) const;
  /// Itself, then its parts from left to right.
  void walk(function_ref<void(const Value&)> visit) const;

  /// Code that was stepped over may have changed this list, under any of its names.
  void spoil() const;
  bool isSpoiled() const { return parts_ && parts_->isSpoiled; }
  bool isList = false;  ///< Of a sequence: not a tuple.

  /// For messages: "a number", "a loop".
  StringRef noun() const;

 private:
  struct Parts {
    std::vector<Value> values;
    size_t terms = 0;
    unsigned depth = 0;
    bool isSpoiled = false;
  };

  std::shared_ptr<Parts> parts_;
};

/// What `TensorDef` and its kin declare.
struct Parameter {
  std::string name;  ///< Empty until it is the default of a parameter.
  Range nameRange;
  Range range;
  ArgKind kind = ArgKind::Input;
  std::optional<Value> typeVar;
  /// A tensor's shape, or an index attribute's symbols.
  std::vector<Value> sizes;
  std::optional<Value> indexDims;
  std::optional<Value> defaultValue;
};

}  // namespace oplens::spec::python
