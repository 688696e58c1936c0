// Finds the structured ops whose result need never be in memory, because the one op that uses it
// can compute each element where it reads it. Making a large tensor costs more than most bodies do:
// the system has to clear every page.
#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>

#include "core/exec/interpreter/machine.h"

namespace oplens::exec::registers {

/// For each such op, the last op of its chain of users. It waits for that one, and runs by itself
/// only if the two cannot run as one nest after all.
using Fusions = llvm::DenseMap<const ir::Op*, const ir::Op*>;

void findFusions(Machine& machine, const ir::Block& block, Fusions& fusions);

/// Whether it is a structured op that only makes a tensor, an element at each point, and cannot
/// stop the run if its shapes agree.
bool isPureMaker(Machine& machine, const ir::Op& op);

/// With the shapes of the op's types. Nothing if it has none, or is no plain structured op.
std::optional<op::Instance> staticInstanceOf(Machine& machine, const ir::Op& op);

}  // namespace oplens::exec::registers
