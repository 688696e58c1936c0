// In a large unit, the bodies of functions are read on several threads. A body uses no value from
// outside it, so the unit's parser only finds its closing brace and goes on to the next op.
// What the threads find is merged in the order of the text, whatever their number.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/ir/parse/op_parser.h"

namespace oplens::ir {

class FunctionBodies {
 public:
  FunctionBodies(Cursor& in, FileState& file);

  /// Calls `readOps`, while other threads read the bodies that it postpones, and returns when all
  /// are read. Those threads look aliases up, so `readOps` must not define one.
  void readAlongside(function_ref<void()> readOps);
  /// At the `{` of an op's region. False if the region is to be read now.
  bool postpone(Draft& draft);
  /// Hands what the bodies hold to the unit's cursor and to `read`.
  void mergeInto(ReadOps& read);

 private:
  /// Some bodies in a row, and all that reading them has found.
  struct Batch {
    std::vector<PostponedBody> bodies;
    ReleaseSet unitFits;
    Unit unit;
    std::vector<Range> comments;
    std::optional<Cursor> cursor;
    ReadOps read;
  };

  void queueBatch(bool isLast);
  /// Waits for the next one. Null after the last.
  Batch* takeBatch();
  void readBatches();
  std::unique_ptr<FileState> takeState();

  Cursor& in_;
  FileState& file_;
  bool mayPostpone_;
  size_t runs_ = 0;  ///< Calls of `readAlongside`.
  std::vector<PostponedBody> unqueued_;

  std::mutex mutex_;  ///< For all that follows.
  std::condition_variable queued_;
  std::deque<Batch> batches_;
  size_t taken_ = 0;
  bool mayGrow_ = false;
  std::vector<std::unique_ptr<FileState>> idleStates_;
};

}  // namespace oplens::ir
