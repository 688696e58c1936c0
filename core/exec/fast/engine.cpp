#include "core/exec/fast/engine.h"

#include "core/exec/fast/contraction.h"
#include "core/exec/fast/lowering/lowering.h"
#include "core/exec/fast/machine.h"
#include "core/exec/fast/tiles.h"

namespace oplens::exec {
namespace fast {
namespace {

/// A tile grows first to one strip, then along the ordered loops, whose running values stay in
/// registers, and then outwards.
Extents tileFor(const Layout& layout, const Schedule& schedule, const Tuning& tuning) {
  TileGrower grower(layout.sizes, tuning.tilePoints);
  if (schedule.lane) grower.grow(*schedule.lane, tuning.stripLength);
  for (const unsigned loop : llvm::reverse(schedule.order)) {
    if (!contains(schedule.independent, loop)) grower.grow(loop);
  }
  if (schedule.lane) grower.grow(*schedule.lane);
  for (const unsigned loop : llvm::reverse(schedule.order)) grower.grow(loop);
  return grower.tile();
}

FastResult runStrips(const Graph& graph, const Layout& layout, KeepGoing keepGoing,
                     const Tuning& tuning) {
  const Schedule schedule = chooseSchedule(graph, layout.sizes, tuning.stripLength);
  const Tiling tiling{layout.sizes, tileFor(layout, schedule, tuning), schedule.independent};
  return runTiles(tiling, tuning.threads, keepGoing, [&]() -> TaskRunner {
    return [machine = Machine(graph, schedule, tuning.instructions)](const Task& task) mutable {
      return task.forEachBox([&](const Box& box) { return machine.run(box); });
    };
  });
}

}  // namespace

FastResult run(const LoopNest& nest, KeepGoing keepGoing, const Tuning& tuning) {
  const std::optional<Layout> layout = layOut(nest);
  const std::optional<Graph> graph = layout ? lower(nest, *layout) : std::nullopt;
  if (!graph) return FastResult::Declined;
  if (const std::optional<Contraction> contraction = findContraction(*graph, layout->sizes)) {
    return runContraction(*contraction, *graph, layout->sizes, keepGoing, tuning);
  }
  return runStrips(*graph, *layout, keepGoing, tuning);
}

}  // namespace fast

FastResult runFast(const LoopNest& nest, KeepGoing keepGoing) {
  return fast::run(nest, keepGoing, {});
}

}  // namespace oplens::exec
