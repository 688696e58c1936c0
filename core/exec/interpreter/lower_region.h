#pragma once

#include <optional>
#include <vector>

#include "core/exec/interpreter/machine.h"

namespace oplens::exec {

struct LoweredRegion {
  ScalarProgram program;
  std::vector<Range> ranges;  ///< One for each instruction.
};

/// A structured op's region as a typed body, if it is straight-line code on scalars. Values from
/// outside it become constants, so the result holds for this execution only.
std::optional<LoweredRegion> lowerRegion(Frame& frame, const ir::Region& region,
                                         const LoopNest& nest);

}  // namespace oplens::exec
