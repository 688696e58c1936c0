#pragma once

#include <cstdint>

#include "core/source/range.h"

namespace oplens::exec {

inline constexpr uint64_t kDefaultMemoryLimit = uint64_t{2} << 30;

/// The bytes that one run holds.
struct MemoryBudget {
  uint64_t limit = kDefaultMemoryLimit;
  uint64_t used = 0;
  uint64_t peak = 0;

  /// False, with nothing taken, if that would pass the limit.
  bool take(uint64_t bytes);

  // These throw `Stop`. `what` is the subject of "needs ...".
  void require(uint64_t bytes, Range where, StringRef what);
  [[noreturn]] void refuse(Range where, StringRef what, double bytes) const;
};

}  // namespace oplens::exec
