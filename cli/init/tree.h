// What `oplens init` finds out about a folder. Paths are absolute.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types/release.h"
#include "workspace/workspace.h"

namespace oplens::cli::init {

/// The folders below it that are other projects: submodules, clones and checkouts of LLVM.
std::vector<std::string> foreignFolders(StringRef folder);

/// The files that `check` reads with this configuration, and not with a nested one.
std::vector<std::string> filesUnder(const workspace::Config& config, workspace::Workspace& disk);

/// An item of `specs`.
struct FoundSpec {
  std::string path;
  std::string dialect;                ///< Empty if no IR uses its ops.
  std::string source;                 ///< The OpDSL or `.tc` file with the same ops, if any.
  std::vector<std::string> forkKeys;  ///< Each a line of YAML.
};

/// The specs of which a configuration has something to say.
std::vector<FoundSpec> surveySpecs(ArrayRef<std::string> files, workspace::Workspace& disk);

struct ReleaseChoice {
  std::optional<Release> release;  ///< Nothing if the files are best judged each by its own.
  std::string reason;
};

/// The release under which the files have the fewest errors. Of several, it is the one that the
/// project's build names, or else the newest.
ReleaseChoice chooseRelease(StringRef folder, ArrayRef<std::string> files,
                            workspace::Workspace& disk);

}  // namespace oplens::cli::init
