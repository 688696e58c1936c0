// The values that a run of IR takes as inputs, and the shapes to make up for them.
#pragma once

#include <vector>

#include <llvm/ADT/SetVector.h>

#include "core/exec/interpreter/machine.h"
#include "core/exec/subjects/given_value.h"

namespace oplens::exec {

struct Parameter {
  const ir::Value* value = nullptr;
  Type type;
  Indices madeUpShape;
  bool isOutput = false;
};

/// The sizes to make up agree with those of the inputs that have a shape.
std::vector<Parameter> parametersOfFunction(Machine& machine, const ir::Op& function,
                                            ArrayRef<GivenValue> inputs);

/// The op's operands, with sizes that agree, then the outer values that its body uses. Constants
/// that the body uses keep their values instead.
std::vector<Parameter> parametersOfOp(const ir::Op& op, const ir::Structured& model,
                                      llvm::SetVector<const ir::Op*>& constants);

}  // namespace oplens::exec
