#pragma once

#include <functional>
#include <vector>

#include "core/spec/fork.h"
#include "workspace/config_reader.h"

namespace oplens::workspace {

/// The keys by which a `specs:` entry declares a fork of the format. Each that is present calls
/// `fork` for the declarations to add to.
std::vector<ConfigKey> forkKeys(const std::function<spec::Fork&()>& fork);

}  // namespace oplens::workspace
