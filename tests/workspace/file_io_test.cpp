#include "workspace/file_io.h"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <tuple>

#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace oplens::workspace {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(FileIo, AWriteKeepsTheModeAndTheLink) {
  const test::Project project;
  const std::string file = project.write("100%/real.mlir", "old");
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(file, mode);
  fs::create_symlink("100%/real.mlir", project.path("link.mlir"));

  EXPECT_FALSE(writeFile(project.path("link.mlir"), "new", "old"));
  EXPECT_EQ(project.read("100%/real.mlir"), "new");
  EXPECT_TRUE(fs::is_symlink(project.path("link.mlir")));
  EXPECT_EQ(fs::status(file).permissions(), mode);
  EXPECT_EQ(std::distance(fs::directory_iterator(project.path("100%")), {}), 1);
}

TEST(FileIo, LeavesAReadOnlyOrChangedFileAlone) {
  const test::Project project;
  const std::string file = project.write("a.mlir", "theirs");
  EXPECT_THAT(writeFile(file, "new", "old")->message, HasSubstr("changed after it was read"));
  fs::permissions(file, fs::perms::owner_read);
  EXPECT_THAT(writeFile(file, "new")->message, HasSubstr("read-only"));
  EXPECT_EQ(project.read("a.mlir"), "theirs");
}

/// The system kills a program, with no warning, at the byte that passes its quota.
void writePastQuota(const std::string& file) {
  constexpr rlimit kQuota{4096, 4096};
  constexpr rlimit kNoCoreDump{0, 0};
  setrlimit(RLIMIT_FSIZE, &kQuota);
  setrlimit(RLIMIT_CORE, &kNoCoreDump);
  std::signal(SIGXFSZ, SIG_DFL);
  std::ignore = writeFile(file, std::string(2 * kQuota.rlim_max, 'x'), "old");
}

TEST(FileIoDeathTest, AKillInTheMiddleOfAWriteLosesNothing) {
  const test::Project project;
  const std::string file = project.write("ops/a.mlir", "old");
  EXPECT_EXIT(writePastQuota(file), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(project.read("ops/a.mlir"), "old");

  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(project.path("ops"))) {
    names.push_back(entry.path().filename());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("a.mlir", testing::StartsWith(".oplens-")));
}

TEST(FileIo, StopsReadingAtTheLimit) {
  const test::Project project;
  EXPECT_EQ(*readFile(project.write("a", "1234"), 4), "1234");
  EXPECT_TRUE(readFile(project.path("a"), 3).error().isPastLimit);
  EXPECT_TRUE(readFile("/dev/zero", 1 << 20).error().isPastLimit);
  EXPECT_THAT(readFile(project.path("none")).error().message, HasSubstr("No such file"));
}

}  // namespace
}  // namespace oplens::workspace
