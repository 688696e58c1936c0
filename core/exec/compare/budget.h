#pragma once

#include <algorithm>
#include <chrono>

#include "core/exec/compare/compare.h"
#include "core/exec/entries.h"

namespace oplens::exec::comparing {

/// Shares the time among a number of comparisons.
class Budget {
 public:
  Budget(const CompareOptions& options, size_t comparisons, const Host& host)
      : seconds_(options.seconds), count_(std::max<size_t>(comparisons, 1)), host_(host) {}

  /// Makes the next comparison. `title` is what its progress is shown as.
  Comparison compare(const Entry& before, const Entry& after, CompareOptions options,
                     StringRef title) {
    const double left =
        seconds_ - std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (left <= 0 || (host_.cancelled != nullptr && *host_.cancelled)) {
      return {.reason = "the time ran out"};
    }
    // One slow run may take more than its share, but an endless one must leave time for the rest.
    const size_t waiting = count_ - std::min(done_, count_ - 1);
    const double share = left / static_cast<double>(waiting);
    options.seconds = waiting > 1 ? std::min(left / 2, kSharesForSlowRun * share) : left;
    options.secondsForTrials = std::min(share, left / 2) / 2;
    Host host = host_;
    if (host.progress) {
      host.progress = [&](StringRef doing, double share) {
        const double all = (static_cast<double>(done_) + share) / static_cast<double>(count_);
        host_.progress(doing.str() + " " + title.str(), std::min(all, 1.0));
      };
    }
    Comparison result = exec::compare(before.subject, after.subject, options, host);
    ++done_;
    return result;
  }

 private:
  static constexpr double kSharesForSlowRun = 6;

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const double seconds_;
  const size_t count_;
  const Host& host_;
  size_t done_ = 0;
};

}  // namespace oplens::exec::comparing
