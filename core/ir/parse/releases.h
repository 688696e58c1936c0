#pragma once

#include <vector>

#include "core/ir/parse/cursor.h"

namespace oplens::ir {

/// Every op of a unit, nested ones too, taken to be of the newest release.
struct ReadOps {
  std::vector<Op*> ops;
  ReleaseSet fitting = ReleaseSet::all();  ///< The releases that have all their names.
};

/// The parser reads the spellings of all releases at once. This then picks the release of the unit
/// and of each of its ops, and reports the names and spellings that it does not read.
void settleReleases(Cursor& in, const ReadOps& read, const Options& options);

}  // namespace oplens::ir
