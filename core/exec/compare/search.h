#pragma once

#include "core/exec/compare/runner.h"

namespace oplens::exec::comparing {

struct Effort {
  /// Trials go on until they have done this much `Runner::work`, within bounds on their number.
  uint64_t work = 0;
  Clock::time_point lastTrial;
  Clock::time_point deadline;
};

/// Tries inputs until one differs or the effort is spent. Throws `Stop` if it cannot make one.
Comparison search(const Pairing& pairing, const CompareOptions& options, const Effort& effort,
                  const Host& host);

/// The `Unknown` verdict for a side that cannot be run.
Comparison blockedBy(const Stop& stop, Side side);

}  // namespace oplens::exec::comparing
