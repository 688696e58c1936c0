#include "lsp/task_queue.h"

#include <future>
#include <string>

#include <gtest/gtest.h>

namespace oplens::test {
namespace {

using lsp::TaskQueue;

TEST(TaskQueue, RunsOnlyTheNewestTaskOfAKey) {
  std::string done;
  TaskQueue queue;
  queue.setPaused(true);
  queue.add([&] { done += "old "; }, "a");
  queue.add([&] { done += "plain "; });
  queue.add([&] { done += "plain "; });
  queue.add([&] { done += "new "; }, "a", TaskQueue::Place::First);
  EXPECT_EQ(done, "");
  queue.finish();
  EXPECT_EQ(done, "new plain plain ");
}

TEST(TaskQueue, TakesTasksWhileOneRuns) {
  std::promise<void> started;
  std::promise<void> added;
  bool wasSuperseded = false;
  TaskQueue queue;
  queue.add(
      [&] {
        started.set_value();
        added.get_future().wait();
        wasSuperseded = queue.isWaiting("a");
      },
      "a");
  started.get_future().wait();
  EXPECT_FALSE(queue.isWaiting("a"));
  queue.add([] {}, "a");
  added.set_value();
  queue.finish();
  EXPECT_TRUE(wasSuperseded);
}

}  // namespace
}  // namespace oplens::test
