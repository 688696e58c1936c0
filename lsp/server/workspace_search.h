#pragma once

#include <string>
#include <vector>

#include "lsp/server/server_state.h"

namespace oplens::lsp {

/// The open documents as they are now, and the other files of the server's folders. A job may keep
/// it.
class WorkspaceSearch {
 public:
  explicit WorkspaceSearch(ServerState& state);

  /// For a rename: it then reads files of any size, and also those below the folder, and throws
  /// `RequestFailed` for a file or folder that it cannot read.
  void missNothing(const std::string& folder);

  /// Visits the files whose text holds `needle`, the open ones first, until `visit` gives false or
  /// the job is cancelled.
  void forEachFile(StringRef needle, Progress& progress,
                   function_ref<bool(const Snapshot&)> visit) const;

 private:
  workspace::Workspace& workspace_;
  ColumnUnit unit_;
  std::vector<std::string> folders_;
  std::vector<SharedSnapshot> open_;
  bool missesNothing_ = false;
};

}  // namespace oplens::lsp
