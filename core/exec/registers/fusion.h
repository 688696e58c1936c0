// Finds the structured ops whose result need never be in memory, because the one op that uses it
// can compute each element where it reads it. Making a large tensor costs more than most bodies do:
// the system has to clear every page.
#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>

#include "core/exec/interpreter/machine.h"

namespace oplens::exec::registers {

/// Maps each such op to the last op in its chain of users. The op is postponed until that one, and
/// runs by itself only if the two turn out not to fit one nest.
using Fusions = llvm::DenseMap<const ir::Op*, const ir::Op*>;

void findFusions(Machine& machine, const ir::Block& block, Fusions& fusions);

/// Whether it is a structured op that only makes a tensor, an element at each point, and cannot
/// stop the run if its shapes agree.
bool isPureMaker(Machine& machine, const ir::Op& op);

/// The op's instance for the static shapes of its types. Nothing if it has none, or is no plain
/// structured op.
std::optional<op::Instance> staticInstanceOf(Machine& machine, const ir::Op& op);

}  // namespace oplens::exec::registers
