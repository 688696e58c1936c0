#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace oplens::exec::fast {

/// Zeroed scratch memory that starts on a cache line.
class AlignedBytes {
 public:
  explicit AlignedBytes(size_t bytes) : lines_(bytes / sizeof(Line) + 1) {}

  std::byte* data() { return lines_.front().bytes.data(); }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::vector<Line> lines_;
};

}  // namespace oplens::exec::fast
