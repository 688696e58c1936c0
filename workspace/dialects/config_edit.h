#pragma once

#include <optional>
#include <string>

#include "workspace/dialects/survey.h"

namespace oplens::workspace {

/// The text of a sound configuration, with the paths added under `dialects`. It only inserts, so
/// comments and layout stay. Nothing if the result would not say what it should.
std::optional<std::string> withDialectPaths(StringRef text, const DialectPaths& added);

/// The `dialects` key for these paths alone.
std::string dialectsKeyFor(const DialectPaths& paths);

}  // namespace oplens::workspace
