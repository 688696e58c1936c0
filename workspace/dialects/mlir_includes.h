// Where MLIR's own `.td` files are, which those of every dialect include.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types/release.h"
#include "workspace/dialects/cache.h"

namespace oplens::workspace {

/// Its path within MLIR's include folder.
inline constexpr StringRef kOpBaseFile = "mlir/IR/OpBase.td";

struct MlirIncludes {
  std::string root;                  ///< The folder that holds `kOpBaseFile`.
  std::vector<std::string> folders;  ///< All that an `include` is looked for in, in order.
  /// False for an installation of any release but the target: its dialects may differ from those
  /// that the project is built with.
  bool isProjectsOwn = true;
};

/// The include folders that an installation may have, the likeliest first.
std::vector<std::string> installationFolders();

struct IncludeSearch {
  std::string project;             ///< The folder of the configuration.
  std::vector<std::string> named;  ///< Its `include`.
  std::optional<Release> target;
  std::vector<std::string> installations;
};

/// The first of: a named folder, a checkout in the project, those of a build's
/// `tablegen_compile_commands.yml`, an installation. All paths are absolute.
std::optional<MlirIncludes> findMlirIncludes(const IncludeSearch& search, Stamps& stamps);
/// The message for a user whose machine has no such folder.
std::string adviceOnMissingIncludes(std::optional<Release> target);

}  // namespace oplens::workspace
