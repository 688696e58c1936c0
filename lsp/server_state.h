#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "linter/rule.h"
#include "lsp/document.h"
#include "lsp/evaluate/last_run.h"
#include "lsp/protocol/client_traits.h"
#include "lsp/protocol/connection.h"
#include "lsp/protocol/jobs.h"

namespace oplens::lsp {

void addToWorkspaceEdit(Json& workspaceEdit, const ClientTraits& client, Document& document,
                        ArrayRef<Edit> edits);

/// All that the server remembers. Only the main loop uses it; jobs may use the connection, the
/// workspace and the last run.
struct ServerState {
  explicit ServerState(Connection& connection) : connection(connection), jobs(connection) {}

  /// Throws `InvalidParams` unless it is open.
  Document& documentAt(const std::string& uri);
  Document& documentOf(const Json& params) {
    return documentAt(stringAt(params, "textDocument.uri"));
  }
  /// Null if it is not open.
  Document* findByPath(StringRef path);

  /// Has its diagnostics published when the server is next idle, before those of others.
  void markUnchecked(const Document& document);
  /// After a change to a configuration or a spec.
  void recheckAll();

  /// A `WorkspaceEdit`.
  Json workspaceEdit(Document& document, ArrayRef<Edit> edits) const;

  Connection& connection;
  ClientTraits client;
  workspace::Workspace workspace{linter::ruleNames()};
  std::vector<std::string> folders;
  std::map<std::string, Document, std::less<>> documents;  ///< By URI.
  std::deque<std::string> uncheckedUris;
  /// The client holds hints, lenses or tokens that something other than an edit has made stale.
  bool needsRefresh = false;
  LastRun lastRun;
  Jobs jobs;  ///< Last, so that they end before what they use.
};

}  // namespace oplens::lsp
