// An op of a function in the terms of `--op`, so that a run of it can be written as a comment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"

namespace oplens::exec {

struct OpCall {
  std::string name;
  std::vector<std::string> attributes;  ///< Those that the op writes, as `--attr` takes them.
  /// For each operand, its place in `Outcome::inputs`, where a value that is used twice is once.
  std::vector<size_t> inputs;

  /// Nothing if flags cannot say what the op does: it has a region, or it writes to a memref that
  /// is also another of its operands.
  static std::optional<OpCall> of(const ir::Op& op);

  /// As `recordedRequest`, for a run of the op in its file.
  Request recorded(Request request, const Outcome& outcome) const;
};

}  // namespace oplens::exec
