// What other projects put into their own builds and workflows.
#include <filesystem>

#include <gmock/gmock.h>

#include "linter/rule.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

TEST(Integrations, CMakeChecksASpecBeforeItsGenerator) {
  const linter::Rule& rule = *linter::findRule("operand-order");
  const Project project;
  project.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(sample NONE)
find_package(oplens 0.1 REQUIRED)
add_custom_target(Generate COMMAND ${CMAKE_COMMAND} -E echo "the generator ran")
oplens_check_specs(CheckOps SPECS "my ops.yaml" BEFORE Generate LLVM 22)
)");
  const auto buildWith = [&](StringRef spec) {
    project.write("my ops.yaml", spec);
    return runProgram({"cmake", "--build", "out", "--target", "Generate"}, {}, project.root());
  };
  project.write("my ops.yaml", rule.bad);
  const std::filesystem::path build = std::filesystem::path(oplensBinary()).parent_path() / "..";
  const Finished configured = runProgram(
      {"cmake", "-GNinja", "-Bout", "-Doplens_DIR=" + (build / "packaging/cmake").string(),
       "-DOPLENS_EXECUTABLE=" + oplensBinary()},
      {}, project.root());
  ASSERT_EQ(configured.status, 0) << configured.err;

  const Finished refused = buildWith(rule.bad);
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.out, HasSubstr("[operand-order]"));
  EXPECT_THAT(refused.out, testing::Not(HasSubstr("the generator ran")));
  EXPECT_THAT(buildWith(rule.good).out, HasSubstr("the generator ran"));
}

TEST(Integrations, TheActionTakesItsInputsAsText) {
  const Project project;
  project.write("$(odd) name/a.mlir", linter::findRule("misspelled-attribute")->bad);
  project.write("loose.mlir", "func.func   private @f()\n");
  const auto action = [&](std::vector<std::string> command) {
    const std::string tools = std::filesystem::path(oplensBinary()).parent_path();
    command.insert(command.begin(), "PATH=" + tools + ":/usr/bin:/bin");
    command.push_back(sourcePath("packaging/github-action.sh"));
    return runProgram(command, {}, project.root());
  };
  const Finished strict = action({"INPUT_PATHS=$(odd) name\n", "INPUT_STRICT=true"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out, testing::StartsWith("::warning file=$(odd) name/a.mlir,"));
  EXPECT_EQ(action({"INPUT_PATHS=loose.mlir"}).status, 0);
  EXPECT_EQ(action({"INPUT_PATHS=loose.mlir", "INPUT_CHECK_FORMAT=true"}).status, 1);
  EXPECT_EQ(action({"INPUT_PATHS=loose.mlir", "INPUT_SINCE=no such revision"}).status, 2);
}

TEST(Integrations, APatchAppliesWhateverTheFilesName) {
  const std::vector<std::string> names{"a b/c d.mlir", "é \"q\\.mlir", "tab\tfeed\n.mlir",
                                       " e.mlir"};
  for (const std::vector<std::string>& tool :
       {std::vector<std::string>{"patch", "-p0"}, {"git", "apply", "-p0"}}) {
    if (!findProgram(tool[0])) GTEST_SKIP() << "no " << tool[0];
    const Project project;
    for (const std::string& name : names) project.write(name, "module{\n}\n");
    const Finished diff = project.oplens(
        {"fmt", "--diff", "./" + names[0], project.path(names[1]), names[2], names[3]});
    const Finished applied = runProgram(tool, diff.out, project.root());
    EXPECT_EQ(applied.status, 0) << diff.out << applied.out << applied.err;
    for (const std::string& name : names) EXPECT_EQ(project.read(name), "module {\n}\n") << name;
  }
}

}  // namespace
}  // namespace oplens::test
