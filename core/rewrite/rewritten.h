#pragma once

#include <string>
#include <vector>

#include "core/source/diagnostic.h"

namespace oplens::rewrite {

/// A whole text after a rewrite. Each rewrite says which text the notes point into.
struct Rewritten {
  std::string text;
  std::vector<Note> leftovers;  ///< What was left undone, and why.
  std::vector<Note> warnings;   ///< What was made up, or changed its meaning a little.
  size_t rewrittenChecks = 0;   ///< FileCheck lines.
};

}  // namespace oplens::rewrite
