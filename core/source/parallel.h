#pragma once

#include <cstddef>

#include "core/source/basics.h"

namespace oplens {

/// Calls `work` for each of `0..count`, on as many threads as help, this one among them.
void inParallel(size_t count, function_ref<void(size_t)> work);

}  // namespace oplens
