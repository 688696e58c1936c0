#include "core/source/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <vector>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Threading.h>

namespace oplens {
namespace {

/// Linux may start a thread on its creator's core, where one waits for the other for longer than a
/// small job lasts. `std::thread` cannot ask for another.
void keepOffThisCore([[maybe_unused]] pthread_attr_t& attributes) {
#ifdef __GLIBC__
  cpu_set_t cores;
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  CPU_CLR(current, &cores);
  pthread_attr_setaffinity_np(&attributes, sizeof(cores), &cores);
#endif
}

void* call(void* work) noexcept {
  (*static_cast<function_ref<void()>*>(work))();
  return nullptr;
}

/// Fewer, if the system refuses some.
std::vector<pthread_t> startThreads(size_t count, function_ref<void()>& work) {
  std::vector<pthread_t> threads;
  pthread_attr_t attributes;
  if (count == 0 || pthread_attr_init(&attributes) != 0) return threads;
  keepOffThisCore(attributes);
  pthread_t thread{};
  while (threads.size() < count && pthread_create(&thread, &attributes, call, &work) == 0) {
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  return threads;
}

size_t coreCount() { return llvm::hardware_concurrency().compute_thread_count(); }

}  // namespace

void onThreads(size_t most, function_ref<void()> work) {
  const std::vector<pthread_t> others =
      startThreads(most < 2 ? 0 : std::min(most, coreCount()) - 1, work);
  const auto join = llvm::make_scope_exit([&] {
    for (const pthread_t thread : others) pthread_join(thread, nullptr);
  });
  work();
}

void inParallel(size_t count, function_ref<void(size_t)> work) {
  Jobs jobs(count);
  onThreads(count, [&] {
    while (const std::optional<size_t> job = jobs.take()) work(*job);
  });
}

std::vector<Range> sharesOf(Range text) {
  constexpr size_t kLeastShare = size_t{64} << 10;
  constexpr size_t kSharesPerCore = 8;
  const size_t most = text.size() / kLeastShare;
  const size_t cores = most < kSharesPerCore ? 1 : coreCount();
  const size_t count = cores < 2 ? 1 : std::min(most, cores * kSharesPerCore);
  const auto cut = [&](size_t n) {
    return static_cast<Offset>(text.begin + text.size() * n / count);
  };
  std::vector<Range> shares;
  for (size_t n = 0; n < count; ++n) shares.push_back({cut(n), cut(n + 1)});
  return shares;
}

}  // namespace oplens
