// A block at a time, ordinary machines compute both factors into dense scratch memory, and one
// kernel multiplies them. So that kernel sees no casts, zero points, strides or ragged edges.

#include "core/exec/fast/contraction.h"

#include <llvm/Support/MathExtras.h>

#include "core/exec/fast/machine.h"

namespace oplens::exec::fast {
namespace {

/// With fewer rows, columns or terms than this, copying the factors costs more than it saves.
constexpr int64_t kThinnest = 4;

/// Cycles for each product, roughly: the kernel's own, with the padding it computes, and the
/// copying of each factor, shared by the rows or columns that use it.
double costOf(int64_t rows, int64_t columns, bool writesDensely) {
  const auto padding = [](int64_t size, size_t multiple) {
    return static_cast<double>(llvm::alignTo(size, multiple)) / static_cast<double>(size);
  };
  const double kernel = padding(rows, kProductRows) * padding(columns, kProductColumns) / 16;
  const double copying = 1.0 / std::min<int64_t>(rows, 64) + 1.0 / std::min<int64_t>(columns, 64);
  return kernel + (writesDensely ? 0.5 : 1) * copying;
}

/// As equal as they can be, so that no thread is left with a sliver.
int64_t evenBlock(int64_t size, int64_t largest, int64_t multiple) {
  const int64_t even = llvm::divideCeil(size, llvm::divideCeil(size, largest));
  return std::min<int64_t>(llvm::alignTo(even, multiple), size);
}

class BlockMultiplier {
 public:
  BlockMultiplier(const Contraction& contraction, const Graph& graph, const Tiling& tiling,
                  const Tuning& tuning)
      : contraction_(contraction),
        graph_(graph),
        tiling_(tiling),
        tuning_(tuning),
        lane_(graph.nodes[contraction.a].lane),
        rows_(llvm::alignTo(tiling.tile[contraction.rowLoop], kProductRows)),
        columns_(tiling.tile[contraction.columnLoop]),
        depth_(depthOf(tiling.tile)),
        a_(rows_ * depth_ * bytesOf(lane_)),
        b_(depth_ * productPitch(columns_) * bytesOf(lane_)),
        sums_(rows_ * productPitch(columns_) * bytesOf(lane_)),
        computeA_(machineFor(contraction.a, aStream())),
        computeB_(machineFor(contraction.b, bStream())),
        fetchSums_(machineFor(*graph.outputs[0].before, sumStream())),
        storeSums_(machineToStoreSums()) {}

  bool operator()(const Task& task) {
    const KernelFunction multiply =
        productKernel(contraction_.isFloat, lane_).on(tuning_.instructions);
    const Parameters block{
        .numbers = {static_cast<uint64_t>(task.box().extent(contraction_.rowLoop)), columns_,
                    depth_}};
    const auto addProducts = [&](const Box& box) {
      Extents extents;
      for (unsigned loop = 0; loop < box.begin.size(); ++loop) extents.push_back(box.extent(loop));
      return computeA_.run(box) && computeB_.run(box) &&
             multiply(sums_.data(), a_.data(), b_.data(), nullptr, depthOf(extents), block);
    };
    return fetchSums_.run(task.box()) && task.forEachBox(addProducts) && storeSums_.run(task.box());
  }

 private:
  bool isOrdered(unsigned loop) const { return !contains(tiling_.independent, loop); }

  size_t depthOf(ArrayRef<int64_t> extents) const {
    size_t depth = 1;
    for (unsigned loop = 0; loop < extents.size(); ++loop) {
      if (isOrdered(loop)) depth *= extents[loop];
    }
    return depth;
  }

  /// The pitches count values. The ordered loops of a tile make one index, in their order.
  Stream scratch(AlignedBytes& memory, size_t rowPitch, size_t columnPitch,
                 size_t depthPitch) const {
    const size_t bytes = bytesOf(lane_);
    Stream stream{memory.data(), bytes, Extents(tiling_.tile.size(), 0), true};
    stream.strides[contraction_.rowLoop] = rowPitch * bytes;
    stream.strides[contraction_.columnLoop] = columnPitch * bytes;
    for (unsigned loop = tiling_.tile.size(); loop-- > 0;) {
      if (!isOrdered(loop)) continue;
      stream.strides[loop] = depthPitch * bytes;
      depthPitch *= tiling_.tile[loop];
    }
    return stream;
  }
  Stream aStream() { return scratch(a_, depth_, 0, 1); }
  Stream bStream() { return scratch(b_, 0, 1, productPitch(columns_)); }
  Stream sumStream() { return scratch(sums_, productPitch(columns_), 1, 0); }

