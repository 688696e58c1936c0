#include "core/source/parallel.h"

#include <stdexcept>
#include <thread>

#include <gmock/gmock.h>

namespace oplens {
namespace {

TEST(ThreadPool, DoesEachJobOnceWhenCallsNestAndOverlap) {
  constexpr size_t kSide = 40;
  const auto countAll = [] {
    std::vector<int> counts(kSide * kSide);
    inParallel(kSide, [&](size_t row) {
      inParallel(kSide, [&](size_t column) { ++counts[row * kSide + column]; });
    });
    EXPECT_THAT(counts, testing::Each(1));
  };
  std::thread other(countAll);
  countAll();
  other.join();
}

TEST(ThreadPool, ThrowsOnTheCallingThreadAndGoesOnWorking) {
  EXPECT_THROW(inParallel(100, [](size_t) { throw std::range_error("any"); }), std::range_error);
  std::atomic<size_t> sum = 0;
  inParallel(100, [&](size_t job) { sum += job; });
  EXPECT_EQ(sum, 4950U);
}

}  // namespace
}  // namespace oplens
