#include "lsp/task_queue.h"

#include <utility>

namespace oplens::lsp {

TaskQueue::TaskQueue() : thread_([this] { work(); }) {}

TaskQueue::~TaskQueue() {
  finish();
  {
    const std::scoped_lock lock(mutex_);
    isEnding_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void TaskQueue::add(Task task, std::string key, Place place) {
  const std::scoped_lock lock(mutex_);
  if (!key.empty()) std::erase_if(waiting_, [&](const Entry& entry) { return entry.key == key; });
  waiting_.insert(place == Place::First ? waiting_.begin() : waiting_.end(),
                  {std::move(key), std::move(task)});
  if (!isPaused_) changed_.notify_all();
}

bool TaskQueue::isWaiting(StringRef key) {
  const std::scoped_lock lock(mutex_);
  return llvm::any_of(waiting_, [&](const Entry& entry) { return entry.key == key; });
}

void TaskQueue::setPaused(bool isPaused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(isPaused_, isPaused) && !isPaused) changed_.notify_all();
}

void TaskQueue::finish() {
  setPaused(false);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_.empty() && !isRunning_; });
}

void TaskQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return isEnding_ || (!isPaused_ && !waiting_.empty()); });
    if (isEnding_) return;
    Task task = std::move(waiting_.front().task);
    waiting_.pop_front();
    isRunning_ = true;
    lock.unlock();
    task();
    task = nullptr;  // It may own a large tree, which is slow to free.
    lock.lock();
    isRunning_ = false;
    changed_.notify_all();
  }
}

}  // namespace oplens::lsp
