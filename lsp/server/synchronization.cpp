#include <new>
#include <utility>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "lsp/protocol/uri.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

Snapshot::Source changedSource(const Snapshot& document, const Json& params, ColumnUnit unit) {
  Snapshot::Source source{.uri = document.uri(),
                          .languageId = document.source()->languageId,
                          .version = integerAt(params, "textDocument.version")};
  StringRef before = document.text();
  for (const Json& change : arrayAt(params, "contentChanges")) {
    const Range range = lookUp(change, "range").is_null() ? Range::at(0, before.size())
                                                          : Positions(before, unit).rangeAt(change);
    const std::string& inserted = stringAt(change, "text");
    std::string after;
    after.reserve(before.size() - range.size() + inserted.size());
    after.append(before.take_front(range.begin)).append(inserted).append(before.substr(range.end));
    source.text = std::move(after);
    before = source.text;
  }
  if (before.data() != source.text.data()) source.text = before;
  return source;
}

/// The client's text and ours now differ, so any edit that we sent for it could damage it.
void abandon(ServerState& state, const std::string& uri) {
  state.close(uri);
  state.connection.notify(
      "window/showMessage",
      {{"type", MessageType::Error},
       {"message", formatted("oplens ran out of memory and may have missed an edit of {0}. Close "
                             "it and open it again.",
                             pathOfUri(uri).value_or(uri))}});
}

/// The client reports every file that comes or goes, since no pattern can ask for folders alone.
bool mayChangeSettings(ServerState& state, const Json& event) {
  const std::optional<std::string> path = pathOfUri(stringAt(event, "uri"));
  if (!path) return false;
  return llvm::is_contained(kWatchedExtensions, llvm::sys::path::extension(*path).substr(1)) ||
         state.workspace.hasRead(*path) || llvm::sys::fs::is_directory(*path);
}

}  // namespace

void didOpen(ServerState& state, const Json& params) {
  Snapshot::Source source{.uri = stringAt(params, "textDocument.uri"),
                          .languageId = stringAt(params, "textDocument.languageId"),
                          .version = integerAt(params, "textDocument.version"),
                          .text = stringAt(params, "textDocument.text")};
  if (!state.client.watchesFiles) didChangeDisk(state, params);
  state.update(std::move(source));
}

void didChange(ServerState& state, const Json& params) {
  const std::string& uri = stringAt(params, "textDocument.uri");
  try {
    state.update(changedSource(state.documentAt(uri), params, state.client.columnUnit));
  } catch (const std::bad_alloc&) {
    abandon(state, uri);
  }
}

void didLoseMessage(ServerState& state, const Json& /*params*/) {
  while (!state.documents.empty()) abandon(state, std::string(state.documents.begin()->first));
}

void didClose(ServerState& state, const Json& params) {
  state.close(stringAt(params, "textDocument.uri"));
}

void didChangeWatchedFiles(ServerState& state, const Json& params) {
  const Json::array_t& events = optionalArrayAt(params, "changes");
  if (events.empty() ||
      llvm::any_of(events, [&](const Json& event) { return mayChangeSettings(state, event); })) {
    didChangeDisk(state, params);
  }
}

void didChangeDisk(ServerState& state, const Json& /*params*/) {
  state.workspace.reload();
  state.recheckAll();
}

}  // namespace oplens::lsp
