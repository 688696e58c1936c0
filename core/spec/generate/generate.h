// Writes a spec's ops as ODS and C++, for any dialect. docs/generating.md describes the result.
#pragma once

#include <string>
#include <vector>

#include "core/spec/file.h"

namespace oplens::spec {

/// The releases whose headers the C++ is written against.
inline constexpr ReleaseSet kGeneratedReleases = ReleaseSet::since(Release::V19);

struct Generated {
  std::string ods;
  std::string cpp;
  /// Why ops are left out of both texts.
  std::vector<Note> errors;
  std::vector<Note> warnings;
};

/// Whole files. Of the settings it takes the dialect, its ODS names, the fork and the target. With
/// a dialect and no ODS names, the ODS defines the dialect too and needs only MLIR's includes.
Generated generate(const File& file, const FileSettings& settings);

/// Only the parts of those files that belong to one op.
Generated generateOp(const Definition& definition, const FileSettings& settings);

}  // namespace oplens::spec
