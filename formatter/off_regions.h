#pragma once

#include <vector>

#include "core/source/range.h"

namespace oplens::formatter {

/// Whether the comment holds `oplens:` and then these words.
bool asks(StringRef comment, StringRef first, StringRef second = {});

/// The lines between `oplens: fmt off` and `oplens: fmt on`, in order and without their last line
/// break. A comment that follows code counts its own line among them.
std::vector<Range> offRegions(StringRef text, ArrayRef<Range> comments);

}  // namespace oplens::formatter
