// `--trace` in IR, where an element may be computed in loops, stored, copied, sliced and
// overwritten on its way to the value that was asked about.
//
// A run numbers the elements of its inputs and constants, and then each scalar that it computes or
// stores. The number is the scalar's stamp, and stays with it through loads, copies and calls. What
// is made in any other way is stamped with the offset of its op in the text. With one input of 4
// elements, say, the input has the numbers 0 to 3. A `linalg.add` in a loop then has 4 to 7 in the
// first iteration and 8 to 11 in the second, and an `arith.muli` after the loop has 12.
//
// To keep every computation would take too much memory, and for a structured op too much time. So a
// run keeps only so many. If the chain needs number 9 and that was not kept, the function runs
// again, counts in the same way, keeps what leads up to 9, and ends there.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "core/exec/structured/trace.h"
#include "core/exec/tracing/computation.h"
#include "core/ir/file.h"

namespace oplens::exec {

class ChainBuilder;
class Frame;

class Tracing {
 public:
  /// Starts the first run of `root`. Throws `Stop` if the request's `trace` is malformed.
  Tracing(RunContext& context, const ir::File& file, const ir::Op& root);

  /// The values in `root` that have the element's name.
  const llvm::DenseSet<const ir::Value*>& namedValues() const { return named_; }

  // The events of a run. Inputs and results come in the order of the outcome's.
  void noteInput(const ir::Value& parameter, const View& view);
  void noteValue(const ir::Value& value, const View& view);
  void noteValue(const ir::Value& value, const Scalar& scalar);
  void noteResult(StringRef name, const View& view);
  /// Calls `execute`, and stamps what it makes: a scalar op's results with their own numbers.
  void during(Frame& frame, const ir::Op& op, function_ref<void()> execute);
  /// Gives the stamp for what the running op has computed.
  Stamp noteComputed(Place result, ArrayRef<Place> sources);
  /// After the running op has copied `lane` of `value` to an element of `view`, which is `target`.
  void noteStored(const ir::Use& target, const View& view, ArrayRef<int64_t> index,
                  const ir::Use& value, ArrayRef<int64_t> lane);
  // These two take the place of `runNest`.
  void runStructured(const ir::Op& op, const NestRun& run, const op::StructuredOp& definition,
                     const op::Instance& instance);
  /// See `exec::runOnLanes`.
  void runOnLanes(const NestRun& run, ArrayRef<const ir::Use*> uses, const ir::Value& result);

  /// After the first run. Calls `runAgain`, with the same inputs, as often as the chain needs and
  /// can afford.
  Trace explain(function_ref<void()> runAgain);

 private:
  /// The element that was asked for.
  struct Sample {
    View shape;                   ///< Of the value that holds it; it has no buffer.
    std::optional<Scalar> value;  ///< Nothing if the index is out of bounds.
  };
  struct Running {
    Frame* frame = nullptr;
    const ir::Op* op = nullptr;
  };
  /// Thrown to end a later run as soon as it has served its purpose.
  struct Reached {};

  // In explaining.cpp.
  void choose(const View& view, bool mayChange);
  Sample sampleOf(const View& view) const;
  Trace explainComputed(ChainBuilder& chain, function_ref<void()> runAgain);
  const Computation* recall(const std::set<Stamp>& wanted, function_ref<void()> runAgain);

  // In tracing.cpp.
  Stamp reserve(const View& view);
  void numberConstant(const ir::Value& value, const View& view);
  void stampResults(Frame& frame, const ir::Op& op);
  bool keeps(Stamp stamp) const;
  void keep(Stamp stamp, Place result, ArrayRef<Place> sources, uint64_t omittedSources = 0);
  void keepElement(const NestRun& run, const op::Instance& instance, unsigned output, Stamp first,
                   Stamp stamp);

  RunContext& context_;
  const ir::File& file_;
  TracedElement element_;
  const std::optional<size_t> resultPosition_;
  llvm::DenseSet<const ir::Value*> named_;
  std::vector<NumberedData> data_;
  std::optional<Sample> sample_;
  /// A memref is sampled when the run is over, since any alias of it may still write.
  std::optional<View> memref_;

  Stamp nextStamp_ = kFirstNumbered;
  std::vector<Running> running_;  ///< The op at work, after those that hold or called it.
  /// The stamps that a repeated run must keep; it ends after the highest. Empty in the first run.
  std::set<Stamp> wanted_;
  std::unordered_map<Stamp, Computation> kept_;
  llvm::DenseMap<const ir::Block*, SmallVector<const ir::Value*, 4>> loopVariables_;
  /// The steps of the structured op that computed the sample, if one did.
  std::optional<Trace> sampleSteps_;
};

}  // namespace oplens::exec
