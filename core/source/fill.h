#pragma once

#include <string>

#include "core/source/basics.h"

namespace oplens {

/// Breaks the text at blanks so that its lines end by column `width`; its own line breaks stay.
/// The first line is taken to start in column `start`, and each later one opens with `indent`
/// blanks.
std::string filled(StringRef text, size_t width, size_t start = 0, size_t indent = 0);

}  // namespace oplens
