// The words that `fastmath<...>` and `overflow<...>` may hold.
#pragma once

#include "core/source/basics.h"

namespace oplens::ir {

inline constexpr StringRef kFastMathWords[] = {"none", "reassoc",  "nnan", "ninf", "nsz",
                                               "arcp", "contract", "afn",  "fast"};
inline constexpr StringRef kOverflowWords[] = {"none", "nsw", "nuw"};

}  // namespace oplens::ir
