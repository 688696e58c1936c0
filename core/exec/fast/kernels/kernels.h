// Every kernel. `n0`, `n1` and `n2` stand for `Parameters::numbers`.
#pragma once

#include "core/exec/fast/kernels/kernel.h"

namespace oplens::exec::fast {

// Moving values. An element in memory has 1, 2, 4 or 8 bytes, and takes the smallest lane it fits.

/// From elements that lie `n0` bytes apart, or next to each other if `isDense`.
Kernel loadKernel(size_t bytes, bool isDense);
Kernel storeKernel(size_t bytes, bool isDense);
/// From `a`, at the byte offsets in the wide strip `b`.
Kernel gatherKernel(size_t bytes);
/// Repeats the one value at `a`.
Kernel splatKernel(Lane lane);
/// Counts up from the `int64_t` at `a`.
Kernel countKernel(Lane lane);
/// Extends with zeros, truncates or copies.
Kernel resizeKernel(Lane from, Lane to);
/// `a`, which is narrow, chooses between `b` and `c`.
Kernel selectKernel(Lane lane);

/// The kernels of an op whose operands and result share a lane; null if it has none.
struct Arithmetic {
  Kernel lanewise;
  /// For a commutative op: reduces the strip `a`, in order, into the accumulator at `out`.
  Kernel fold;
};

/// A comparison gives a narrow 1 if the relation of `a` to `b` is among those in `n0`.
enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

// Integers as wide as their lane. Shifts and divisions rely on a guard before them.

Arithmetic integerKernels(ScalarOp op, Lane lane);
Kernel compareIntegersKernel(Lane lane, bool isSigned);
/// Copies bit `n0 - 1` into those above it.
Kernel signExtendKernel(Lane lane);
/// For narrow values below 2^31 and the divisor `n0`: the quotient is `(a * n1) >> (32 + n2)`.
Kernel divideByConstantKernel(bool wantsRemainder);
/// Fails unless `n0 <= a <= n1`, unsigned.
Kernel rangeGuardKernel(Lane lane);
/// Fails if `a` is `n0` and `b` is -1.
Kernel overflowGuardKernel(Lane lane);

// `f32` in narrow lanes, `f64` in wide ones.

Arithmetic floatKernels(ScalarOp op, Lane lane);
Kernel compareFloatsKernel(Lane lane);
/// Calls `libm`.
Kernel libmKernel(Lane lane);
/// From `f32` to `f64`, or back.
Kernel convertFloatKernel(Lane to);
/// From `f16` or `bf16` to `f32`, and back with rounding.
Kernel decodeKernel(FloatFormat format);
Kernel encodeKernel(FloatFormat format);
/// A narrow integer must be signed.
Kernel integerToFloatKernel(Lane from, bool isSigned, Lane to);
Kernel floatToIntegerKernel(Lane from, Lane to, bool isSigned);
/// Fails unless `low < a < high`.
Kernel floatGuardKernel(Lane lane);

/// Any op, on wide lanes, one value at a time through the exact engine's `apply`.
Kernel interpretKernel();

/// A block of `out[i][j] += a[i][k] * b[k][j]`, with `k` rising, over `count` steps of `k`. The
/// block has `n0` rows and `n1` columns, which are rounded up to these multiples; a row of `a` has
/// `n2` values, and a row of `b` or `out` has `productPitch(n1)`.
Kernel productKernel(bool isFloat, Lane lane);
inline constexpr size_t kProductRows = 6;
inline constexpr size_t kProductColumns = 16;
/// An odd number of cache lines, so that the rows of a column do not evict each other.
constexpr size_t productPitch(size_t columns) {
  return (((columns + kProductColumns - 1) / kProductColumns) | 1) * kProductColumns;
}

}  // namespace oplens::exec::fast
