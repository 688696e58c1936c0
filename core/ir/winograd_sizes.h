#pragma once

#include <array>
#include <cstdint>

#include "core/source/basics.h"

namespace oplens::ir {

struct NamedWinogradSize {
  StringRef name;
  int64_t m;
  int64_t r;
};

/// In the order of MLIR's `fmr` attribute.
inline constexpr auto kWinogradSizes =
    std::to_array<NamedWinogradSize>({{"F_2_3", 2, 3}, {"F_4_3", 4, 3}, {"F_2_5", 2, 5}});

}  // namespace oplens::ir
