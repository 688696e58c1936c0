#pragma once

#include <cstddef>

namespace oplens {

/// Also what lets an offset fit in 32 bits.
inline constexpr size_t kMaxFileBytes = size_t{1} << 30;

/// Every recursive reader stops here, so that no later walk can overflow the stack.
inline constexpr unsigned kMaxNesting = 500;

}  // namespace oplens
