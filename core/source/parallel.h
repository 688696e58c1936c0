#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/source/range.h"

namespace oplens {

/// Hands out `0..count`, in order and each once, to whichever thread asks.
class Jobs {
 public:
  explicit Jobs(size_t count) : count_(count) {}

  std::optional<size_t> take() {
    const size_t job = next_++;
    return job < count_ ? std::optional(job) : std::nullopt;
  }
  void dropTheRest() { next_ = count_; }

 private:
  size_t count_;
  std::atomic<size_t> next_ = 0;
};

/// Calls `work` on this thread, and on those of the pool that become free meanwhile: at most `most`
/// in all, and one to a core. So `work` takes its share from a `Jobs`. What it throws is thrown
/// here.
void onThreads(size_t most, function_ref<void()> work);

/// Calls `work` for each of `0..count`, on as many threads as help.
void inParallel(size_t count, function_ref<void(size_t)> work);

/// Cuts a long text into equal shares, several for each core, so that a slow core can take fewer.
/// A text that is not worth a second thread is one share.
std::vector<Range> sharesOf(Range text);

}  // namespace oplens
