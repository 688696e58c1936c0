#pragma once

#include <string>

#include "core/file_settings.h"
#include "core/source/result.h"

namespace oplens::formatter {

/// Op YAML in the layout that OpDSL dumps, with its comments, line ends and byte order mark. Fails
/// on a syntax error, and if yaml-cpp reads other data from the result than from the text.
Result<std::string> formatSpec(StringRef text, const FileSettings& settings);

}  // namespace oplens::formatter
