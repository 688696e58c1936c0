#include "lsp/server/publisher.h"

#include <utility>

#include "lsp/protocol/uri.h"
#include "lsp/server/diagnostics.h"

namespace oplens::lsp {

constexpr const char* kPublishMethod = "textDocument/publishDiagnostics";

void Publisher::check(SharedSnapshot document, TaskQueue::Place place) {
  std::string uri = document->uri();
  auto task = [this, document = std::move(document)] {
    connection_.logFailure("diagnostics", [&] {
      publish(*document);
      if (document->settings().language == Language::Ir) publishDialectLosses();
    });
  };
  queue_.add(std::move(task), std::move(uri), place);
}

void Publisher::publish(const Snapshot& document) {
  Json diagnostics = encodeDiagnostics(client_, document);
  if (queue_.isWaiting(document.uri())) return;
  Sent& sent = sent_[document.uri()];
  if (sent.source.lock() == document.source() && sent.diagnostics == diagnostics) return;
  connection_.notify(
      kPublishMethod,
      {{"uri", document.uri()}, {"version", *document.version()}, {"diagnostics", diagnostics}});
  sent = {document.source(), std::move(diagnostics)};
}

void Publisher::publishDialectLosses() {
  std::map<std::string, Json> losses;
  for (const auto& [path, diagnostics] : sentLosses_) losses[path] = Json::array();
  for (const tablegen::Notice& notice : workspace_.dialectNotices()) {
    if (notice.isLoss)
      losses[notice.path].push_back(encodeWarning(notice.position, notice.message));
  }
  for (const auto& [path, diagnostics] : losses) {
    if (std::exchange(sentLosses_[path], diagnostics) == diagnostics) continue;
    if (StringRef(path).ends_with(".td")) {
      connection_.notify(kPublishMethod, {{"uri", uriOfPath(path)}, {"diagnostics", diagnostics}});
      continue;
    }
    // A configuration's diagnostics are those of its own check.
    for (const Json& loss : diagnostics) {
      connection_.notify("window/showMessage",
                         {{"type", MessageType::Warning},
                          {"message", formatted("{0}: {1}", path, stringAt(loss, "message"))}});
    }
  }
}

void Publisher::clear(const std::string& uri) {
  const auto task = [this, uri] {
    sent_.erase(uri);
    connection_.logFailure("diagnostics", [&] {
      connection_.notify(kPublishMethod, {{"uri", uri}, {"diagnostics", Json::array()}});
    });
  };
  queue_.add(task, uri, TaskQueue::Place::First);
}

void Publisher::refresh() {
  const auto task = [this] {
    connection_.logFailure("refresh", [&] {
      for (const std::string& method : client_.refreshRequests) {
        connection_.request(method, nullptr);
      }
    });
  };
  queue_.add(task, "refresh");
}

}  // namespace oplens::lsp
