// What holds for the blocks of any op: how many there are, how each ends, and where it branches.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// Each region has the blocks that it should, and each block a terminator.
bool checkBlocks(Check& check);
/// A terminator is the last op of a block that it can end, and gives its successors their
/// arguments. Stops if the op that holds it is not known to be sound.
bool checkTerminator(Check& check);
/// For a terminator whose operands become the results of the op that holds it.
bool checkYieldsResults(Check& check);
/// For one whose operand becomes an element of that op's result.
bool checkYieldsElement(Check& check);
/// A loop has a result for each of these initial values.
bool checkCarriedValues(Check& check, ArrayRef<Use> inits);
/// An `if` that has results has an `else`.
bool checkElseGivesResults(Check& check);

}  // namespace oplens::ir
