#include "core/source/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <llvm/Support/Threading.h>

namespace oplens {
namespace {

size_t coreCount() {
  static const size_t count = llvm::hardware_concurrency().compute_thread_count();
  return count;
}

/// The program's one set of worker threads, started as they are first needed. The caller of `run`
/// always works too, and waits only for workers that have begun, so calls may nest.
class ThreadPool {
 public:
  static ThreadPool& instance() {
    // Never destroyed: idle workers still wait on it when the program ends.
    static auto* const pool = new ThreadPool;
    return *pool;
  }

  void run(size_t helpers, function_ref<void()> work) {
    Offer offer{work, helpers};
    std::unique_lock lock(mutex_);
    startWorkers(helpers);
    offers_.push_back(&offer);
    changed_.notify_all();
    perform(offer, lock);
    std::erase(offers_, &offer);
    changed_.wait(lock, [&] { return offer.running == 0; });
    if (offer.failure) std::rethrow_exception(offer.failure);
  }

 private:
  struct Offer {
    function_ref<void()> work;
    size_t vacancies = 0;
    size_t running = 0;
    std::exception_ptr failure;
  };

  void startWorkers(size_t wanted) {
    try {
      for (; workers_ < wanted; ++workers_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return;  // The work is then shared among fewer.
    }
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !offers_.empty(); });
      Offer& offer = *offers_.back();
      if (--offer.vacancies == 0) offers_.pop_back();
      perform(offer, lock);
      changed_.notify_all();
    }
  }

  static void perform(Offer& offer, std::unique_lock<std::mutex>& lock) {
    std::exception_ptr failure;
    ++offer.running;
    lock.unlock();
    try {
      offer.work();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --offer.running;
    if (!offer.failure) offer.failure = std::move(failure);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Offer*> offers_;  ///< Those that still have a vacancy.
  size_t workers_ = 0;
};

}  // namespace

void onThreads(size_t most, function_ref<void()> work) {
  const size_t threads = most < 2 ? 1 : std::min(most, coreCount());
  if (threads == 1) return work();
  ThreadPool::instance().run(threads - 1, work);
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
