#include "lsp/server_state.h"

#include "lsp/protocol/uri.h"

namespace oplens::lsp {

Document& ServerState::documentAt(const std::string& uri) {
  if (const auto found = documents.find(uri); found != documents.end()) return found->second;
  // One file has many URIs, which differ in what they escape.
  if (const std::optional<std::string> path = pathOfUri(uri)) {
    if (Document* document = findByPath(*path)) return *document;
  }
  throw RequestError(ErrorCode::InvalidParams, formatted("{0} is not open", uri));
}

Document* ServerState::findByPath(StringRef path) {
  for (auto& [uri, document] : documents) {
    if (document.path() == path) return &document;
  }
  return nullptr;
}

void ServerState::markUnchecked(const Document& document) {
  std::erase(uncheckedUris, document.uri());
  uncheckedUris.push_front(document.uri());
}

void ServerState::recheckAll() {
  for (auto& [uri, document] : documents) {
    document.forgetAnalysis();
    if (!llvm::is_contained(uncheckedUris, uri)) uncheckedUris.push_back(uri);
  }
  needsRefresh = true;
}

void addToWorkspaceEdit(Json& workspaceEdit, const ClientTraits& client, Document& document,
                        ArrayRef<Edit> edits) {
  Json encoded = document.positions().encode(edits);
  if (!client.versionedEdits) {
    workspaceEdit["changes"][document.uri()] = std::move(encoded);
    return;
  }
  const std::optional<int64_t> version = document.source().version;
  const Json identifier{{"uri", document.uri()}, {"version", version ? Json(*version) : Json()}};
  workspaceEdit["documentChanges"].push_back(
      {{"textDocument", identifier}, {"edits", std::move(encoded)}});
}

Json ServerState::workspaceEdit(Document& document, ArrayRef<Edit> edits) const {
  Json encoded;
  addToWorkspaceEdit(encoded, client, document, edits);
  return encoded;
}

}  // namespace oplens::lsp
