// The formatter's entry, for IR and for op YAML.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/edit.h"
#include "core/source/range_set.h"
#include "core/source/result.h"

namespace oplens::formatter {

/// The text in oplens's layout, checked to mean what it did; or why it must be left alone.
/// A language that cannot be formatted comes back unchanged.
Result<std::string> format(StringRef text, const FileSettings& settings);
/// The same, but nothing in place of a copy of a text that stays as it is.
Result<std::optional<std::string>> formatIfNeeded(StringRef text, const FileSettings& settings);

/// The same as short edits, in order. With `only`, just those on the lines that it touches.
Result<std::vector<Edit>> formatEdits(StringRef text, const FileSettings& settings,
                                      std::optional<Range> only = std::nullopt);
/// Just those on some whole lines. Lines that are aligned with each other move only if all of them
/// are chosen.
Result<std::vector<Edit>> formatLines(StringRef text, const FileSettings& settings,
                                      const RangeSet& lines);

}  // namespace oplens::formatter
