#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "core/source/basics.h"

namespace oplens::lsp {

/// Runs tasks one at a time, on a thread of its own. A task must not throw.
///
/// A task with a key takes the place of a waiting one that has the same key. With a document's URI
/// as the key, five edits that arrive during one check therefore cost one more check, not five.
class TaskQueue {
 public:
  using Task = std::function<void()>;
  enum class Place : uint8_t { First, Last };

  TaskQueue();
  /// Runs what still waits.
  ~TaskQueue();

  void add(Task task, std::string key = {}, Place place = Place::Last);
  bool isWaiting(StringRef key);

  /// No task starts while it is paused.
  void setPaused(bool isPaused);
  /// Ends a pause, and returns when every task has run.
  void finish();

 private:
  struct Entry {
    std::string key;
    Task task;
  };

  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> waiting_;
  bool isPaused_ = false;
  bool isRunning_ = false;
  bool isEnding_ = false;
  std::thread thread_;
};

}  // namespace oplens::lsp
