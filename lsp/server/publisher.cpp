#include "lsp/server/publisher.h"

#include <utility>

#include "lsp/server/diagnostics.h"

namespace oplens::lsp {

constexpr const char* kPublishMethod = "textDocument/publishDiagnostics";

void Publisher::check(SharedSnapshot document, TaskQueue::Place place) {
  std::string uri = document->uri();
  auto task = [this, document = std::move(document)] {
    connection_.logFailure("diagnostics", [&] { publish(*document); });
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
