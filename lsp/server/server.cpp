// The main loop takes messages in order, one at a time. An edit only makes a new snapshot of its
// document, which the publisher's thread lints. That thread is paused while further edits wait, so
// a burst of edits costs one check. Slow requests become jobs, which read snapshots too.
#include "lsp/server/server.h"

#include <map>
#include <utility>

#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

template <typename Handler>
using Table = std::map<StringRef, Handler*>;

const Table<NotificationHandler> kNotifications{
    {"initialized", initialized},
    {"textDocument/didOpen", didOpen},
    {"textDocument/didChange", didChange},
    // Not every client watches files, and none watches those outside its folders.
    {"textDocument/didSave", didChangeDisk},
    {"textDocument/didClose", didClose},
    {"workspace/didChangeConfiguration", didChangeDisk},
    {"workspace/didChangeWatchedFiles", didChangeWatchedFiles},
    {"workspace/didRenameFiles", didChangeDisk},
    {"workspace/didDeleteFiles", didChangeDisk},
    {"workspace/didChangeWorkspaceFolders", didChangeFolders},
    {"window/workDoneProgress/cancel", cancelProgress},
    {kLostMessage, didLoseMessage},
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
    {"textDocument/formatting", formatting},
    {"textDocument/rangeFormatting", formatting},
    {"textDocument/codeLens", codeLenses},
    {"oplens/targetAt", targetAt},
    {"oplens/window", window},
    {"oplens/setCell", setCell},
    {"oplens/saveRun", saveRun},
    {"oplens/comparedWindow", comparedWindow},
    {"oplens/testOutput", testOutput},
};

const Table<JobHandler> kJobs{
    {"textDocument/references", references}, {"textDocument/rename", rename},
    {"workspace/symbol", workspaceSymbols},  {"workspace/executeCommand", executeCommand},
    {"oplens/evaluate", evaluate},           {"oplens/compare", compare},
    {"oplens/comparedTrace", comparedTrace},
};

const Table<FindingsHandler> kRequestsOnFindings{
    {"textDocument/codeAction", codeActions},
};

class Server {
 public:
  explicit Server(Connection& connection) : connection_(connection), state_(connection) {}

  bool run() {
    while (std::optional<Message> message = connection_.receive()) {
      if (message->isRequest()) {
        handleRequest(*message);
      } else {
        handleNotification(*message);
      }
      state_.publisher.setPaused(connection_.isWaiting("textDocument/didChange"));
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };

  void handleNotification(const Message& message) {
    const auto found = kNotifications.find(message.method);
    if (phase_ != Phase::Serving || found == kNotifications.end()) return;
    // Or a check could start between two steps of the change, and be of no use.
    state_.publisher.setPaused(true);
    connection_.logFailure(message.method, [&] { found->second(state_, message.params); });
  }

  void handleRequest(const Message& request) {
    try {
      if (phase_ == Phase::Serving && handOff(request)) return;
    } catch (const std::exception&) {
      connection_.respond(request, []() -> Json { throw; });
      return;
    }
    connection_.respond(request, [&] { return answer(request); });
  }

  /// True if another thread will respond.
  bool handOff(const Message& request) {
    if (const auto found = kJobs.find(request.method); found != kJobs.end()) {
      state_.jobs.start(request, found->second(state_, request.params),
                        state_.client.createsProgress);
      return true;
    }
    const auto found = kRequestsOnFindings.find(request.method);
    if (found == kRequestsOnFindings.end()) return false;
    state_.publisher.afterChecks([&connection = connection_, &client = state_.client, request,
                                  handler = found->second,
                                  document = state_.documentOf(request.params).shared_from_this()] {
      connection.respond(request, [&] { return handler(client, *document, request.params); });
    });
    return true;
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
      state_.publisher.finish();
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
