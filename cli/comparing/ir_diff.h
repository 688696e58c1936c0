#pragma once

#include <string>
#include <vector>

#include "core/source/basics.h"

namespace oplens::cli {

/// The lines of a unified diff, without its header. A pass that adds one value renumbers all that
/// follow, so a line that differs only in such numbers counts as unchanged, unless all do.
std::vector<std::string> diffOfIr(StringRef before, StringRef after);

}  // namespace oplens::cli
