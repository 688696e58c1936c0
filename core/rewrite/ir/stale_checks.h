#pragma once

#include <vector>

#include "core/source/diagnostic.h"
#include "core/types/release.h"

namespace oplens::rewrite {

/// The FileCheck lines of a migrated text that expect an op or a spelling which the release no
/// longer prints, or a Linalg op of the original of which none is left.
std::vector<Note> findStaleChecks(StringRef original, StringRef text, Release release);

}  // namespace oplens::rewrite
