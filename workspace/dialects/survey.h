// Works out the `dialects` key of a project, for `oplens learn`.
#pragma once

#include <string>
#include <vector>

#include "workspace/config.h"

namespace oplens::workspace {

/// As they are written: relative to the configuration's folder.
struct DialectPaths {
  std::vector<std::string> files;
  std::vector<std::string> include;

  bool empty() const { return files.empty() && include.empty(); }
};

/// What the configuration lacks to cover the `.td` files below it. `named` are absolute include
/// folders that the user asks for.
DialectPaths surveyProject(const Config& config, ArrayRef<std::string> named);

}  // namespace oplens::workspace
