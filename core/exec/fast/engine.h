// The strip kernels of the fast engine. A strip is the values of up to 256 consecutive iterations
// of one loop, and a kernel applies one scalar op to whole strips. Every nest, whatever its op,
// goes through the same steps:
//
//   layout       turns operands and maps into byte strides, and declines operands that overlap
//   lowering/    turns the body into a graph of kernels, each of which handles a strip of values
//   schedule     picks the loop that a strip runs along
//   machine      hoists each kernel to the outermost loop it can, and runs a box of the nest
//   contraction  takes over if the graph is a sum of products, to keep the sums in registers
//   tiles        cuts the nest into boxes, for threads, progress and cancellation
//
// The results are those of the exact engine because each kernel rounds as its op does, and because
// only independent loops are reordered: iterations that write one element stay in their order.
#pragma once

#include <cstdint>
#include <memory>

#include "core/exec/fast/kernels/kernel.h"
#include "core/exec/structured/loop_nest.h"

namespace oplens::exec::fast {

/// No setting changes a result. Tests vary them to reach every path with small nests.
struct Tuning {
  InstructionSet instructions = bestInstructionSet();
  unsigned threads = 0;  ///< 0 for as many as the nest and the machine can use.
  int64_t stripLength = 256;
  int64_t tilePoints = int64_t{1} << 17;
  /// The block of a contraction: its packed operands fit the second-level cache.
  int64_t blockRows = 96;
  int64_t blockColumns = 256;
  int64_t blockDepth = 256;
};

/// All the steps above for one nest, short of running it.
class Plan {
 public:
  /// Null if the nest is declined.
  static std::unique_ptr<Plan> make(const LoopNest& nest, const Tuning& tuning = {});
  virtual ~Plan() = default;

  /// Runs on the operands that the plan was made for.
  virtual FastResult run(KeepGoing keepGoing) = 0;
  /// Runs on other operands, which have the same types and strides and overlap in the same way.
  /// This is for small nests that run often: it uses one thread, and cannot be cancelled.
  virtual FastResult runOn(ArrayRef<View> operands) = 0;
};

FastResult run(const LoopNest& nest, KeepGoing keepGoing, const Tuning& tuning);

}  // namespace oplens::exec::fast
