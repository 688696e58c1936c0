#pragma once

#include <optional>
#include <string>

#include "core/exec/structured/run_nest.h"

namespace oplens::exec {

/// `C[1,2]` in its parts.
struct TracedElement {
  std::string name;
  Indices index;

  /// Throws `Stop` if the text is none.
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

/// Does what `runNest` does, and explains one element of the operand `output`.
Trace runTraced(RunContext& context, const NestRun& run, const op::Instance& instance,
                ArrayRef<TracedOperand> operands, unsigned output, const TracedElement& element);

}  // namespace oplens::exec
