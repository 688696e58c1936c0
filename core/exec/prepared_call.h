// A subject that is verified and analysed once, and then called any number of times.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/exec/evaluate.h"

namespace oplens::exec {

struct CallLimits {
  /// A step is an iteration of a loop, a point of a structured op, or 16 allocated elements. A call
  /// that needs more ends with `Stop::Kind::Limit`.
  uint64_t steps = UINT64_MAX;
  /// A call that is still running then ends with `Stop::Kind::Cancelled`.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

/// No call sees what an earlier one did, to globals or to its arguments. Nothing here throws. One
/// thread at a time may use it.
class PreparedCall {
 public:
  /// What the subject points to must outlive this. A request with a `trace` serves only one call.
  PreparedCall(Subject subject, Request request, Host host = {});
  ~PreparedCall();

  /// Takes a dense view for each argument, of rank 0 for a scalar, and writes to none of them.
  /// The request's `inputs` and `expected` play no part.
  Outcome call(ArrayRef<View> arguments, const CallLimits& limits = {});
  /// The same with the request's inputs, which are text, and then its expected values.
  Outcome callAsRequested();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs `work`, which must not throw, on a stack with room for the deepest run. Each call does that
/// by itself; wrapping many calls saves starting a thread for each.
void onLargeStack(function_ref<void()> work);

}  // namespace oplens::exec
