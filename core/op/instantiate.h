// Gives an op its operand types and attribute values. Checks, hovers, generalization and execution
// all start from the result, which is why they agree.
//
// For `matmul` on 2x16xi8, 16x3xf32 and 2x3xf32, the `Instance` has loops of the sizes 2, 3 and 16,
// an implicit cast from i8 to f32, and the body `sitofp`, `mulf`, `addf`. With 8x3xf32 as the
// second operand, the result is a `Refusal` of the kind `ShapeMismatch`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/op/structured_op.h"
#include "core/types/type.h"

namespace oplens::op {

struct OperandType {
  ScalarType element;
  bool shaped = false;
  SmallVector<int64_t, 4> shape;  ///< May hold `kDynamic`.
};

/// A value given to one of the op's attributes.
struct AttributeValue {
  std::string name;
  std::string fn;  ///< Spelled as in any release.
  SmallVector<int64_t, 3> indices;
};

struct Arguments {
  SmallVector<OperandType, 4> operands;
  /// Those left out take their defaults; one that the op does not define is ignored.
  SmallVector<AttributeValue, 2> attributes;
  /// The op's own `indexing_maps`, in the place of its definition's.
  std::optional<std::vector<AffineMap>> indexingMaps;
  Release release = kNewestRelease;
  /// How many of the operands were written as inputs, where the text tells.
  std::optional<unsigned> inputCount;

  const AttributeValue* findAttribute(StringRef name) const;
};

struct OperandDim {
  unsigned operand = 0;
  unsigned dim = 0;
};

/// One reason why the op cannot be instantiated, worded in the op's own terms.
struct Refusal {
  enum class Kind : uint8_t {
    OperandCount,
    FunctionAttribute,
    IndexAttribute,
    IndexingMaps,
    OperandRank,
    ShapeMismatch,
    ElementType,
  };

  Kind kind = Kind::OperandCount;
  std::string message;
  std::optional<unsigned> operand;       ///< The one at fault.
  std::optional<unsigned> otherOperand;  ///< The one it contradicts.
  std::string otherMessage;              ///< For a note there.
  std::string attribute;                 ///< The one at fault.
  std::string suggestion;                ///< The function that a misspelled one is close to.
};

/// A conversion that the body applies without the IR showing it.
struct ImplicitCast {
  std::optional<unsigned> operand;  ///< Set if it converts an operand's element directly.
  const ScalarFn* fn = nullptr;
  std::optional<unsigned> attribute;  ///< The attribute that chose `fn`.
  ScalarType from;
  ScalarType to;
};

struct LoopInstance {
  Loop loop;
  int64_t size = kDynamic;
  OperandDim source;  ///< The first operand dim that is indexed by this loop alone.
};

struct Instance {
  std::vector<LoopInstance> loops;
  /// For each operand; free of symbols.
  std::vector<AffineMap> maps;
  /// The value in force for each attribute of the op, in its order.
  std::vector<AttributeValue> attributes;
  /// Absent if the body is a region, uses a fork's function that has no formula, or applies a
  /// function to an opaque type.
  std::optional<ScalarProgram> body;
  std::string undefinedFunction;  ///< The fork's function that has no formula, if any.
  std::vector<ImplicitCast> casts;
  /// Static sizes that contradict each other, which MLIR lets pass because a loop is dynamic.
  std::optional<Refusal> uncheckedMismatch;
};

/// The first refusal, in the order of `Refusal::Kind`, or the concrete op.
Result<Instance, Refusal> instantiate(const StructuredOp& op, const Arguments& arguments);

}  // namespace oplens::op
