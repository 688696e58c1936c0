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

/// What an op reads from the code around it.
struct OuterUses {
  /// The first use of each value: the op's operands, then the outer values that its body uses.
  std::vector<const ir::Use*> inputs;
  /// The constants that only its body uses, which keep their values.
  llvm::SetVector<const ir::Op*> constants;
};
OuterUses usesFromOutside(const ir::Op& op);

/// One for each of `OuterUses::inputs`, with sizes that agree.
std::vector<Parameter> parametersOfOp(const ir::Op& op, const ir::Structured& model,
                                      ArrayRef<const ir::Use*> inputs);

}  // namespace oplens::exec
