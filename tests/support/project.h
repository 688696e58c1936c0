// For tests that use the disk or other programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/source/basics.h"

namespace oplens::test {

struct Finished {
  int status = 0;  ///< Negative if it crashed or did not start.
  std::string out;
  std::string err;
};

/// The `oplens` of this build.
std::string oplensBinary();
/// A path in the checkout.
std::string sourcePath(StringRef relative);
/// Looks on PATH.
std::optional<std::string> findProgram(StringRef name);
/// Runs a program to its end. `folder` is its working directory.
Finished runProgram(const std::vector<std::string>& command, StringRef input = {},
                    StringRef folder = ".");
std::string readWholeFile(StringRef path);

/// A temporary folder, removed with the object.
class Project {
 public:
  Project();
  ~Project();
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  const std::string& root() const { return root_; }
  std::string path(StringRef name) const;
  /// Creates the folders above it too, and gives its path.
  std::string write(StringRef name, StringRef text) const;
  std::string read(StringRef name) const { return readWholeFile(path(name)); }
  /// Runs `oplens` in this folder.
  Finished oplens(std::vector<std::string> arguments, StringRef input = {}) const;

 private:
  std::string root_;
};

}  // namespace oplens::test
