// JSON-RPC over a pair of streams. A thread of its own reads ahead, so that a cancellation is seen
// while its request waits or runs, and so that the server can tell when newer edits are waiting.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "lsp/protocol/json.h"

namespace oplens::lsp {

using CancelFlag = std::shared_ptr<std::atomic<bool>>;

/// A request, or a notification if it has no id.
struct Message {
  std::string method;
  Json params;
  Json id;
  CancelFlag cancelled;  ///< Set for a request.

  bool isRequest() const { return !id.is_null(); }
};

enum class MessageType : uint8_t { Error = 1, Warning, Info };

/// The notification that `receive` gives in place of a message that did not fit in memory, if that
/// may have changed an open document.
inline constexpr const char* kLostMessage = "$/oplens/lostMessage";

/// Any thread may send.
class Connection {
 public:
  Connection(std::FILE* in, std::FILE* out);
  /// Waits for `exit` or the end of the input.
  ~Connection();

  /// Waits for the next message; nothing once the input has ended.
  std::optional<Message> receive();
  /// Whether a message of this method has been read, but not yet given by `receive`.
  bool isWaiting(StringRef method);

  /// Responds with what `compute` returns or throws, or says that the request was cancelled.
  /// In each case it first calls `beforeSending`. It throws nothing.
  void respond(const Message& request, function_ref<Json()> compute,
               function_ref<void()> beforeSending = nullptr);
  /// Puts what `work` throws in the client's log, for work that has no response to carry an error.
  void logFailure(StringRef what, function_ref<void()> work) noexcept;
  void notify(StringRef method, Json params);
  /// `onSuccess` is called on the reading thread.
  void request(StringRef method, Json params, std::function<void()> onSuccess = {});

 private:
  void readAll(std::FILE* in);
  // These are false once the input has ended, or after `exit`.
  bool readOne(std::FILE* in);
  bool accept(Json message);

  void enqueue(Message message);
  void reportLoss(StringRef start);
  void acceptResponse(const Json& response);
  void cancel(const Json& id);
  void sendError(const Json& id, ErrorCode code, StringRef text);
  void send(Json message);

  std::FILE* out_;
  std::mutex outMutex_;

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Message> waiting_;
  bool hasEnded_ = false;
  std::map<Json, CancelFlag> unanswered_;
  std::map<int64_t, std::function<void()>> awaited_;
  int64_t lastId_ = 0;

  std::thread reader_;
};

}  // namespace oplens::lsp
