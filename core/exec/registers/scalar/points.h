// A structured op that strips cannot run, one point at a time on registers.
#pragma once

#include <functional>
#include <optional>

#include "core/exec/registers/scalar/code.h"
#include "core/exec/structured/loop_nest.h"

namespace oplens::exec::registers {

struct PointCode {
  Register* registers = nullptr;
  Origins* origins = nullptr;
  /// Where the body wants each operand's element, if it does.
  SmallVector<std::optional<RegisterId>, 4> arguments;
  SmallVector<RegisterId, 2> yields;
  std::function<void(ArrayRef<int64_t> point)> body;
};

// As `runExact` does, these give false if they were cancelled. No loop may be empty.

bool runPoints(const LoopNest& nest, const PointCode& code, KeepGoing keepGoing);
/// Compiles the nest's own body, all of whose types must fit registers. Poison and errors are
/// located as `ProgramBody` does.
bool runPoints(const LoopNest& nest, Range where, ArrayRef<Range> ranges, KeepGoing keepGoing);

}  // namespace oplens::exec::registers
