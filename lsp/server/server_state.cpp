#include "lsp/server/server_state.h"

#include <utility>

#include "lsp/protocol/uri.h"

namespace oplens::lsp {

const Snapshot& ServerState::documentAt(const std::string& uri) const {
  if (const auto found = documents.find(uri); found != documents.end()) return *found->second;
  // One file has many URIs, which differ in what they escape.
  if (const std::optional<std::string> path = pathOfUri(uri)) {
    if (const Snapshot* document = findByPath(*path)) return *document;
  }
  throw RequestError(ErrorCode::InvalidParams, formatted("{0} is not open", uri));
}

const Snapshot* ServerState::findByPath(StringRef path) const {
  for (const auto& [uri, document] : documents) {
    if (document->path() == path) return document.get();
  }
  return nullptr;
}

void ServerState::update(Snapshot::Source source) {
  const SharedSnapshot document = std::make_shared<Snapshot>(
      std::make_shared<Snapshot::Source>(std::move(source)), workspace, client.columnUnit);
  documents[document->uri()] = document;
  // The files that depend on a spec or a configuration see its unsaved text.
  const bool isShared =
      !document->path().empty() && workspace::languageOfName(document->path()) != Language::Ir;
  if (isShared && workspace.setOverlay(document->path(), document->text())) recheckAll();
  publisher.check(documents.at(document->uri()), TaskQueue::Place::First);
}

void ServerState::close(const std::string& uri) {
  const SharedSnapshot document = documentAt(uri).shared_from_this();
  documents.erase(document->uri());
  lastRun.forgetIfOf(document->uri());
  lastComparison.forgetIfOf(document->uri());
  publisher.clear(document->uri());
  if (!document->path().empty() && workspace.setOverlay(document->path(), std::nullopt)) {
    recheckAll();
  }
}

void ServerState::recheckAll() {
  for (auto& [uri, document] : documents) {
    document = std::make_shared<Snapshot>(document->source(), workspace, client.columnUnit);
    publisher.check(document, TaskQueue::Place::Last);
  }
  publisher.refresh();
}

}  // namespace oplens::lsp
