// The values that a run of IR takes as inputs, and the shapes to make up for them.
#pragma once

#include <vector>

#include <llvm/ADT/SetVector.h>

#include "core/exec/interpreter/machine.h"

namespace oplens::exec {

struct Parameter {
  const ir::Value* value = nullptr;
  Indices madeUpShape;
  bool isOutput = false;
};

std::vector<Parameter> parametersOfFunction(Machine& machine, const ir::Op& function);

/// The op's operands, with sizes that agree, then the outer values that its body uses. Constants
/// that the body uses keep their values instead.
std::vector<Parameter> parametersOfOp(const ir::Op& op, const ir::Structured& model,
                                      llvm::SetVector<const ir::Op*>& constants);

}  // namespace oplens::exec