  /// For the part of a tile in which the destination moves.
  Machine machineToCopy(Graph copy, NodeId value, const Stream& destination) const {
    copy.streams.push_back(destination);
    copy.outputs = {{.stream = static_cast<unsigned>(copy.streams.size() - 1), .after = value}};
    Extents extents = tiling_.tile;
    for (auto [extent, stride] : llvm::zip_equal(extents, destination.strides)) {
      if (stride == 0) extent = 1;
    }
    return {copy, chooseSchedule(copy, extents, tuning_.stripLength), tuning_.instructions};
  }

  Machine machineFor(NodeId value, const Stream& destination) const {
    return machineToCopy(graph_, value, destination);
  }

  Machine machineToStoreSums() {
    const Stream sums = sumStream();
    const Node load{.kind = Node::Kind::Load, .lane = lane_, .loops = sums.loops()};
    return machineToCopy({.streams = {sums}, .nodes = {load}}, 0,
                         graph_.streams[graph_.outputs[0].stream]);
  }

  const Contraction& contraction_;
  const Graph& graph_;
  const Tiling& tiling_;
  const Tuning& tuning_;
  Lane lane_;
  size_t rows_;
  size_t columns_;
  size_t depth_;
  AlignedBytes a_;
  AlignedBytes b_;
  AlignedBytes sums_;
  Machine computeA_;
  Machine computeB_;
  Machine fetchSums_;
  Machine storeSums_;
};

/// The multiplication whose results the one output adds up, in the output's own type.
const Node* findProduct(const Graph& graph) {
  const Output& output = graph.outputs.front();
  const std::optional<NodeId> term = graph.foldedInto(output);
  if (!term || graph.outputs.size() != 1 || !graph.traps.empty()) return nullptr;
  const Node& sum = graph.nodes[output.after];
  const Node& product = graph.nodes[*term];
  const bool matches = (sum.op == ScalarOp::AddF && product.op == ScalarOp::MulF) ||
                       (sum.op == ScalarOp::AddI && product.op == ScalarOp::MulI);
  return matches ? &product : nullptr;
}

}  // namespace

std::optional<Contraction> findContraction(const Graph& graph, ArrayRef<int64_t> sizes) {
  const Node* product = findProduct(graph);
  if (product == nullptr) return std::nullopt;
  const Stream& output = graph.streams[graph.outputs.front().stream];
  const LoopSet independent = independentLoops(graph, sizes);
  int64_t terms = 1;
  SmallVector<unsigned, 8> candidates;
  for (unsigned loop = 0; loop < sizes.size(); ++loop) {
    if (!contains(independent, loop)) {
      terms *= sizes[loop];
    } else if (sizes[loop] >= kThinnest) {
      candidates.push_back(loop);
    }
  }
  if (output.loops() != independent || terms < kThinnest) return std::nullopt;

  std::optional<Contraction> best;
  double bestCost = 0;
  for (const unsigned side : {0, 1}) {
    const NodeId a = product->operands[side];
    const NodeId b = product->operands[1 - side];
    for (const unsigned row : candidates) {
      for (const unsigned column : candidates) {
        if (row == column || contains(graph.nodes[a].loops, column) ||
            contains(graph.nodes[b].loops, row)) {
          continue;
        }
        const bool writesDensely =
            output.strides[column] == static_cast<int64_t>(output.elementBytes);
        const double cost = costOf(sizes[row], sizes[column], writesDensely);
        if (best && cost > bestCost) continue;
        best = {a, b, row, column, product->op == ScalarOp::MulF};
        bestCost = cost;
      }
    }
  }
  return best;
}

Tiling blocksOf(const Contraction& contraction, const Graph& graph, ArrayRef<int64_t> sizes,
                const Tuning& tuning) {
  const LoopSet independent = independentLoops(graph, sizes);
  TileGrower grower(sizes, tuning.blockDepth);
  for (unsigned loop = sizes.size(); loop-- > 0;) {
    if (!contains(independent, loop)) grower.grow(loop);
  }
  Tiling tiling{Extents(sizes), grower.tile(), independent};
  tiling.tile[contraction.rowLoop] =
      evenBlock(sizes[contraction.rowLoop], tuning.blockRows, kProductRows);
  tiling.tile[contraction.columnLoop] =
      evenBlock(sizes[contraction.columnLoop], tuning.blockColumns, kProductColumns);
  return tiling;
}

TaskRunner blockRunner(const Contraction& contraction, const Graph& graph, const Tiling& blocks,
                       const Tuning& tuning) {
  return BlockMultiplier(contraction, graph, blocks, tuning);
}

}  // namespace oplens::exec::fast
