#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include <llvm/Support/FileUtilities.h>

#include "linter/rule.h"
#include "lsp/evaluate/last_run.h"
#include "lsp/protocol/client_traits.h"
#include "lsp/protocol/connection.h"
#include "lsp/protocol/jobs.h"
#include "lsp/server/publisher.h"
#include "lsp/snapshot.h"

namespace oplens::lsp {

/// All that the server remembers. Only the main loop uses it; other threads may use snapshots, the
/// connection, the client's traits, the workspace and the last run and comparison.
struct ServerState {
  explicit ServerState(Connection& connection)
      : connection(connection), publisher(connection, client, workspace), jobs(connection) {}

  /// Throws `InvalidParams` unless it is open.
  const Snapshot& documentAt(const std::string& uri) const;
  const Snapshot& documentOf(const Json& params) const {
    return documentAt(stringAt(params, "textDocument.uri"));
  }
  /// Null if it is not open.
  const Snapshot* findByPath(StringRef path) const;

  /// Opens a document or replaces its snapshot, and has it checked before any other.
  void update(Snapshot::Source source);
  void close(const std::string& uri);
  /// After a change to a configuration or a spec.
  void recheckAll();

  Connection& connection;
  ClientTraits client;  ///< Set once, by `initialize`.
  workspace::Workspace workspace{linter::ruleNames()};
  std::vector<std::string> folders;
  std::map<std::string, SharedSnapshot, std::less<>> documents;  ///< By URI.
  LastRun lastRun;
  LastComparison lastComparison;
  std::list<llvm::FileRemover> resultFiles;
  // Last, so that their threads end before what they use.
  Publisher publisher;
  Jobs jobs;
};

}  // namespace oplens::lsp
