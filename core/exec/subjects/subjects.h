// The kinds of thing that `evaluate` runs. Each fills in the context's outcome, or throws `Stop`.
#pragma once

#include <optional>

#include "core/exec/run_context.h"

namespace oplens::exec {

void evaluateFunction(RunContext& context, const Subject& subject);
void evaluateOpInFile(RunContext& context, const Subject& subject);
/// The request's built-in op if there is no definition.
void evaluateDefinition(RunContext& context, const op::StructuredOp* definition,
                        std::optional<Release> release);

/// Softmax, pack, unpack and the Winograd transforms, named without `linalg.`. False for any other.
bool evaluateUnstructured(RunContext& context, StringRef name);

/// Stops if an element of the result is undefined.
void addResult(RunContext& context, NamedValue result, Range where);

}  // namespace oplens::exec
