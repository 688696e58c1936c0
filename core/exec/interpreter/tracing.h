// `--trace` in IR, where an element may be copied, sliced and overwritten on its way to the value
// that was asked about.
//
// The first run numbers the elements of the inputs, and of each structured op's outputs whenever it
// runs, and stamps each element with its number. Any other write stamps an element with the offset
// of its op in the text. With one input of 4 elements, say, the input has the numbers 0 to 3, and a
// `linalg.add` in a loop has 4 to 7 in the first iteration and 8 to 11 in the second. If the
// element in question ends up with 9, a second run counts in the same way, and records how the
// second iteration computes its element 1.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "core/exec/structured/trace.h"
#include "core/ir/file.h"

namespace oplens::exec {

class Tracing {
 public:
  /// Starts the first run of `root`. Throws `Stop` if the request's `trace` is malformed.
  Tracing(RunContext& context, const ir::File& file, const ir::Op& root);

  /// The values in `root` that have the element's name.
  const llvm::DenseSet<const ir::Value*>& namedValues() const { return named_; }

  // The events of a run. Inputs and results come in the order of the outcome's.
  void noteInput(const ir::Value& parameter, const View& view);
  void noteValue(const ir::Value& value, const View& view);
  void noteResult(StringRef name, const View& view);
  /// Calls `execute`, and stamps what it writes with the op.
  void during(const ir::Op& op, function_ref<void()> execute);
  /// Takes the place of `runNest`.
  void runStructured(const ir::Op& op, const NestRun& run, const op::StructuredOp& definition,
                     const op::Instance& instance);

  /// After the first run. Calls `runAgain`, with the same inputs, if there are steps to record.
  Trace explain(function_ref<void()> runAgain);

 private:
  /// The element that was asked for.
  struct Sample {
    View shape;                   ///< Of the value that holds it; it has no buffer.
    std::optional<Scalar> value;  ///< Nothing if the index is out of bounds.
    Stamp stamp = 0;
  };

  void choose(const View& view, bool mayChange);
  Sample sampleOf(const View& view) const;
  Stamp reserve(const View& view);
  Trace record(const ir::Op& op, const NestRun& run, const op::Instance& instance, unsigned output,
               ArrayRef<int64_t> index) const;
  std::optional<std::string> originAmongInputs() const;
  std::string describe(const ir::Op& op) const;

  RunContext& context_;
  const ir::File& file_;
  TracedElement element_;
  const std::optional<size_t> resultPosition_;
  llvm::DenseSet<const ir::Value*> named_;
  std::vector<const ir::Value*> inputs_;

  Stamp nextStamp_;
  Stamp afterInputs_;
  bool isSecondRun_ = false;
  std::optional<Sample> sample_;
  /// A memref is sampled when the run is over, since any alias of it may still write.
  std::optional<View> memref_;
};

}  // namespace oplens::exec
