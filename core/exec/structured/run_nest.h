// Runs a loop nest on the engine that the request asks for, with the same outcome on either.
#pragma once

#include "core/exec/registers/scalar/points.h"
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
  /// The same on registers, if the fast engine has compiled it.
  const registers::PointCode* compiledRegion = nullptr;
};

/// Throws `Stop`.
void runNest(RunContext& context, const NestRun& run);
/// On the exact engine, with this in the place of the nest's body.
void runPointByPoint(RunContext& context, const NestRun& run, PointBody body);

/// Stops at an access outside an operand. MLIR's own check looks at two corners of the loops only,
/// which misses maps such as `i - j`.
void checkAccesses(RunContext& context, const NestRun& run, const op::StructuredOp& definition);

/// The instance's body. Stops if a function in it has no formula, or a type is not supported.
const ScalarProgram& bodyOf(const op::Instance& instance, Range where);
Indices loopSizesOf(const op::Instance& instance);
/// Whether some op of it has a flag, a rounding mode or a second result.
bool hasFlags(const ScalarProgram& body);
/// Whether it may give poison or undefined behaviour for defined elements, flags aside.
bool canFault(const ScalarProgram& body);

}  // namespace oplens::exec
