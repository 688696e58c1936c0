#include "lsp/server/workspace_search.h"

#include <set>
#include <utility>

#include "workspace/file_io.h"

namespace oplens::lsp {

/// Larger files are dumps of models, which would take the server's memory far above its usual.
constexpr size_t kMaxSearchedBytes = size_t{2} << 20;

WorkspaceSearch::WorkspaceSearch(ServerState& state)
    : workspace_(state.workspace), unit_(state.client.columnUnit), folders_(state.folders) {
  for (const auto& [uri, document] : state.documents) open_.push_back(document);
}

void WorkspaceSearch::missNothing(const std::string& folder) {
  missesNothing_ = true;
  if (!llvm::is_contained(folders_, folder)) folders_.push_back(folder);
}

void WorkspaceSearch::forEachFile(StringRef needle, Progress& progress,
                                  function_ref<bool(const Snapshot&)> visit) const {
  std::set<std::string> seen;
  for (const SharedSnapshot& document : open_) {
    if (progress.cancelled()) return;
    seen.insert(document->path());
    if (StringRef(document->text()).contains(needle) && !visit(*document)) return;
  }

  workspace::FoundFiles found;
  const auto isSkipped = [&](StringRef path) {
    return progress.cancelled() || workspace_.isExcluded(path);
  };
  for (const std::string& folder : folders_) workspace::walkFolder(folder, isSkipped, found);
  const auto noteFailure = [&](const workspace::Failure& failure) {
    if (!missesNothing_) return;
    throw RequestError(ErrorCode::RequestFailed, "a use might be missed: " + failure.str());
  };
  for (const workspace::Failure& failure : found.failures) noteFailure(failure);

  for (const auto& [position, path] : llvm::enumerate(found.paths)) {
    if (progress.cancelled()) return;
    progress.report(static_cast<double>(position) / static_cast<double>(found.paths.size()));
    if (!seen.insert(workspace::absolutePath(path)).second) continue;
    auto text = workspace::readFile(path, missesNothing_ ? kMaxFileBytes : kMaxSearchedBytes);
    if (!text) noteFailure(text.error());
    if (!text || !StringRef(*text).contains(needle)) continue;
    if (!visit(Snapshot(path, std::move(*text), workspace_, unit_))) return;
  }
}

}  // namespace oplens::lsp
