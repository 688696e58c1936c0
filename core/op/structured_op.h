// What a structured op computes; formula.h shows an example. Every source lowers to this model:
// YAML of each generation, OpDSL, `.tc`, the built-in library and `linalg.generic`. It holds only
// sound ops: readers report faults instead. Ranges are in the text that the op was read from; those
// of a built-in op mean nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/affine/affine_map.h"
#include "core/source/range.h"
#include "core/types/scalar_fn.h"

namespace oplens::op {

enum class Role : uint8_t { Input, Scalar, Output };
enum class Iterator : uint8_t { Parallel, Reduction };

using oplens::nameOf;
/// "parallel", "reduction".
StringRef nameOf(Iterator iterator);
/// The meaning of `I32`, `I64`, `F32` and `F64`.
std::optional<ScalarType> predefinedType(StringRef typeVar);

inline constexpr llvm::StringLiteral kContractionInterface = "LinalgContractionOpInterface";
inline constexpr llvm::StringLiteral kConvolutionInterface = "LinalgConvolutionOpInterface";
inline constexpr llvm::StringLiteral kFillInterface = "LinalgFillOpInterface";

struct Operand {
  std::string name;
  Role role = Role::Input;
  std::string typeVar;
  /// The declared sizes, over symbols. They state intent: no op enforces them.
  std::optional<std::vector<AffineExpr>> shape;
  /// Over the op's loops and symbols.
  AffineMap indexing;
  Range range;
  /// What the op's own `indexing_maps` may put in the place of `indexing`; empty for no limit.
  std::vector<AffineMap> allowedIndexings;
};

struct Attribute {
  enum class Kind : uint8_t { Index, Function };

  std::string name;
  Kind kind = Kind::Function;

  std::vector<unsigned> symbols;        ///< Those that an index attribute's values replace.
  std::vector<int64_t> defaultIndices;  ///< Empty if it has no default and must be given.

  FnKind fnKind = FnKind::Type;
  std::string defaultFn;  ///< Spelled as in the newest release.

  Range range;

  // Set if a fork declares its kind, and `fnKind` is therefore `Other`.
  std::string ownKind;  ///< `round_mode_attr`.
  std::vector<std::string> ownValues;
  /// It is meant for the compiler's passes, so the body need not name it.
  bool isForPasses = false;

  bool isBoolean() const { return ownValues == std::vector<std::string>{"true", "false"}; }
};

/// A scalar expression, before types are known.
struct Expr {
  enum class Kind : uint8_t { Operand, Constant, LoopIndex, Apply };

  Kind kind = Kind::Operand;
  unsigned position = 0;  ///< Of the operand or the loop.
  ScalarConstant constant;

  FnKind fnKind = FnKind::Unary;
  /// Spelled as in the newest release; empty when `attribute` chooses the function.
  std::string fnName;
  std::optional<unsigned> attribute;
  std::string typeVar;  ///< What a conversion yields.
  std::vector<Expr> operands;

  Range range;

  std::string ownKind;  ///< The fork's name for a `fnKind` of `Other`.
  /// In a fork, the attributes that the call names after `attribute`.
  std::vector<unsigned> furtherAttributes;

  /// Whether this call, or one below it, names the attribute.
  bool usesAttribute(unsigned attributePosition) const;

  static Expr operand(unsigned position) { return {.kind = Kind::Operand, .position = position}; }
  static Expr binary(StringRef fn, Expr lhs, Expr rhs);
};

/// A function that a fork of the format adds, or puts in the place of upstream's.
struct OwnFunction {
  std::string name;
  FnKind kind = FnKind::Unary;
  /// Its operands stand for the function's. Without it the op can be checked but not evaluated.
  std::optional<Expr> body;
  std::string ownKind;  ///< The fork's name for a `kind` of `Other`.
};

struct Loop {
  std::string name;
  Iterator iterator = Iterator::Parallel;
};

struct StructuredOp {
  std::string name;  ///< Without the dialect.
  std::string className;
  std::optional<std::string> doc;
  std::vector<std::string> implements;
  std::vector<std::string> defines;

  std::vector<Operand> operands;  ///< Inputs and scalars, then outputs.
  std::vector<Attribute> attributes;
  std::vector<std::string> symbols;  ///< Their names, by position.
  std::vector<Loop> loops;
  /// It has no loops of its own and is elementwise at the rank of its first output.
  bool rankPolymorphic = false;

  /// The value of each output. Empty when the IR wrote a region instead.
  std::vector<Expr> body;
  /// The `ir::Region`, if the IR wrote one. It is untyped, since this layer must not know IR.
  const void* region = nullptr;
  std::shared_ptr<const std::vector<OwnFunction>> ownFunctions;

  Range range;

  unsigned inputCount() const {
    return static_cast<unsigned>(llvm::count_if(
        operands, [](const Operand& operand) { return operand.role != Role::Output; }));
  }
  unsigned outputCount() const { return static_cast<unsigned>(operands.size()) - inputCount(); }
  /// Whether an `indexing_maps` attribute replaces the maps of the definition.
  bool takesOwnMaps() const {
    return llvm::any_of(operands,
                        [](const Operand& operand) { return !operand.allowedIndexings.empty(); });
  }
  bool hasInterface(StringRef interface) const { return llvm::is_contained(implements, interface); }
  const OwnFunction* findOwnFunction(StringRef fnName, FnKind kind, StringRef ownKind = {}) const;
  const Attribute* findAttribute(StringRef attributeName) const {
    for (const Attribute& attribute : attributes) {
      if (attribute.name == attributeName) return &attribute;
    }
    return nullptr;
  }
};

}  // namespace oplens::op
