#pragma once

#include <string>
#include <vector>

#include "core/source/result.h"

namespace oplens::rewrite {

/// A whole text after a rewrite.
struct Rewritten {
  std::string text;
  size_t changeCount = 0;
  /// What was left undone, and why.
  std::vector<Problem> leftovers;
};

}  // namespace oplens::rewrite
