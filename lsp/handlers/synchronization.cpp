#include <utility>

#include "lsp/handlers/handlers.h"

namespace oplens::lsp {
namespace {

/// Lets the files that depend on a spec or a configuration see its unsaved text.
void shareText(ServerState& state, const Document& document) {
  const bool isShared =
      !document.path().empty() && workspace::languageOfName(document.path()) != Language::Ir;
  if (isShared && state.workspace.setOverlay(document.path(), document.text())) {
    state.recheckAll();
  }
  state.markUnchecked(document);
}

}  // namespace

void didOpen(ServerState& state, const Json& params) {
  Document::Source source{.uri = stringAt(params, "textDocument.uri"),
                          .languageId = stringAt(params, "textDocument.languageId"),
                          .version = integerAt(params, "textDocument.version"),
                          .text = stringAt(params, "textDocument.text")};
  const std::string uri = source.uri;
  state.documents.erase(uri);
  const auto added =
      state.documents.try_emplace(uri, std::move(source), state.workspace, state.client.columnUnit);
  if (!state.client.watchesFiles) didChangeDisk(state, params);
  shareText(state, added.first->second);
}

void didChange(ServerState& state, const Json& params) {
  Document& document = state.documentOf(params);
  const int64_t version = integerAt(params, "textDocument.version");
  for (const Json& change : arrayAt(params, "contentChanges")) {
    const bool isWhole = lookUp(change, "range").is_null();
    document.edit(
        isWhole ? Range::at(0, document.text().size()) : document.positions().rangeAt(change),
        stringAt(change, "text"));
  }
  document.setVersion(version);
  shareText(state, document);
}

void didSave(ServerState& state, const Json& params) {
  // Not every client watches files, and none watches those outside its folders.
  didChangeDisk(state, params);
}

void didClose(ServerState& state, const Json& params) {
  const Document& document = state.documentOf(params);
  const std::string uri = document.uri();
  const std::string path = document.path();
  state.documents.erase(uri);
  state.lastRun.forgetIfOf(uri);
  std::erase(state.uncheckedUris, uri);
  state.connection.notify("textDocument/publishDiagnostics",
                          {{"uri", uri}, {"diagnostics", Json::array()}});
  if (!path.empty() && state.workspace.setOverlay(path, std::nullopt)) state.recheckAll();
}

void didChangeDisk(ServerState& state, const Json& /*params*/) {
  state.workspace.reload();
  state.recheckAll();
}

}  // namespace oplens::lsp
