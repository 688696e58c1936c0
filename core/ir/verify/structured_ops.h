#pragma once

#include <llvm/ADT/StringMap.h>

#include "core/ir/structured.h"
#include "core/ir/verify/check.h"

namespace oplens::ir {

/// Checks the structured ops of one unit. Real models repeat a few ops many times, so it keeps what
/// it has instantiated, and only resizes that for the next op that differs in its sizes alone.
class StructuredChecker {
 public:
  /// Null unless the op is sound. `canLower` must hold. The instance lasts until the next op at the
  /// same `Parent::structuredDepth`, or until `trim`.
  const Instantiated* run(Check& check);
  /// Bounds the memory. No instance may be in use.
  void trim();

 private:
  Result<const Instantiated*, Fault> instantiate(const Check& check);

  llvm::StringMap<Instantiated> known_;
};

/// The type of a body's argument for this operand.
Type elementInBody(Type operand, Release release);
/// The results are the tensors among these outputs.
bool checkResultsAreOutputs(Check& check, ArrayRef<Use> outputs);

}  // namespace oplens::ir
