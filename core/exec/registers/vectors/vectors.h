// The instructions for vectors that are in registers. They keep poison by lane. What each op means
// is defined in core/exec/vector.
#pragma once

#include <cstdint>
#include <vector>

#include "core/exec/registers/compiler.h"
#include "core/exec/registers/vector_op.h"

namespace oplens::exec::registers {

// Each gives false if it has no instruction for the op. All operands and results that are numbers
// or vectors are in registers.

bool compileLaneMoves(Compiler& compiler, const ir::Op& op);
bool compileLaneArithmetic(Compiler& compiler, const VectorOp& site);
bool compileTransfer(Compiler& compiler, const VectorOp& site);

using Positions = std::vector<uint32_t>;

/// `start + sum(index * strides)` for each index of the shape, in row-major order.
Positions positionsOf(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides, int64_t start = 0);
/// Emits `to[n] = from[picks[n]]`.
void emitPicks(Compiler& compiler, const Lanes& from, Positions picks, const Lanes& to);

}  // namespace oplens::exec::registers
