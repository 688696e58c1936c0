#pragma once

#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"

namespace oplens::rewrite {

/// All ranges are in the text that was given.
struct MigratedSpec {
  std::string text;
  size_t changedOps = 0;
  /// What was made up, or changed its meaning a little.
  std::vector<Note> warnings;
  /// The ops that were left as they were, and what the release refuses in the others.
  std::vector<Note> leftovers;
};

/// Rewrites each document of op YAML in the generation that the release reads, with its comments
/// and in OpDSL's layout. A document that is of that generation already keeps every byte.
MigratedSpec migrateSpec(StringRef text, const FileSettings& settings, Release to);

}  // namespace oplens::rewrite
