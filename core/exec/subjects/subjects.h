// The kinds of thing that `evaluate` runs. Each fills in the session's outcome, or throws `Stop`.
#pragma once

#include <optional>

#include "core/exec/session.h"

namespace oplens::exec {

void evaluateFunction(Session& session, const Subject& subject);
void evaluateOpInFile(Session& session, const Subject& subject);
/// The request's built-in op if there is no definition.
void evaluateDefinition(Session& session, const op::StructuredOp* definition,
                        std::optional<Release> release);

void evaluateSoftmax(Session& session);

/// Stops if an element of the result is undefined.
void addResult(Session& session, NamedValue result, Range where);

}  // namespace oplens::exec
