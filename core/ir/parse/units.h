#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/file.h"

namespace oplens::ir {

/// Cuts a text before each part for `split-file`, each dump of a log, and each split marker except
/// those inside an op that goes on after them. Sets `range`, `foreignSize`, `part` and `isExcerpt`.
std::vector<Unit> splitIntoUnits(StringRef text);

/// How many more `{` than `}` a part of the text has.
int64_t unclosedBraces(StringRef text, Range part);

}  // namespace oplens::ir
