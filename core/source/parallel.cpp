#include "core/source/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include <llvm/Support/Threading.h>

namespace oplens {

size_t coreCount() { return llvm::hardware_concurrency().compute_thread_count(); }

void inParallel(size_t count, function_ref<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  const size_t threadCount = count < 2 ? 1 : std::min(count, coreCount());
  std::vector<std::jthread> others;
  while (others.size() + 1 < threadCount) others.emplace_back(drain);
  drain();
}

}  // namespace oplens
