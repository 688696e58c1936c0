#include "core/exec/fast/schedule.h"

#include <algorithm>
#include <cstdlib>

namespace oplens::exec::fast {
namespace {

// Rough costs in cycles. They only rank the loops.
constexpr double kCallCost = 12;
constexpr double kStridedCost = 1;
constexpr double kFarStridedCost = 6;
constexpr double kFoldCost = 2;
/// From here on, the elements of a strip compete for a few sets of the first-level cache.
constexpr int64_t kFarStride = 512;

/// The strips of one body may take this much memory, so a huge body gets shorter ones.
constexpr int64_t kStripValues = int64_t{1} << 17;

class LaneChooser {
 public:
  LaneChooser(const Graph& graph, ArrayRef<int64_t> sizes, int64_t stripLength)
      : graph_(graph), sizes_(sizes), live_(graph.liveNodes()), stripLength_(stripLength) {}

  double costWithoutStrips() const { return kCallCost * (llvm::count(live_, true) + 1); }

  /// For each point of the nest.
  double costAlong(unsigned loop) const {
    double cost = costWithoutStrips() / std::min(sizes_[loop], stripLength_);
    for (const auto& [node, isLive] : llvm::zip_equal(graph_.nodes, live_)) {
      if (isLive && node.kind == Node::Kind::Load && !node.readsOutput) {
        cost += accessCost(graph_.streams[node.immediate], loop);
      }
    }
    for (const Output& output : graph_.outputs) {
      const Stream& stream = graph_.streams[output.stream];
      double visits = 1;  // Of one element, which meanwhile stays in a register.
      for (size_t other = 0; other < sizes_.size(); ++other) {
        if (stream.strides[other] == 0) visits *= sizes_[other];
      }
      cost += 2 * accessCost(stream, loop) / visits;
    }
    return cost;
  }

  bool canFoldAlong(unsigned loop) const {
    const auto folds = [&](const Output& output) {
      return graph_.streams[output.stream].strides[loop] == 0 && graph_.foldedInto(output);
    };
    const auto readsOutput = [&](NodeId trap) { return graph_.nodes[trap].readsOutput; };
    return llvm::all_of(graph_.outputs, folds) && llvm::none_of(graph_.traps, readsOutput);
  }

 private:
  static double accessCost(const Stream& stream, unsigned loop) {
    const int64_t stride = stream.strides[loop];
    if (stride == 0 || stride == static_cast<int64_t>(stream.elementBytes)) return 0;
    return std::abs(stride) < kFarStride ? kStridedCost : kFarStridedCost;
  }

  const Graph& graph_;
  ArrayRef<int64_t> sizes_;
  std::vector<bool> live_;
  int64_t stripLength_;
};

}  // namespace

LoopSet independentLoops(const Graph& graph, ArrayRef<int64_t> sizes) {
  LoopSet loops = kAllLoops;
  for (const Output& output : graph.outputs) {
    loops &= loopsThatSeparate(graph.streams[output.stream], sizes);
  }
  return loops;
}

Schedule chooseSchedule(const Graph& graph, ArrayRef<int64_t> sizes, int64_t maxStripLength) {
  Schedule schedule{.independent = independentLoops(graph, sizes)};
  SmallVector<unsigned, 8> ordered;
  for (unsigned loop = 0; loop < sizes.size(); ++loop) {
    if (sizes[loop] == 1) continue;
    (contains(schedule.independent, loop) ? schedule.order : ordered).push_back(loop);
  }

  const int64_t stripLength =
      std::clamp<int64_t>(kStripValues / graph.nodes.size(), 1, maxStripLength);
  const LaneChooser chooser(graph, sizes, stripLength);
  double best = chooser.costWithoutStrips();
  const auto consider = [&](unsigned loop, double extraCost) {
    const double cost = chooser.costAlong(loop) + extraCost;
    if (cost > best) return;
    best = cost;
    schedule.lane = loop;
    schedule.stripLength = std::min(sizes[loop], stripLength);
  };
  for (const unsigned loop : schedule.order) consider(loop, 0);
  if (!ordered.empty() && chooser.canFoldAlong(ordered.back())) consider(ordered.back(), kFoldCost);

  if (schedule.lane && !schedule.folds()) {
    // A loop of one strip goes outermost, so that what depends only on it is computed once.
    const bool isOneStrip = sizes[*schedule.lane] == schedule.stripLength;
    schedule.order.erase(llvm::find(schedule.order, *schedule.lane));
    schedule.order.insert(isOneStrip ? schedule.order.begin() : schedule.order.end(),
                          *schedule.lane);
  }
  schedule.order.append(ordered);
  return schedule;
}

}  // namespace oplens::exec::fast
