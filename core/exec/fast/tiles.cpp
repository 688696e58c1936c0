#include "core/exec/fast/tiles.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Threading.h>

#include "core/source/parallel.h"

namespace oplens::exec::fast {
namespace {

/// A thread takes about as long to start as this many points take to compute.
constexpr int64_t kPointsPerThread = int64_t{1} << 18;

int64_t tilesAlong(const Tiling& tiling, unsigned loop) {
  return llvm::divideCeil(tiling.sizes[loop], tiling.tile[loop]);
}

void place(Box& box, const Tiling& tiling, unsigned loop, int64_t begin) {
  box.begin[loop] = begin;
  box.end[loop] = begin + std::min(tiling.tile[loop], tiling.sizes[loop] - begin);
}

/// Moves to the next tile of the ordered loops; false after the last.
bool advanceOrdered(Box& box, const Tiling& tiling) {
  for (unsigned loop = tiling.sizes.size(); loop-- > 0;) {
    if (contains(tiling.independent, loop)) continue;
    const bool hasMore = box.end[loop] < tiling.sizes[loop];
    place(box, tiling, loop, hasMore ? box.end[loop] : 0);
    if (hasMore) return true;
  }
  return false;
}

class TileRun {
 public:
  TileRun(const Tiling& tiling, KeepGoing keepGoing) : tiling_(tiling), keepGoing_(keepGoing) {
    for (unsigned loop = 0; loop < tiling.sizes.size(); ++loop) {
      points_ *= tiling.sizes[loop];
      boxes_ *= tilesAlong(tiling, loop);
    }
  }

  FastResult run(unsigned threads, function_ref<TaskRunner()> makeRunner) {
    threads_ = std::min<int64_t>(threads != 0 ? threads : usefulThreads(), tasks_);
    Jobs turns(tasksPerThread() * threads_);
    onThreads(threads_, [&] { work(turns, makeRunner()); });
    return result_;
  }

 private:
  int64_t usefulThreads() const {
    const int64_t wanted = points_ / kPointsPerThread;
    if (wanted <= 1) return 1;
    return std::min<int64_t>(wanted, llvm::hardware_concurrency().compute_thread_count());
  }

  int64_t tasksPerThread() const { return llvm::divideCeil(tasks_, threads_); }

  void work(Jobs& turns, TaskRunner runTask) {
    const auto afterBox = [&] {
      countBox();
      return result_ == FastResult::Done;
    };
    // Tasks that are taken one after the other lie far apart, so that threads do not wait for each
    // other at the first touch of a page.
    const int64_t share = tasksPerThread();
    while (const std::optional<int64_t> turn = turns.take()) {
      const int64_t number = *turn % threads_ * share + *turn / threads_;
      if (number >= tasks_) continue;
      const Task task(tiling_, number, afterBox);
      if (!runTask(task)) return end(FastResult::Faulted);
    }
  }

  void countBox() {
    const std::scoped_lock lock(progressMutex_);
    const double done = static_cast<double>(++boxesDone_) / static_cast<double>(boxes_);
    if (result_ == FastResult::Done && !keepGoing_(done)) end(FastResult::Cancelled);
  }

  /// The first reason stands.
  void end(FastResult reason) {
    FastResult running = FastResult::Done;
    result_.compare_exchange_strong(running, reason);
  }

  const Tiling& tiling_;
  KeepGoing keepGoing_;
  int64_t points_ = 1;
  int64_t boxes_ = 1;
  int64_t tasks_ = tiling_.taskCount();
  int64_t threads_ = 1;
  std::mutex progressMutex_;
  int64_t boxesDone_ = 0;
  std::atomic<FastResult> result_ = FastResult::Done;
};

}  // namespace

void TileGrower::grow(unsigned loop, int64_t maxExtent) {
  if (isFull_) return;
  const int64_t others = points_ / tile_[loop];
  const int64_t wanted = std::min(sizes_[loop], maxExtent);
  tile_[loop] = std::max(tile_[loop], std::min(wanted, maxPoints_ / others));
  points_ = others * tile_[loop];
  isFull_ = tile_[loop] < wanted;
}

int64_t Tiling::taskCount() const {
  int64_t count = 1;
  for (unsigned loop = 0; loop < sizes.size(); ++loop) {
    if (contains(independent, loop)) count *= tilesAlong(*this, loop);
  }
  return count;
}

Task::Task(const Tiling& tiling, int64_t number, function_ref<bool()> afterBox)
    : tiling_(tiling), box_{tiling.sizes, tiling.sizes}, afterBox_(afterBox) {
  for (unsigned loop = tiling.sizes.size(); loop-- > 0;) {
    const int64_t tiles = contains(tiling.independent, loop) ? tilesAlong(tiling, loop) : 1;
    place(box_, tiling, loop, number % tiles * tiling.tile[loop]);
    number /= tiles;
    isOneBox_ &= contains(tiling.independent, loop) || tiling.tile[loop] == tiling.sizes[loop];
  }
}

bool Task::forEachBox(function_ref<bool(const Box&)> visit) const {
  const auto runs = [&](const Box& box) { return visit(box) && (!afterBox_ || afterBox_()); };
  if (isOneBox_) return runs(box_);
  Box box = box_;
  do {
    if (!runs(box)) return false;
  } while (advanceOrdered(box, tiling_));
  return true;
}

FastResult runTiles(const Tiling& tiling, unsigned threads, KeepGoing keepGoing,
                    function_ref<TaskRunner()> makeRunner) {
  return TileRun(tiling, keepGoing).run(threads, makeRunner);
}

}  // namespace oplens::exec::fast
