// The kinds of thing that a `PreparedCall` runs.
#pragma once

#include <memory>

#include "core/exec/run_context.h"

namespace oplens::exec {

/// A call fills in the context's outcome, or throws `Stop`. Its two forms differ only in where the
/// inputs come from.
class Callee {
 public:
  virtual ~Callee() = default;
  virtual void call(ArrayRef<View> arguments) = 0;
  /// Reads the request's inputs, and makes up those that it leaves out.
  virtual void callAsRequested() = 0;
};

/// A function, or one structured op. Throws `Stop` if it has errors.
std::unique_ptr<Callee> prepareIr(RunContext& context, const Subject& subject);
/// The request's built-in op if the subject has no definition.
std::unique_ptr<Callee> prepareDefinition(RunContext& context, const Subject& subject);

/// Softmax, pack, unpack and the Winograd transforms, named without `linalg.`. False for any other.
bool evaluateUnstructured(RunContext& context, StringRef name);

/// Stops if an element of the result is undefined, unless the request keeps those.
void addResult(RunContext& context, NamedValue result, Range where);
/// Adds a mismatch to the outcome for each result that is not what the request expects.
void compareWithExpected(RunContext& context);

}  // namespace oplens::exec
