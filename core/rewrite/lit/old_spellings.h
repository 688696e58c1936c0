// Text other than op names that a release no longer prints. `before` is the shape of the lines
// that a `-SAME` line continues.
#pragma once

#include <optional>

#include "core/rewrite/lit/check_line.h"
#include "core/types/release.h"

namespace oplens::rewrite {

/// Replaces those that have one new spelling.
void respellCheck(CheckLine& line, StringRef before, Release release);

std::optional<Range> findOldSpelling(const CheckLine& line, StringRef before, Release release);

}  // namespace oplens::rewrite
