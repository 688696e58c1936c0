#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/source/edit.h"
#include "core/source/result.h"

namespace oplens::formatter {

/// An aligned line that gets a new indent, which is right only if the line above it is formatted.
struct Realigned {
  Range anchor;  ///< The line of its bracket, or the first of its op.
  Range indent;
};

struct IrEdits {
  std::vector<Edit> edits;  ///< In order, one for each run of white space.
  std::vector<Realigned> realigned;
};

/// Changes only white space, and checks that before it answers. Nothing if the file is already
/// formatted. If `changes` is given, it receives them.
Result<std::optional<std::string>> formatIr(const ir::File& file, std::optional<unsigned> maxWidth,
                                            IrEdits* changes = nullptr);

}  // namespace oplens::formatter
