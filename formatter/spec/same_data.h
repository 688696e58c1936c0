// The formatter's check on itself, through a YAML library that had no part in the formatting.
#pragma once

#include <cstddef>
#include <optional>

#include "core/source/basics.h"

namespace oplens::formatter {

/// The position of the first document that differs in more than layout, the order of keys or the
/// spaces in a map, or that yaml-cpp cannot read. Both texts should have `documentCount` documents,
/// nested no deeper than `kMaxNesting`.
std::optional<size_t> firstChangedDocument(StringRef before, StringRef after, size_t documentCount);

}  // namespace oplens::formatter
