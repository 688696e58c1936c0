#pragma once

#include "core/ir/parse/cursor.h"

namespace oplens::ir {

/// The parser reads the spellings of all releases at once. This then picks the release of the unit
/// and of each of its ops, and reports the names and spellings that it does not read.
void settleReleases(Cursor& in, ArrayRef<Op*> ops, const Options& options);

}  // namespace oplens::ir
