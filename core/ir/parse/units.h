#pragma once

#include <cstdint>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir {

/// Cuts a text before each `// -----` line, except those inside an op that goes on after them.
std::vector<Range> splitIntoUnits(StringRef text);

/// How many more `{` than `}` a part of the text has.
int64_t unclosedBraces(StringRef text, Range part);

}  // namespace oplens::ir
