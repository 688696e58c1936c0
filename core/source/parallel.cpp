#include "core/source/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include <llvm/Support/Threading.h>

namespace oplens {
namespace {

/// Linux may queue a new thread behind its creator for longer than a small job lasts.
void moveToAnotherCore([[maybe_unused]] std::jthread& thread) {
#ifdef __linux__
  cpu_set_t cores;
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  CPU_CLR(current, &cores);
  pthread_setaffinity_np(thread.native_handle(), sizeof(cores), &cores);
#endif
}

size_t coreCount() { return llvm::hardware_concurrency().compute_thread_count(); }

}  // namespace

void inParallel(size_t count, function_ref<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  const size_t threadCount = count < 2 ? 1 : std::min(count, coreCount());
  std::vector<std::jthread> others;
  while (others.size() + 1 < threadCount) moveToAnotherCore(others.emplace_back(drain));
  drain();
}

std::vector<Range> sharesOf(Range text) {
  constexpr size_t kLeastShare = size_t{1} << 20;
  const size_t most = text.size() / kLeastShare;
  const size_t count = most < 2 ? 1 : std::min(most, coreCount());
  const auto cut = [&](size_t n) {
    return static_cast<Offset>(text.begin + text.size() * n / count);
  };
  std::vector<Range> shares;
  for (size_t n = 0; n < count; ++n) shares.push_back({cut(n), cut(n + 1)});
  return shares;
}

}  // namespace oplens
