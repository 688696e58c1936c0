#pragma once

#include <string>

#include "core/ir/tree.h"

namespace oplens::ir {

/// As a use spells it: `%x`, or `%x#1` for one of the results of `%x:2`. Empty if it has no name.
std::string valueName(StringRef text, const Value& value);

}  // namespace oplens::ir
