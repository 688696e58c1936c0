#pragma once

#include "core/ir/parse/cursor.h"

namespace oplens::ir {

/// Reports each use that can run before its definition. In a region of one block only a use that
/// comes early in the text can, so the parser hands over those and the regions that branch.
void checkDominance(Cursor& in, ArrayRef<const Use*> earlyUses,
                    ArrayRef<const Region*> branchingRegions);

}  // namespace oplens::ir
