#pragma once

#include <optional>
#include <string>

#include "core/exec/values/view.h"

namespace oplens::exec {

/// All NaNs agree. A float may be off by `tolerance`, times the expected if that is above 1.
bool agree(const Scalar& actual, const Scalar& expected, double tolerance = 0);

/// Nothing if two dense views agree. Else a message to follow the value's name, with a line for
/// each of the first differing elements and one for the largest errors. All NaNs agree. With no
/// tolerance, 0 and -0 do not.
std::optional<std::string> differenceBetween(const View& actual, const View& expected,
                                             double tolerance = 0);
/// The same, by another test of two elements.
std::optional<std::string> differenceBetween(
    const View& actual, const View& expected,
    function_ref<bool(const Scalar& actual, const Scalar& expected)> agrees);

}  // namespace oplens::exec
