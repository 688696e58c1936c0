// What the `dialects` key of a configuration gives.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/ir/dialect/dialect_set.h"
#include "tablegen/merge.h"
#include "workspace/config.h"
#include "workspace/dialects/cache.h"
#include "workspace/dialects/mlir_includes.h"

namespace oplens::workspace {

struct LearnedDialects {
  /// The built-in ones, the project's, and upstream's.
  std::shared_ptr<const ir::DialectSet> all;
  std::shared_ptr<const ir::Catalog> own;  ///< Null if the configuration has no `dialects`.
  MlirIncludes includes;
  std::vector<tablegen::Notice> notices;
};

/// A spec whose ops belong to a dialect. It stands in for the `.td` file that a build would
/// generate from it.
struct DialectSpec {
  std::string path;
  FileSettings settings;
  std::string configPath;  ///< Of the configuration that registers it.
};

/// What learning takes from this machine.
struct Machine {
  Cache cache = Cache::ofUser();
  std::vector<std::string> installations = installationFolders();
};

/// The configuration must have a `dialects` key. A `.td` file that does not load gives a notice,
/// and no failure.
Result<LearnedDialects, Failure> learnDialects(const Config& config, std::optional<Release> target,
                                               ArrayRef<DialectSpec> specs,
                                               const Machine& machine = {});

}  // namespace oplens::workspace
