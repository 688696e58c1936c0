// What the lowering of integers, floats and whole bodies share.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/Support/MathExtras.h>

#include "core/exec/fast/graph.h"

namespace oplens::exec::fast {

inline uint64_t allBitsOf(ScalarType type) { return llvm::maxUIntN(type.width()); }
inline Lane laneFor(uint64_t bound) { return llvm::isUInt<32>(bound) ? Lane::Narrow : Lane::Wide; }
inline Lane laneOf(ScalarType type) { return laneFor(allBitsOf(type)); }

/// An integer or a float of the body; not a complex number.
struct Value {
  NodeId node = 0;
  ScalarType type;
  /// Its bits, read as unsigned, are at most this. Index arithmetic mostly stays small, and then
  /// runs in narrow lanes, where vector instructions can multiply and divide.
  uint64_t bound = 0;

  static Value any(NodeId node, ScalarType type) { return {node, type, allBitsOf(type)}; }
  bool mayBeNegative() const { return bound > allBitsOf(type) / 2; }
};

/// An op of the body, with its operands lowered.
struct Application {
  ScalarOp op = ScalarOp::AddI;
  ScalarType type;
  ArrayRef<Value> operands;
  uint32_t predicate = 0;
};

class GraphBuilder {
 public:
  Graph graph;

  NodeId add(Node node);
  NodeId call(Kernel kernel, Lane lane, ArrayRef<NodeId> operands,
              const Parameters& parameters = {});
  /// A call that is exactly this op on the lane's own type.
  NodeId arithmetic(ScalarOp op, Arithmetic kernels, Lane lane, ArrayRef<NodeId> operands);
  NodeId bits(uint64_t value, Lane lane);
  Value constant(uint64_t value, ScalarType type) {
    return {bits(value, laneFor(value)), type, value};
  }
  std::optional<uint64_t> constantOf(const Value& value) const;
  /// Converts the value to that lane. A lane that is too narrow keeps the low bits.
  NodeId in(Lane lane, const Value& value);

  /// Lowers the op to its own kernel if it has one, else through the exact engine.
  Value apply(const Application& application);
  Value apply(ScalarOp op, const Value& a, const Value& b) { return apply({op, a.type, {a, b}}); }

 private:
  Value select(const Application& application);
  Value interpret(const Application& application);
};

/// The set of `Relation`s for which the comparison holds.
uint64_t relationsOf(IntPredicate predicate);
/// The value, sign-extended to the whole lane.
NodeId signExtended(GraphBuilder& builder, Lane lane, const Value& value);
/// Clears the node's bits above the width of the type.
Value truncated(GraphBuilder& builder, NodeId node, ScalarType type);

// These give nothing if the op has no kernel.

/// An op that takes and gives integers.
std::optional<Value> lowerIntegerOp(GraphBuilder& builder, const Application& application);
/// An op that takes or gives a float.
std::optional<Value> lowerFloatOp(GraphBuilder& builder, const Application& application);

}  // namespace oplens::exec::fast
