#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/source/edit.h"
#include "core/source/result.h"

namespace oplens::formatter {

/// Changes only white space, and checks that before it answers. If `edits` is given, it receives
/// the changes in order, one for each run of white space.
Result<std::string> formatIr(const ir::File& file, std::optional<unsigned> maxWidth,
                             std::vector<Edit>* edits = nullptr);

}  // namespace oplens::formatter
