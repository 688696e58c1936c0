#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "lsp/protocol/client_traits.h"
#include "lsp/protocol/connection.h"
#include "lsp/snapshot.h"
#include "lsp/task_queue.h"

namespace oplens::lsp {

/// Lints documents on a thread of its own, and sends their diagnostics. The main loop calls it, and
/// only `finish` waits.
class Publisher {
 public:
  Publisher(Connection& connection, const ClientTraits& client, workspace::Workspace& workspace)
      : connection_(connection), client_(client), workspace_(workspace) {}

  /// Queues the document for linting. Nothing is sent for it if a newer snapshot of the document
  /// comes before the check ends.
  void check(SharedSnapshot document, TaskQueue::Place place);
  void clear(const std::string& uri);
  /// Has the client ask again for the hints, lenses and tokens of every document.
  void refresh();
  /// Runs the task on the linting thread. A request that needs findings then never holds up the
  /// main loop, and no two versions of a document are linted at once.
  void afterChecks(TaskQueue::Task task) { queue_.add(std::move(task)); }

  void setPaused(bool isPaused) { queue_.setPaused(isPaused); }
  void finish() { queue_.finish(); }

 private:
  struct Sent {
    std::weak_ptr<const Snapshot::Source> source;
    Json diagnostics;
  };

  void publish(const Snapshot& document);
  /// What did not load from `.td` files, each in its own file, open or not.
  void publishDialectLosses();

  Connection& connection_;
  const ClientTraits& client_;
  workspace::Workspace& workspace_;
  // Only the queue's thread uses these.
  std::map<std::string, Sent> sent_;        ///< By URI.
  std::map<std::string, Json> sentLosses_;  ///< By path.
  TaskQueue queue_;                         ///< Last, so that its tasks end before what they use.
};

}  // namespace oplens::lsp
