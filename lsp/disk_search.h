#pragma once

#include <string>
#include <vector>

#include "lsp/server_state.h"

namespace oplens::lsp {

/// The files of the server's folders that are not open. A job may keep it.
class DiskSearch {
 public:
  explicit DiskSearch(ServerState& state);

  /// Visits those that hold `needle`, one at a time, until `visit` gives false or the job is
  /// cancelled.
  void forEachFile(StringRef needle, Progress& progress, function_ref<bool(Document&)> visit) const;

 private:
  workspace::Workspace& workspace_;
  ColumnUnit unit_;
  std::vector<std::string> folders_;
  std::vector<std::string> openPaths_;
};

/// A `Location`.
Json locationIn(Document& document, Range range);

}  // namespace oplens::lsp
