// Sums of products, whatever op they come from and whatever is done to the factors first.
#pragma once

#include <optional>

#include "core/exec/fast/engine.h"
#include "core/exec/fast/graph.h"
#include "core/exec/fast/tiles.h"

namespace oplens::exec::fast {

/// `out += a * b`, where `a` is the same for every column and `b` for every row.
struct Contraction {
  NodeId a = 0;
  NodeId b = 0;
  unsigned rowLoop = 0;
  unsigned columnLoop = 0;
  bool isFloat = false;
};

/// Nothing if the graph is not a contraction, or is too thin to gain from blocking.
std::optional<Contraction> findContraction(const Graph& graph, ArrayRef<int64_t> sizes);

Tiling blocksOf(const Contraction& contraction, const Graph& graph, ArrayRef<int64_t> sizes,
                const Tuning& tuning);
/// The arguments must outlive it.
TaskRunner blockRunner(const Contraction& contraction, const Graph& graph, const Tiling& blocks,
                       const Tuning& tuning);

}  // namespace oplens::exec::fast
