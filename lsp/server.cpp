// The main loop takes messages in order, one at a time. An edit only changes the text: a document
// is checked when no other edit waits, so a burst of edits costs one check, and the findings of
// a version that is already replaced are never worked out. Slow requests become jobs.
#include "lsp/server.h"

#include <map>
#include <utility>

#include "lsp/handlers/handlers.h"

namespace oplens::lsp {
namespace {

template <typename Handler>
using Table = std::map<StringRef, Handler*>;

const Table<NotificationHandler> kNotifications{
    {"initialized", initialized},
    {"textDocument/didOpen", didOpen},
    {"textDocument/didChange", didChange},
    {"textDocument/didSave", didSave},
    {"textDocument/didClose", didClose},
    {"workspace/didChangeConfiguration", didChangeDisk},
    {"workspace/didChangeWatchedFiles", didChangeDisk},
    {"workspace/didChangeWorkspaceFolders", didChangeFolders},
    {"window/workDoneProgress/cancel", cancelProgress},
};

const Table<RequestHandler> kRequests{
    {"textDocument/hover", hover},
    {"textDocument/completion", completion},
    {"textDocument/signatureHelp", signatureHelp},
    {"textDocument/inlayHint", inlayHints},
    {"textDocument/definition", definition},
    {"textDocument/documentHighlight", highlights},
    {"textDocument/prepareRename", prepareRename},
    {"textDocument/documentSymbol", documentSymbols},
    {"textDocument/foldingRange", foldingRanges},
    {"textDocument/selectionRange", selectionRanges},
    {"textDocument/semanticTokens/full", semanticTokens},
    {"textDocument/semanticTokens/range", semanticTokens},
    {"textDocument/codeAction", codeActions},
    {"textDocument/formatting", formatting},
    {"textDocument/rangeFormatting", formatting},
    {"textDocument/codeLens", codeLenses},
    {"oplens/targetAt", targetAt},
    {"oplens/window", window},
    {"oplens/setCell", setCell},
    {"oplens/saveRun", saveRun},
};

const Table<JobHandler> kJobs{
    {"textDocument/references", references}, {"textDocument/rename", rename},
    {"workspace/symbol", workspaceSymbols},  {"workspace/executeCommand", executeCommand},
    {"oplens/evaluate", evaluate},
};

class Server {
 public:
  explicit Server(Connection& connection) : connection_(connection), state_(connection) {}

  bool run() {
    while (std::optional<Message> message = connection_.receive()) {
      if (message->isRequest()) {
        handleRequest(std::move(*message));
      } else {
        handleNotification(*message);
      }
      checkDocuments();
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };

  void checkDocuments() {
    while (phase_ == Phase::Serving && !state_.uncheckedUris.empty() &&
           !connection_.isWaiting("textDocument/didChange")) {
      logFailure("diagnostics", [&] { publishNextDiagnostics(state_); });
      // Taking turns keeps a change to a spec that many files use from holding up a hover.
      if (connection_.hasWaitingMessage() && !connection_.isWaiting("shutdown")) return;
    }
  }

  void handleNotification(const Message& message) {
    const auto found = kNotifications.find(message.method);
    if (phase_ != Phase::Serving || found == kNotifications.end()) return;
    logFailure(message.method, [&] { found->second(state_, message.params); });
  }

  void handleRequest(Message request) {
    const auto found = kJobs.find(request.method);
    if (phase_ != Phase::Serving || found == kJobs.end()) {
      connection_.respond(request, [&] { return answer(request); });
      return;
    }
    Job job;
    try {
      job = found->second(state_, request.params);
    } catch (const std::exception&) {
      connection_.respond(request, []() -> Json { throw; });
      return;
    }
    state_.jobs.start(std::move(request), std::move(job), state_.client.createsProgress);
  }

  Json answer(const Message& request) {
    if (phase_ == Phase::ShutDown) {
      throw RequestError(ErrorCode::InvalidRequest, "the server has shut down");
    }
    if (request.method == "initialize") {
      if (phase_ == Phase::Serving) {
        throw RequestError(ErrorCode::InvalidRequest, "the server is already initialized");
      }
      Json result = initialize(state_, request.params);
      phase_ = Phase::Serving;
      return result;
    }
    if (phase_ == Phase::Starting) {
      throw RequestError(ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
    }
    if (request.method == "shutdown") {
      state_.jobs.cancelAll();
      phase_ = Phase::ShutDown;
      return nullptr;
    }
    const auto found = kRequests.find(request.method);
    if (found == kRequests.end()) {
      throw RequestError(ErrorCode::MethodNotFound,
                         formatted("unknown method '{0}'", request.method));
    }
    return found->second(state_, request.params);
  }

  /// For work that has no response to carry an error.
  void logFailure(StringRef what, function_ref<void()> work) {
    try {
      work();
    } catch (const std::exception& error) {
      connection_.notify(
          "window/logMessage",
          {{"type", MessageType::Error}, {"message", formatted("{0}: {1}", what, error.what())}});
    }
  }

  Connection& connection_;
  ServerState state_;
  Phase phase_ = Phase::Starting;
};

}  // namespace

bool serve(std::FILE* in, std::FILE* out) {
  Connection connection(in, out);
  return Server(connection).run();
}

}  // namespace oplens::lsp
