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

class StripPlan final : public Plan {
 public:
  explicit StripPlan(const Tuning& tuning) : tuning_(tuning) {}

  bool prepare(const LoopNest& nest) {
    std::optional<Layout> layout = layOut(nest);
    if (!layout) return false;
    for (const View& operand : nest.operands) anchors_.push_back(operand.data());
    for (const auto [operand, anchor] : llvm::zip_equal(layout->operands, anchors_)) {
      operand.stream.anchor = &anchor;
    }
    std::optional<Graph> graph = lower(nest, *layout);
    if (!graph) return false;
    graph_ = std::move(*graph);
    contraction_ = findContraction(graph_, layout->sizes);
    if (contraction_) {
      tiling_ = blocksOf(*contraction_, graph_, layout->sizes, tuning_);
    } else {
      schedule_ = chooseSchedule(graph_, layout->sizes, tuning_.stripLength);
      tiling_ = {layout->sizes, tileFor(*layout, schedule_, tuning_), schedule_.independent};
    }
    return true;
  }

  FastResult run(KeepGoing keepGoing) override {
    return runTiles(tiling_, tuning_.threads, keepGoing, [&] { return makeRunner(); });
  }

  FastResult runOn(ArrayRef<View> operands) override {
    if (!runner_) {
      runner_ = makeRunner();
      for (int64_t task = 0; task < tiling_.taskCount(); ++task) tasks_.emplace_back(tiling_, task);
    }
    for (size_t n = 0; n < operands.size(); ++n) anchors_[n] = operands[n].data();
    for (const Task& task : tasks_) {
      if (!runner_(task)) return FastResult::Faulted;
    }
    return FastResult::Done;
  }

 private:
  TaskRunner makeRunner() const {
    if (contraction_) return blockRunner(*contraction_, graph_, tiling_, tuning_);
    return [machine = Machine(graph_, schedule_, tuning_.instructions)](const Task& task) mutable {
      return task.forEachBox([&](const Box& box) { return machine.run(box); });
    };
  }

  const Tuning tuning_;
  std::vector<std::byte*> anchors_;
  Graph graph_;
  std::optional<Contraction> contraction_;
  Schedule schedule_;
  Tiling tiling_;
  TaskRunner runner_;
  std::vector<Task> tasks_;
};

}  // namespace

std::unique_ptr<Plan> Plan::make(const LoopNest& nest, const Tuning& tuning) {
  auto plan = std::make_unique<StripPlan>(tuning);
  return plan->prepare(nest) ? std::move(plan) : nullptr;
}

FastResult run(const LoopNest& nest, KeepGoing keepGoing, const Tuning& tuning) {
  const std::unique_ptr<Plan> plan = Plan::make(nest, tuning);
  return plan ? plan->run(keepGoing) : FastResult::Declined;
}

}  // namespace fast

FastResult runFast(const LoopNest& nest, KeepGoing keepGoing) {
  return fast::run(nest, keepGoing, {});
}

}  // namespace oplens::exec
