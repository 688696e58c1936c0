#pragma once

#include <vector>

#include "core/source/diagnostic.h"
#include "core/types/release.h"

namespace oplens::rewrite {

/// The FileCheck lines that expect an op or a spelling which the release no longer prints.
std::vector<Note> findStaleChecks(StringRef text, Release release);

}  // namespace oplens::rewrite
