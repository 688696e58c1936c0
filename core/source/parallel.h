#pragma once

#include <cstddef>
#include <vector>

#include "core/source/range.h"

namespace oplens {

/// Calls `work` for each of `0..count`, on as many threads as help, this one among them.
void inParallel(size_t count, function_ref<void(size_t)> work);

/// Cuts text into equal shares, one for each core that it is long enough to keep busy.
std::vector<Range> sharesOf(Range text);

}  // namespace oplens
