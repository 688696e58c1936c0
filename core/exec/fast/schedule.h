#pragma once

#include <cstdint>
#include <optional>

#include "core/exec/fast/graph.h"

namespace oplens::exec::fast {

struct Schedule {
  /// The loops whose iterations write different elements of every output, and so may run in any
  /// order or at once. The others are called ordered. In a matmul, only `k` is ordered.
  LoopSet independent = 0;
  /// The loops of more than one iteration, outermost first.
  SmallVector<unsigned, 8> order;
  /// The loop that advances a strip at a time. It is independent, or it is the last ordered loop
  /// and every output folds the strip into its element. With none, a strip is one value.
  std::optional<unsigned> lane;
  int64_t stripLength = 1;

  bool folds() const { return lane && !contains(independent, *lane); }
};

LoopSet independentLoops(const Graph& graph, ArrayRef<int64_t> sizes);
Schedule chooseSchedule(const Graph& graph, ArrayRef<int64_t> sizes, int64_t maxStripLength);

}  // namespace oplens::exec::fast
