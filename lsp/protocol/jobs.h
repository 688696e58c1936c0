// Requests that are answered off the main loop.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "lsp/protocol/connection.h"

namespace oplens::lsp {

/// Tells the client how far a job is, and the job whether to stop. Any thread may call it.
class Progress {
 public:
  Progress(Connection& connection, std::string title, Json token, CancelFlag cancelled);

  /// Call it once the client knows the token; until then nothing is sent. If the job has finished
  /// already, the progress still begins and ends, or the client would show a spinner for ever.
  void begin();
  /// `fraction` is from 0 to 1. Calls in quick succession send one message.
  void report(double fraction);
  void finish();

  const Json& token() const { return token_; }
  std::atomic<bool>& cancelled() const { return *cancelled_; }

 private:
  void send(Json value);

  Connection& connection_;
  const std::string title_;
  const Json token_;
  const CancelFlag cancelled_;

  std::mutex mutex_;
  bool hasBegun_ = false;
  bool hasFinished_ = false;
  int percentage_ = 0;
  std::chrono::steady_clock::time_point lastSent_;
};

/// It owns all that it reads, since documents are replaced while it runs.
struct Job {
  std::string title;  ///< Shown with its progress; if empty, progress is sent only on request.
  std::function<Json(Progress&)> run;
};

class Jobs {
 public:
  explicit Jobs(Connection& connection) : connection_(connection) {}
  ~Jobs() { cancelAll(); }

  /// `mayCreateToken`: the client shows progress that it did not ask for.
  /// If it throws, the job has not started.
  void start(const Message& request, Job job, bool mayCreateToken);
  void cancel(const Json& progressToken);
  /// Returns when each has responded.
  void cancelAll();

 private:
  struct Running {
    std::shared_ptr<Progress> progress;
    std::future<void> done;
  };

  Connection& connection_;
  std::list<Running> running_;
  unsigned tokenCount_ = 0;
};

}  // namespace oplens::lsp
