#include "lsp/session.h"

#include "lsp/protocol/uri.h"

namespace oplens::lsp {

Document& Session::documentAt(const std::string& uri) {
  if (const auto found = documents.find(uri); found != documents.end()) return found->second;
  // One file has many URIs, which differ in what they escape.
  if (const std::optional<std::string> path = pathOfUri(uri)) {
    if (Document* document = findByPath(*path)) return *document;
  }
  throw RequestError(ErrorCode::InvalidParams, formatted("{0} is not open", uri));
}

Document* Session::findByPath(StringRef path) {
  for (auto& [uri, document] : documents) {
    if (document.path() == path) return &document;
  }
  return nullptr;
}

void Session::markUnchecked(const Document& document) {
  std::erase(uncheckedUris, document.uri());
  uncheckedUris.push_front(document.uri());
}

void Session::recheckAll() {
  for (auto& [uri, document] : documents) {
    document.forgetAnalysis();
    if (!llvm::is_contained(uncheckedUris, uri)) uncheckedUris.push_back(uri);
  }
  needsRefresh = true;
}

Json Session::workspaceEdit(Document& document, ArrayRef<Edit> edits) const {
  Json encoded = document.positions().encode(edits);
  if (!client.versionedEdits) return {{"changes", {{document.uri(), std::move(encoded)}}}};
  const Json identifier{{"uri", document.uri()}, {"version", *document.source().version}};
  const Json change{{"textDocument", identifier}, {"edits", std::move(encoded)}};
  return {{"documentChanges", Json::array({change})}};
}

}  // namespace oplens::lsp
