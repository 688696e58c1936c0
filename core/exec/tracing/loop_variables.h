#pragma once

#include "core/ir/tree.h"

namespace oplens::exec {

/// The induction variables of the loops around a block, within its function, outermost first. A
/// loop of branches or an `scf.while` has none of its own; its first integer argument stands in.
SmallVector<const ir::Value*, 4> loopVariablesAround(const ir::Block& block);

}  // namespace oplens::exec
