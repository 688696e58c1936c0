#include "lsp/disk_search.h"

#include <set>
#include <utility>

#include "lsp/protocol/uri.h"
#include "workspace/file_io.h"

namespace oplens::lsp {

/// Larger files are dumps of models, which would take the server's memory far above its usual.
constexpr size_t kMaxSearchedBytes = size_t{2} << 20;

DiskSearch::DiskSearch(ServerState& state)
    : workspace_(state.workspace), unit_(state.client.columnUnit), folders_(state.folders) {
  for (const auto& [uri, document] : state.documents) openPaths_.push_back(document.path());
}

void DiskSearch::forEachFile(StringRef needle, Progress& progress,
                             function_ref<bool(Document&)> visit) const {
  workspace::FoundFiles found;
  const auto isSkipped = [&](StringRef path) {
    return progress.cancelled() || workspace_.isExcluded(path);
  };
  for (const std::string& folder : folders_) workspace::walkFolder(folder, isSkipped, found);

  std::set<std::string> seen(openPaths_.begin(), openPaths_.end());
  for (const auto& [position, path] : llvm::enumerate(found.paths)) {
    if (progress.cancelled()) return;
    progress.report(static_cast<double>(position) / static_cast<double>(found.paths.size()));
    if (!seen.insert(workspace::absolutePath(path)).second) continue;
    auto text = workspace::readFile(path, kMaxSearchedBytes);
    if (!text || !StringRef(*text).contains(needle)) continue;
    Document document({.uri = uriOfPath(path), .text = std::move(*text)}, workspace_, unit_);
    if (!visit(document)) return;
  }
}

Json locationIn(Document& document, Range range) {
  return {{"uri", document.uri()}, {"range", document.positions().encode(range)}};
}

}  // namespace oplens::lsp
