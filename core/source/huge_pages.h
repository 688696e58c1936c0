#pragma once

#include <cstddef>

namespace oplens {

inline constexpr size_t kHugePage = size_t{2} << 20;

/// A hint for memory that has not been touched yet. Faulting a large block in 4 KB at a time takes
/// longer than most work on it.
void preferHugePages(void* data, size_t bytes);

}  // namespace oplens
