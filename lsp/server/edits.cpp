#include "lsp/server/edits.h"

#include <utility>

namespace oplens::lsp {

Json locationIn(const Snapshot& document, Range range) {
  return {{"uri", document.uri()}, {"range", document.positions().encode(range)}};
}

Json workspaceEdit(const ClientTraits& client, const Snapshot& document, ArrayRef<Edit> edits) {
  Json encoded;
  addToWorkspaceEdit(encoded, client, document, edits);
  return encoded;
}

void addToWorkspaceEdit(Json& encoded, const ClientTraits& client, const Snapshot& document,
                        ArrayRef<Edit> edits) {
  Json textEdits = document.positions().encode(edits);
  if (!client.versionedEdits) {
    encoded["changes"][document.uri()] = std::move(textEdits);
    return;
  }
  const std::optional<int64_t> version = document.version();
  const Json identifier{{"uri", document.uri()}, {"version", version ? Json(*version) : Json()}};
  encoded["documentChanges"].push_back(
      {{"textDocument", identifier}, {"edits", std::move(textEdits)}});
}

}  // namespace oplens::lsp
