// Finds two iterations of a parallel loop that touch one element, if either writes it.
//
// The loops run one iteration after another, and a clock advances at the start of each. Every
// element remembers the time of a read and of a write. Take two nested loops:
//
//     outer loop   |1       |4       |7            the clock when an iteration starts
//     inner loop     |2 |3    |5 |6    |8 |9
//
// At time 9, the accesses of times 1 to 6 are in earlier iterations of the outer loop, and those of
// time 8 in an earlier one of the inner loop. Both kinds can race with an access at time 9. Those
// of time 7 cannot: they are in the same iteration of the outer loop, before the inner one starts.
#pragma once

#include <cstdint>
#include <memory>

#include "core/exec/values/view.h"

namespace oplens::ir {
struct Op;
}

namespace oplens::exec {

enum class Access : uint8_t { Read, Write };

class Races {
 public:
  /// For the elements' access times, on top of the run's own memory. Buffers past it go unchecked.
  static constexpr uint64_t kMemoryLimit = uint64_t{1} << 30;

  explicit Races(StringRef text) : text_(text) {}

  /// A parallel loop, for as long as it runs.
  class Loop {
   public:
    Loop(Races& races, const ir::Op& op);
    ~Loop() { races_.innermost_ = outer_; }
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;

    /// The values of the induction variables must last through the iteration.
    void startIteration(ArrayRef<int64_t> point);

   private:
    friend class Races;

    Races& races_;
    const Loop* const outer_;
    const ir::Op& op_;
    ArrayRef<int64_t> point_;
    const uint32_t start_;
    uint32_t iterationStart_;
  };

  bool isWatching() const { return innermost_ != nullptr; }
  /// For `Buffer::Life::allocationTime`.
  uint32_t now() const { return now_; }

  // These throw `Stop` at a race. The elements must lie inside their buffer.
  void note(const ir::Op& op, Access access, const View& view) {
    if (isWatching()) noteView(op, access, view);
  }
  void note(const ir::Op& op, Access access, Buffer& buffer, size_t offset, size_t bytes) {
    if (isWatching()) noteBytes(op, access, buffer, offset, bytes);
  }

 private:
  struct Touch {
    uint32_t time;
    Offset op;  ///< Where its name starts.
  };
  struct History {
    Touch read;
    Touch write;
  };

  void noteView(const ir::Op& op, Access access, const View& view);
  void noteBytes(const ir::Op& op, Access access, Buffer& buffer, size_t offset, size_t bytes);
  /// The running loop that had an earlier iteration at that time, if any.
  const Loop* loopThatPassed(uint32_t time) const;
  [[noreturn]] void stop(const ir::Op& op, Access access, Touch earlier,
                         Access earlierAccess) const;

  const StringRef text_;
  const std::shared_ptr<MemoryBudget> budget_ =
      std::make_shared<MemoryBudget>(MemoryBudget{.limit = kMemoryLimit});
  const Loop* innermost_ = nullptr;
  uint32_t now_ = 0;
};

}  // namespace oplens::exec
