#pragma once

#include "core/exec/compare/judge.h"

namespace oplens::exec::comparing {

/// Looks for a smaller and plainer input on which the two sides still differ: first smaller sizes,
/// then zeros and ones for all the elements that do not matter, then small numbers for the rest.
Finding shrink(Finding found, Judge& judge, Clock::time_point deadline, const InputSource& source);

}  // namespace oplens::exec::comparing
