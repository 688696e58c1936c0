#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

constexpr const char* kUntidy = "module{\na.b %x,%y\n}";
constexpr const char* kTidy = "module {\n  a.b %x, %y\n}\n";

TEST(FmtCommand, FormatsAFolderInPlace) {
  const Project project;
  project.write("a.mlir", kUntidy);
  project.write("sub/b.mlir", kTidy);
  project.write("ci.yaml", "jobs:   {}\n");
  const Finished run = project.oplens({"fmt"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "Formatted 1 file, 1 already formatted.\n");
  EXPECT_EQ(project.read("a.mlir"), kTidy);
  EXPECT_EQ(project.read("ci.yaml"), "jobs:   {}\n");
}

TEST(FmtCommand, CheckAndDiffChangeNothing) {
  const Project project;
  project.write("a.mlir", kUntidy);
  const Finished check = project.oplens({"fmt", "--check", "a.mlir"});
  EXPECT_EQ(check.status, 1);
  EXPECT_EQ(check.out, "Would format a.mlir\n");
  const Finished diff = project.oplens({"fmt", "--diff", "a.mlir"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.out, HasSubstr("+  a.b %x, %y\n"));
  EXPECT_EQ(project.read("a.mlir"), kUntidy);
}

TEST(FmtCommand, PrintsStandardInput) {
  const Finished run = Project().oplens({"fmt", "-"}, kUntidy);
  EXPECT_EQ(run.out, kTidy);
  EXPECT_EQ(run.err, "");
}

TEST(FmtCommand, LeavesAnUnclosedFileAndGoesOn) {
  const Project project;
  project.write("a.mlir", "\n module  {");
  project.write("b.mlir", kUntidy);
  const Finished run = project.oplens({"fmt", "a.mlir", "b.mlir"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("a.mlir:2:10: error: this '{' has no '}'"));
  EXPECT_EQ(project.read("a.mlir"), "\n module  {");
  EXPECT_EQ(project.read("b.mlir"), kTidy);
}

TEST(FmtCommand, TheWidthFlagWinsOverTheConfiguration) {
  const Project project;
  project.write(".oplens.yaml", "max-width: 20\n");
  project.write("a.mlir", "linalg.copy ins(%a : !t) outs(%b : !t)\n");
  EXPECT_EQ(project.oplens({"fmt", "--check"}).status, 1);
  EXPECT_EQ(project.oplens({"fmt", "--check", "--max-width", "80"}).status, 0);
}

TEST(FmtCommand, StopsAtAMisnamedConfiguration) {
  const Project project;
  project.write(".oplens.yml", "exclude: [a.mlir]\n");
  project.write("a.mlir", kUntidy);
  EXPECT_THAT(project.oplens({"fmt"}).err, HasSubstr("must be named .oplens.yaml"));
  EXPECT_EQ(project.read("a.mlir"), kUntidy);
}

}  // namespace
}  // namespace oplens::test
