#pragma once

#include <string>
#include <vector>

#include "core/source/basics.h"

namespace oplens::workspace {

/// A pattern for paths below a folder. `*`, `?` and `[a-z]` stay within a name, and `**` is any
/// number of folders.
class Glob {
 public:
  /// `folder` is absolute, and `pattern` is relative to it.
  Glob(StringRef folder, StringRef pattern);

  /// Whether it matches this absolute path, or a folder above it.
  bool covers(StringRef path) const;
  /// Whether it may cover this absolute path or one below it.
  bool mayCoverBelow(StringRef path) const;
  /// The longest leading path that has no wildcard: the only place to look for matches.
  const std::string& base() const { return base_; }
  bool hasWildcard() const { return !names_.empty(); }

 private:
  std::string base_;
  std::vector<std::string> names_;  ///< What follows `base_`.
};

/// The pattern that matches just this path.
std::string literalPattern(StringRef path);

}  // namespace oplens::workspace
