// What the checks of the vector ops share.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// The bits of a vector's last dim, or of one element. Nothing if its dialect would have to say.
std::optional<int64_t> bitsOfLastDim(Type type);
/// The last check of each op that `vector.mask` may hold: the mask around it, if any, fits.
bool checkMaskAround(Check& check);

}  // namespace oplens::ir
