#include "tests/support/project.h"

#include <array>
#include <cstdlib>

#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace oplens::test {
namespace {

/// Keeps every test, and every program that one starts, out of the user's own cache.
class PrivateCache : public testing::Environment {
  void SetUp() override { setenv("XDG_CACHE_HOME", folder_.emplace().root().c_str(), 1); }
  void TearDown() override { folder_.reset(); }

  std::optional<Project> folder_;
};

[[maybe_unused]] const auto* const kPrivateCache =
    testing::AddGlobalTestEnvironment(new PrivateCache);

}  // namespace

std::string oplensBinary() { return OPLENS_BINARY; }

std::string sourcePath(StringRef relative) { return OPLENS_SOURCE_DIR "/" + relative.str(); }

std::optional<std::string> findProgram(StringRef name) {
  auto path = llvm::sys::findProgramByName(name);
  if (!path) return std::nullopt;
  return *path;
}

Finished runProgram(const std::vector<std::string>& command, StringRef input, StringRef folder) {
  constexpr unsigned kSecondsBeforeKill = 300;
  const Project scratch;
  const std::array paths{scratch.write("in", input), scratch.path("out"), scratch.path("err")};
  std::vector<StringRef> words{"env", "-C", folder};
  llvm::append_range(words, command);
  const int status = llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt,
                                               {paths[0], paths[1], paths[2]}, kSecondsBeforeKill);
  return {status, scratch.read("out"), scratch.read("err")};
}

std::string readWholeFile(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  EXPECT_TRUE(buffer) << "cannot read " << path.str();
  return buffer ? (*buffer)->getBuffer().str() : std::string();
}

Project::Project() {
  llvm::SmallString<128> path;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("oplens-test", path));
  root_ = path.str();
}

Project::~Project() { EXPECT_FALSE(llvm::sys::fs::remove_directories(root_)); }

std::string Project::path(StringRef name) const { return root_ + "/" + name.str(); }

std::string Project::write(StringRef name, StringRef text) const {
  std::string target = path(name);
  std::error_code error = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(target));
  if (!error) llvm::raw_fd_ostream(target, error) << text;
  EXPECT_FALSE(error) << "cannot write " << target;
  return target;
}

Finished Project::oplens(std::vector<std::string> arguments, StringRef input) const {
  arguments.insert(arguments.begin(), oplensBinary());
  return runProgram(arguments, input, root_);
}

}  // namespace oplens::test
