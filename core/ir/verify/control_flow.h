// What an op's definition says of its place and of its blocks: how many there are, how each ends,
// and where it branches.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// Each region has the blocks that it should, and each block a terminator.
bool checkBlocks(Check& check);
/// A terminator is the last op of a block that it can end. A built-in one that passes values out of
/// its region stops here unless the op that holds it is sound.
bool checkTerminator(Check& check);
/// The op stands in one of its `parents`.
bool checkParent(Check& check);
/// A terminator's operands match its successors' arguments, or the results of a parent that has the
/// trait `YieldsResults`.
bool checkPassedValues(Check& check);

/// For a terminator whose operand becomes an element of the result of the op that holds it.
bool checkYieldsElement(Check& check);
/// A loop has a result for each of its initial values.
bool checkCarriedCount(Check& check, ArrayRef<Use> inits);

}  // namespace oplens::ir
