#pragma once

#include <memory>

#include <llvm/ADT/StringMap.h>

#include "core/ir/structured.h"
#include "core/ir/verify/check.h"

namespace oplens::ir {

/// Checks the structured ops of one unit. Real models repeat a few ops many times, so it keeps what
/// it has instantiated, and only puts in the next op's sizes.
class StructuredChecker {
 public:
  /// Null unless the op is sound. `canLower` must hold.
  std::shared_ptr<const Instantiated> run(Check& check);

 private:
  Result<std::shared_ptr<const Instantiated>, Fault> instantiate(const Check& check);

  llvm::StringMap<std::shared_ptr<Instantiated>> known_;
};

/// The type of a body's argument for this operand.
Type elementInBody(Type operand, Release release);
/// The results are the tensors among these outputs.
bool checkResultsAreOutputs(Check& check, ArrayRef<Use> outputs);

}  // namespace oplens::ir
