// What the files of this folder share. A vector is a dense `View`, and a lane one of its elements.
#pragma once

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec {

// Each gives null for the ops of other files.
Handler vectorMoveHandler(ir::OpKind kind);
Handler vectorMakerHandler(ir::OpKind kind);
Handler vectorMemoryHandler(ir::OpKind kind);
Handler vectorArithmeticHandler(ir::OpKind kind);

/// A vector of the type of one of the op's results, zeroed; of rank 0 if that is a scalar.
View allocateLanes(Frame& frame, const ir::Op& op, unsigned result = 0);
/// Sets a result to the vector, or to its one lane if the result is a scalar.
void setLanes(Frame& frame, const ir::Op& op, View lanes, unsigned result = 0);
/// A vector as it is, or a scalar as a view of rank 0.
View lanesOf(Frame& frame, const ir::Use& use);
/// A vector of `i1` that decides what happens next, and so must be defined.
const View& definedMask(Frame& frame, const ir::Use& use);
/// A transfer's mask is in the order of the source, and lacks the dims that are broadcast. This is
/// a strided view of it in the shape of the vector.
View maskInVectorOrder(const ir::Op& transfer, const View& mask, ArrayRef<int64_t> shape);
inline bool isSet(const View& mask, int64_t position) {
  return mask.data()[position] != std::byte{0};
}

/// A matrix that a flat vector holds column by column, with the columns as its first dim. `rows`
/// and `columns` name attributes.
View columnsOf(Frame& frame, const ir::Use& matrix, StringRef rows, StringRef columns);

/// A slice with steps of 1.
View boxOf(const View& view, ArrayRef<int64_t> offsets, ArrayRef<int64_t> sizes);
/// Copies between views that have the same shape and type in any valid op.
void copyLanes(const ir::Op& op, const View& from, const View& to);

}  // namespace oplens::exec
