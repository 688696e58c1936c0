#include "workspace/file_io.h"

#include <grp.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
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

TEST(FileIo, AWriteKeepsExtendedAttributes) {
  const test::Project project;
  const std::string file = project.write("a.mlir", "old");
  if (setxattr(file.c_str(), "user.mark", "x", 1, 0) != 0) GTEST_SKIP() << "this disk has none";
  EXPECT_FALSE(writeFile(file, "new"));
  char mark = 0;
  EXPECT_EQ(getxattr(file.c_str(), "user.mark", &mark, 1), 1);
  EXPECT_EQ(mark, 'x');
}

constexpr uid_t kOwner = 1001;
constexpr uid_t kColleague = 1002;
constexpr gid_t kTeam = 2000;

void writeAsColleague(const std::string& file) {
  const bool isColleague =
      setgroups(1, &kTeam) == 0 && setgid(kColleague) == 0 && setuid(kColleague) == 0;
  std::_Exit(isColleague && !writeFile(file, "new") ? 0 : 1);
}

TEST(FileIoDeathTest, AWriteByAnotherMemberKeepsTheGroup) {
  const test::Project project;
  const std::string file = project.write("a.mlir", "old");
  if (chown(file.c_str(), kOwner, kTeam) != 0) GTEST_SKIP() << "only root can act as two users";
  fs::permissions(project.root(), fs::perms::all);
  fs::permissions(file, fs::perms::owner_all | fs::perms::group_all);
  EXPECT_EXIT(writeAsColleague(file), testing::ExitedWithCode(0), "");
  struct stat status{};
  ASSERT_EQ(stat(file.c_str(), &status), 0);
  EXPECT_EQ(status.st_gid, kTeam);
  EXPECT_EQ(project.read("a.mlir"), "new");
}

/// The system signals a program at the byte that passes its quota, which by default kills it.
void writePastQuota(const std::string& file, void (*onSignal)(int) = SIG_DFL) {
  constexpr rlimit kQuota{4096, 4096};
  constexpr rlimit kNoCoreDump{0, 0};
  setrlimit(RLIMIT_FSIZE, &kQuota);
  setrlimit(RLIMIT_CORE, &kNoCoreDump);
  std::signal(SIGXFSZ, onSignal);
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

void terminate(int /*number*/) { std::raise(SIGTERM); }

TEST(FileIoDeathTest, AnInterruptInTheMiddleOfAWriteLeavesNothingBehind) {
  const test::Project project;
  const std::string file = project.write("ops/a.mlir", "old");
  EXPECT_EXIT(writePastQuota(file, terminate), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(project.read("ops/a.mlir"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(project.path("ops")), {}), 1);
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
