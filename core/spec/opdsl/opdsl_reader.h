// Reads OpDSL without running it. The module is followed from top to bottom for its imports and
// shorthands; any other statement only makes the names that it could change unknown.
#pragma once

#include "core/file_settings.h"
#include "core/spec/definition.h"

namespace oplens::spec {

/// The definitions are not yet checked.
Source readOpDsl(StringRef text, const FileSettings& settings);

}  // namespace oplens::spec
