#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/file.h"

namespace oplens::ir {

/// Cuts a text before each part for `split-file`, and before each split marker except those inside
/// an op that goes on after them. Sets only `range`, `foreignSize` and `part`.
std::vector<Unit> splitIntoUnits(StringRef text);

/// How many more `{` than `}` a part of the text has.
int64_t unclosedBraces(StringRef text, Range part);

}  // namespace oplens::ir
