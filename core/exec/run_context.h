// What one run shares: its memory, its engine and its host.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include <llvm/Support/MathExtras.h>

#include "core/exec/prepared_call.h"

namespace oplens::exec {

class RunContext {
 public:
  RunContext(const Request& request, const Host& host, Outcome& outcome);

  const Request& request() const { return request_; }
  const Host& host() const { return host_; }
  Outcome& outcome() const { return outcome_; }
  const std::shared_ptr<MemoryBudget>& budget() const { return budget_; }

  /// Counts steps and time afresh.
  void startCall(const CallLimits& limits);
  uint64_t steps() const { return steps_; }
  /// Accounts for work that is about to be done. Throws `Stop` if the call may not do that much.
  void spend(uint64_t steps) const {
    steps_ = llvm::SaturatingAdd(steps_, steps);
    if (steps_ > limits_.steps) refuseMoreSteps();
  }

  // These throw `Stop`, located at `where`, if there is no room.
  View allocate(ScalarType element, ArrayRef<int64_t> shape, Range where) const;
  View allocateUninitialised(ScalarType element, ArrayRef<int64_t> shape, Range where) const;
  /// Of rank 0.
  View cellWith(const Scalar& value, Range where) const;
  /// Dense.
  View copyOf(const View& view, Range where) const;

  void print(StringRef text, Range where);
  double secondsSinceStart() const;

  /// Reports progress when that is due. False once the run is cancelled or out of time.
  bool keepGoing();
  /// Cheap enough for every loop iteration: spends a step, and calls `keepGoing` only now and then.
  /// Throws `Stop`.
  void tick() {
    spend(1);
    if (++ticks_ % kTicksBetweenPolls == 0 && !keepGoing()) cancel();
  }
  [[noreturn]] static void cancel();

  /// A long piece of work. Only the outermost one reports progress.
  class Work {
   public:
    Work(RunContext& context, StringRef name);
    ~Work();
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;

    void reach(double done) {
      if (isOutermost_) context_.done_ = done;
    }

   private:
    RunContext& context_;
    const bool isOutermost_;
  };

  /// In a traced run, the stamp that a write leaves. While it is set, new buffers keep stamps.
  std::shared_ptr<Stamp> writer;
  /// Whether what the program prints is dropped.
  bool isSilent = false;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t kTicksBetweenPolls = 256;

  [[noreturn]] void refuseMoreSteps() const;

  const Request& request_;
  const Host& host_;
  Outcome& outcome_;
  const std::shared_ptr<MemoryBudget> budget_;

  CallLimits limits_;
  mutable uint64_t steps_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastReport_ = start_;
  uint64_t ticks_ = 0;
  StringRef workName_;
  double done_ = 0;
};

}  // namespace oplens::exec
