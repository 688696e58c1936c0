#pragma once

#include <optional>
#include <string>

#include "core/exec/structured/run_nest.h"

namespace oplens::exec {

/// `C[1,2]` in its parts.
struct TracedElement {
  std::string name;
  Indices index;

  /// Throws `Stop` if the text is malformed.
  static TracedElement parse(StringRef text);
  /// `C[1, 2]`.
  std::string str() const;
  /// Throws `Stop` if the value that has this name has no such element.
  void requireWithin(const View& value) const;
  /// For the names `result`, `result0`, `result1`, ...
  std::optional<size_t> resultPosition() const;
};

struct TracedOperand {
  std::string name;
  std::optional<unsigned> input;  ///< Its place among the run's inputs.
};

/// How a nest computes one element.
struct ElementHistory {
  struct Read {
    unsigned operand = 0;
    Indices index;
    Scalar value;
  };
  static constexpr size_t kMaxReads = 7;

  Trace trace;
  Scalar result;
  /// The element's own first value, if the body reads it, and then those of the other operands.
  SmallVector<Read, 4> firstReads;
  uint64_t omittedReads = 0;
};

/// `scalarText`, or why there is no value.
std::string tracedText(const Scalar& value);
/// Whether an element of the output depends on no other element that the nest writes.
bool standsAlone(const LoopNest& nest);
/// Explains one element of the operand `output`. It has to run the whole nest unless `standsAlone`
/// holds.
ElementHistory traceElement(RunContext& context, const NestRun& run, const op::Instance& instance,
                            ArrayRef<TracedOperand> operands, unsigned output,
                            const TracedElement& element);
/// Does what `runNest` does, and explains one element of the operand `output`.
Trace runTraced(RunContext& context, const NestRun& run, const op::Instance& instance,
                ArrayRef<TracedOperand> operands, unsigned output, const TracedElement& element);

}  // namespace oplens::exec
