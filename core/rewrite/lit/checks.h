// Brings the FileCheck lines of a test up to date.
#pragma once

#include <optional>
#include <vector>

#include "core/rewrite/lit/gone_ops.h"
#include "core/rewrite/lit/op_changes.h"

namespace oplens::rewrite {

/// What must change in the parts of a file that name its ops.
struct FollowUps {
  struct Leftover {
    Offset anchor = 0;  ///< An offset that lies inside no edit.
    Range range;        ///< From the anchor, in the edited text.
    std::string message;
  };

  std::vector<Edit> edits;
  std::vector<Leftover> leftovers;

  void list(Range range, std::string message) {
    leftovers.push_back({range.begin, Range::at(0, range.size()), std::move(message)});
  }
};

/// `file` has its IR migrated already. Rewrites the directives that it can be sure of, each with
/// one edit, and lists those that may fail or can no longer fail. `from` is the release that the
/// user named, if any.
void migrateChecks(const ir::File& file, const ir::lit::Test& test, const OpChanges& changes,
                   std::optional<Release> from, FollowUps& out);

/// Makes the rewrites that need no knowledge of the file's ops. False if the line is still stale.
bool upgradeCheck(CheckLine& line, GoneOps& gone);

}  // namespace oplens::rewrite
