// The shape rules of the vector ops, for the parser, the verifier and the executor.
#pragma once

#include <optional>

#include "core/ir/tree.h"

namespace oplens::ir {

/// One dim of a vector: `4`, or `[4]` if it is scalable.
struct VectorDim {
  int64_t size = 1;
  bool isScalable = false;

  std::string str() const;
  friend bool operator==(VectorDim, VectorDim) = default;
};
using VectorDims = SmallVector<VectorDim, 4>;

/// Empty for a type that is no vector.
VectorDims dimsOf(Type vector);
Type vectorOf(TypeContext& types, ArrayRef<VectorDim> dims, Type element);
/// With no dims, the element itself.
Type vectorOrElementOf(TypeContext& types, ArrayRef<VectorDim> dims, Type element);
Type maskOf(TypeContext& types, ArrayRef<VectorDim> dims);

// These two give null if the operands do not fit.
Type outerProductOf(TypeContext& types, Type lhs, Type rhs);
Type shuffleOf(TypeContext& types, Type source, size_t positions);

/// The op's `kind`, such as "minsi"; "add" if it has none.
StringRef combiningKindOf(const Op& op);
/// The op by which a kind combines two such elements, if it can.
std::optional<ScalarOp> combinerOf(StringRef kind, ScalarType element);

/// `vector.transfer_read` or `vector.transfer_write`.
bool isTransfer(const Op& op);
/// The `permutation_map` that a transfer may leave out: the last dims of the source, in order.
/// Nothing if the source has too few.
std::optional<AffineMap> defaultTransferMap(Type source, Type vector);
/// A transfer's mask has the dims of the vector that are not broadcast, in the order of the source.
/// It is `vector<1xi1>` if there are none. Nothing if the map does not fit the vector.
std::optional<VectorDims> transferMaskDims(const AffineMap& map, Type vector);

/// A transfer with its defaults filled in. With the map `(d0, d1, d2) -> (d2, 0, d1)`, `sourceDims`
/// is {2, nothing, 1}. If the source holds vectors, their dims follow these in `vector`.
struct Transfer {
  Type vector;
  AffineMap map;
  /// For each result of the map, the dim of the source that it walks; nothing if it is broadcast.
  SmallVector<std::optional<unsigned>, 4> sourceDims;
  SmallVector<bool, 4> inBounds;
};
/// The op must be sound.
Transfer transferOf(const Op& op);

/// The loops of a `vector.contract`.
struct Contraction {
  /// For the lhs, the rhs and the accumulator: the loop that indexes each of its dims.
  SmallVector<unsigned, 4> loopsOf[3];
  VectorDims loops;
  SmallVector<bool, 4> isReduction;
};
/// The op must be sound.
Contraction contractionOf(const Op& op);
/// "parallel", from a string or from a `#vector.iterator_type<parallel>`.
StringRef iteratorNameOf(Attr iterator);

bool isMaskable(const Op& op);
/// By an operand of its own, or by a `vector.mask` around it.
bool isMasked(const Op& op);
/// The dims of the mask that `vector.mask` must give a sound op; nothing if it cannot be masked.
std::optional<VectorDims> maskDimsOf(const Op& masked);
/// The op in the region of a `vector.mask`; null if there is only a `vector.yield`, or nothing.
const Op* maskedOpOf(const Op& mask);

}  // namespace oplens::ir
