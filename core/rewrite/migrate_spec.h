#pragma once

#include "core/file_settings.h"
#include "core/rewrite/rewritten.h"

namespace oplens::rewrite {

/// Rewrites each document of op YAML in the generation that the release reads, with its comments
/// and in OpDSL's layout. A document that is of that generation already keeps every byte. The
/// leftovers are the ops that stay as they were, and what the release refuses in the others. All
/// notes point into the given text.
Rewritten migrateSpec(StringRef text, const FileSettings& settings, Release to);

}  // namespace oplens::rewrite
