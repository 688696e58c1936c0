#pragma once

#include <optional>
#include <string>

#include "core/exec/values/view.h"

namespace oplens::exec {

/// Nothing if two dense views agree; else what completes "NAME ...", with a line for each of the
/// first differing elements. All NaNs agree. With no tolerance, 0 and -0 do not.
std::optional<std::string> differenceBetween(const View& actual, const View& expected,
                                             double tolerance = 0);

}  // namespace oplens::exec
