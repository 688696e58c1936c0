#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lsp/features/analysis.h"

namespace oplens::lsp {

/// Something that Evaluate can run. Its kind, name and occurrence identify it across edits.
struct Target {
  enum class Kind : uint8_t { Entry, Comment, Op };

  Kind kind = Kind::Entry;
  std::string name;
  unsigned occurrence = 0;
  Range range;
  Range anchor;  ///< Where its lens stands.
};

/// Those of one kind, in the order of the text.
std::vector<Target> targetsOf(StringRef text, const Analysis& analysis, Target::Kind kind);

}  // namespace oplens::lsp
