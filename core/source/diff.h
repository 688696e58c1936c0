#pragma once

#include <string>
#include <vector>

#include "core/source/edit.h"
#include "core/source/range_set.h"

namespace oplens {

/// Edits, in order, that turn `before` into `after`. Each is as short as its changed lines allow
/// and never splits a character or a CRLF.
std::vector<Edit> editsBetween(StringRef before, StringRef after);

/// The lines of `after` that `before` lacks, without their breaks, which are not compared.
RangeSet changedLines(StringRef before, StringRef after);

/// What `diff -u` prints and `patch -p0` takes; empty when the texts are equal.
std::string unifiedDiff(StringRef path, StringRef before, StringRef after);

}  // namespace oplens
