// From a YAML file that was read to drafts that lose nothing of it: every comment goes to the entry
// that it is about, so it moves when the entry does.
#pragma once

#include <memory>
#include <vector>

#include "core/spec/file.h"
#include "core/spec/write/draft.h"

namespace oplens::spec {

struct DocumentDraft {
  Draft root;
  /// With its comments. The extents of a file's documents cover it, but for a byte order mark.
  Range extent;
  const Definition* definition = nullptr;  ///< Null for an empty document.
};

/// A node and all below it, without comments.
Draft draftOf(const yaml::Node& node, StringRef text);

/// Entries that start in one of the `frozen` ranges, which are in order, become verbatim. Fails on
/// the file's first syntax error.
Result<std::vector<DocumentDraft>> redraft(const File& file, ArrayRef<Range> frozen = {});

}  // namespace oplens::spec
