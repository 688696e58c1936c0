#pragma once

#include <optional>
#include <string>

#include "workspace/dialects/survey.h"

namespace oplens::workspace {

/// Quoted where YAML needs that. The text is not empty.
std::string yamlScalar(StringRef text);

bool hasKey(StringRef text, StringRef key);

// These take the text of a sound configuration. They only insert, so comments and layout stay, and
// give nothing if the result would not say what it should.

/// Adds a key that the text lacks. `inBlock`, if given, is the value as indented lines.
std::optional<std::string> withKey(StringRef text, StringRef key, StringRef inFlow,
                                   StringRef inBlock = {});
/// Adds the paths under `dialects`.
std::optional<std::string> withDialectPaths(StringRef text, const DialectPaths& added);

/// The `dialects` key for these paths alone.
std::string dialectsKeyFor(const DialectPaths& paths);

}  // namespace oplens::workspace
