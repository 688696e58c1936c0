// Which values an affine map may take as dims and as symbols. These give false only where that is
// certain.
#pragma once

#include "core/ir/tree.h"

namespace oplens::ir {

/// Whether the value may be fixed throughout the function around the use.
bool mayBeAffineSymbol(const Use& use, Release release);
/// Whether it may be such a symbol, or an affine function of the counters of affine loops.
bool mayBeAffineDim(const Use& use, Release release);

}  // namespace oplens::ir
