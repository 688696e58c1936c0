// Requests that are answered off the main loop.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <string>

#include "lsp/protocol/connection.h"

namespace oplens::lsp {

/// Tells the client how far a job is, and the job whether to stop. For one thread at a time.
class Progress {
 public:
  /// `isUsable` turns true once the client knows the token.
  Progress(Connection& connection, std::string title, Json token,
           std::shared_ptr<std::atomic<bool>> isUsable, CancelFlag cancelled);

  /// `fraction` is from 0 to 1. Calls in quick succession send one message.
  void report(double fraction);
  void finish();
  const std::atomic<bool>& cancelled() const { return *cancelled_; }

 private:
  void send(Json value);

  Connection& connection_;
  std::string title_;
  Json token_;
  std::shared_ptr<std::atomic<bool>> isUsable_;
  CancelFlag cancelled_;
  bool hasBegun_ = false;
  int percentage_ = 0;
  std::chrono::steady_clock::time_point lastSent_;
};

/// It owns all that it reads, since documents change while it runs.
struct Job {
  std::string title;  ///< Shown with its progress; without one there is none unless asked for.
  std::function<Json(Progress&)> run;
};

class Jobs {
 public:
  explicit Jobs(Connection& connection) : connection_(connection) {}
  ~Jobs() { cancelAll(); }

  /// `mayCreateToken`: the client shows progress that it did not ask for.
  void start(Message request, Job job, bool mayCreateToken);
  void cancel(const Json& progressToken);
  /// Returns when each has responded.
  void cancelAll();

 private:
  struct Running {
    Json token;
    CancelFlag cancelled;
    std::future<void> done;
  };

  Connection& connection_;
  std::list<Running> running_;
  unsigned tokenCount_ = 0;
};

}  // namespace oplens::lsp
