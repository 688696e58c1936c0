// Runs a loop nest on the engine that the request asks for, with the same outcome on either.
#pragma once

#include "core/exec/run_context.h"
#include "core/exec/structured/exact.h"
#include "core/op/instantiate.h"

namespace oplens::exec {

struct NestRun {
  LoopNest nest;
  StringRef name;
  Range where;
  ArrayRef<Range> ranges;  ///< Of the body's instructions, if it was written as a region.
  PointBody region;        ///< For a nest with no body.
};

/// Throws `Stop`.
void runNest(RunContext& context, const NestRun& run);
/// On the exact engine, with this in the place of the nest's body.
void runPointByPoint(RunContext& context, const NestRun& run, PointBody body);

/// Stops at an access outside an operand. MLIR's own check looks at two corners of the loops only,
/// which misses maps such as `i - j`.
void checkAccesses(RunContext& context, const NestRun& run, const op::StructuredOp& definition);

/// Stops if the op has none, for want of a function's formula, or computes in a type we lack.
const ScalarProgram& bodyOf(const op::Instance& instance, Range where);
Indices loopSizesOf(const op::Instance& instance);
/// Whether the body computes with or yields the operand's element.
bool readsOperand(const ScalarProgram& body, unsigned operand);

}  // namespace oplens::exec
