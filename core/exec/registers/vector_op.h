// What both the instructions and the loop nests read from a vector op before it runs.
#pragma once

#include <optional>

#include "core/exec/run_context.h"
#include "core/ir/tree.h"

namespace oplens::exec::registers {

/// An op together with the `vector.mask` around it, if there is one.
struct VectorOp {
  const ir::Op& op;
  /// The `vector.mask`, or else the op. It has the results.
  const ir::Op& outer;
  const ir::Use* mask = nullptr;

  /// Nothing for a `vector.mask` that has a passthru, or holds an op that it cannot mask here.
  static std::optional<VectorOp> of(const ir::Op& op);
  const ir::Value& result() const { return outer.results.front(); }
};

/// A transfer, a load or a store, on a tensor or a memref of numbers.
struct VectorAccess {
  struct Dim {
    std::optional<unsigned> source;  ///< The dim of the base that it walks, unless it is broadcast.
    bool mayLeave = false;           ///< Whether lanes past the end are skipped.
    std::optional<unsigned> ofMask;
  };

  const ir::Use* base = nullptr;
  ArrayRef<ir::Use> indices;
  const ir::Value* vector = nullptr;
  bool writes = false;
  SmallVector<Dim, 4> dims;
  const ir::Value* mask = nullptr;
  /// What a read gives for the lanes that it skips: a number, or a vector.
  const ir::Value* padding = nullptr;

  static std::optional<VectorAccess> of(const VectorOp& site);
};

/// A reduction or a contraction: `result = combiner(result, term)` at each point, in loop order,
/// where the term is a lane of the one input, or the product of the lanes of two.
struct VectorReduction {
  struct Operand {
    const ir::Value* value = nullptr;
    SmallVector<unsigned, 4> loops;  ///< The loop that indexes each dim.
  };

  Indices sizes;
  SmallVector<Operand, 2> inputs;
  /// With no value, it starts at the combiner's identity.
  Operand accumulator;
  SmallVector<unsigned, 4> reducedLoops;
  ScalarType element;
  ScalarOp combiner = ScalarOp::AddI;

  static std::optional<VectorReduction> of(const RunContext& context, const VectorOp& site);
  ScalarOp multiplier() const { return element.isFloat() ? ScalarOp::MulF : ScalarOp::MulI; }
  /// For inputs that are narrower than the result.
  ScalarOp widener() const { return element.isFloat() ? ScalarOp::ExtF : ScalarOp::ExtSI; }
};

/// The result of an op that only picks lanes of its first operand: a broadcast, a transposition, an
/// extraction at a fixed place, or a cast that adds or drops dims of size 1.
struct Rearrangement {
  /// For each dim of the source: where the result starts in it, and the result's dim that walks it.
  struct Dim {
    int64_t offset = 0;
    std::optional<unsigned> walker;
  };

  SmallVector<Dim, 4> dims;
  bool usesAllLanes = true;

  static std::optional<Rearrangement> of(const RunContext& context, const ir::Op& op);
};

/// The box of lanes that `vector.insert` or `insert_strided_slice` replaces, if its place is fixed.
struct Insertion {
  Indices offsets;
  Indices sizes;

  static std::optional<Insertion> of(const RunContext& context, const ir::Op& op);
};

/// Of `vector.extract` or `vector.insert`, with `kDynamic` for each operand. Nothing if a fixed one
/// is outside the shape.
std::optional<Indices> positionOf(const ir::Op& op, ArrayRef<int64_t> shape);

/// Whether `vector.outerproduct` is a fused multiply-add.
bool isFused(const ir::Op& outerProduct);

}  // namespace oplens::exec::registers
