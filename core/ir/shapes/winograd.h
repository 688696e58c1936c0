// The shape rules of the Winograd transforms. Any size may be `kDynamic`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/ir/tree.h"
#include "core/source/result.h"

namespace oplens::ir {

/// F(m, r): each tile gives `m` outputs of a filter with `r` taps.
struct WinogradSize {
  int64_t m = 0;
  int64_t r = 0;

  int64_t tile() const { return m + r - 1; }
};

/// Nothing if `m` or `r` is absent or unsound.
std::optional<WinogradSize> winogradSizeOf(const Op& op);

/// The output shape of the transform of that kind, or why it cannot take this input. The input has
/// rank 6 for the output transform and rank 4 for the others. If `output` is given, the input
/// transform skips the dims in which its tiles have size 1.
Result<SmallVector<int64_t, 6>, std::string> winogradShape(OpKind kind, WinogradSize size,
                                                           ArrayRef<int64_t> input,
                                                           ArrayRef<int64_t> output = {});

}  // namespace oplens::ir
