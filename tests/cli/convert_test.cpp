#include <string>

#include <gmock/gmock.h>

#include "tests/support/project.h"
#include "tests/support/spec_samples.h"

namespace oplens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(ConvertCommand, PrintsTheResultAndWarnsOnStandardError) {
  const Project project;
  project.write("old.yaml", poolYamlOfLlvm13());
  const Finished run = project.oplens({"convert", "old.yaml"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, kPoolYaml.str() + "\n");
  EXPECT_THAT(run.err, HasSubstr("old.yaml:31:11: warning: 'hop' has no default, so it gets [1]"));
}

TEST(ConvertCommand, RefusesIrAndFilesWithoutOps) {
  const Project project;
  project.write("a.mlir", "");
  project.write("a.py", "print(1)\n");
  EXPECT_EQ(project.oplens({"convert", "a.mlir"}).status, 2);
  EXPECT_EQ(project.oplens({"convert", "a.py"}).status, 1);
}

TEST(ConvertCommand, FailsWhereCheckOnlyWarnsOfPythonThatIsNotStatic) {
  const Project project;
  project.write("ops.py", replaced(kPoolPython, "+ bias", "+ scaled(bias)"));
  const Finished converted = project.oplens({"convert", "ops.py"});
  EXPECT_EQ(converted.status, 1);
  EXPECT_EQ(converted.out, "");
  EXPECT_THAT(converted.err, HasSubstr("ops.py:18:54: error: cannot read this statically"));
  const Finished checked = project.oplens({"check"});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("ops.py:18:54: warning:"), HasSubstr("[not-static]")));
}

TEST(ConvertCommand, SharesSourceSyntaxErrorsWithCheck) {
  const Project project;
  project.write("ops.tc", "ods_def<AOp>\ndef a(");
  EXPECT_THAT(project.oplens({"check"}).out,
              HasSubstr("ops.tc:2:1: error: expected ':' [source-syntax]"));
}

TEST(DiffCommand, IsSilentOnEqualLibrariesAndListsOpsOfOneSide) {
  const Project project;
  project.write("ops.py", kPoolPython);
  project.write("old.yaml", poolYamlOfLlvm13());
  project.write("new.yaml", replaced(kPoolYaml, "peak_1d", "top"));
  const Finished same = project.oplens({"diff", "old.yaml", "ops.py"});
  EXPECT_EQ(same.status, 0);
  EXPECT_EQ(same.out + same.err, "");
  const Finished renamed = project.oplens({"diff", "ops.py", "new.yaml"});
  EXPECT_EQ(renamed.status, 1);
  EXPECT_THAT(renamed.out, AllOf(HasSubstr("peak_1d: only in ops.py\n  - peak_1d(I: T["),
                                 HasSubstr("top: only in new.yaml\n  + top(I: T[")));
}

std::string driftOf(StringRef python, StringRef yaml) {
  const Project project;
  project.write(".oplens.yaml", "specs:\n- {files: ops.yaml, dialect: my, source: ops.py}\n");
  project.write("ops.py", python);
  project.write("ops.yaml", yaml);
  return project.oplens({"check", "ops.yaml"}).out;
}

TEST(SpecDrift, PointsAtThePartThatDiffers) {
  EXPECT_EQ(driftOf(kPoolPython, kPoolYaml), "");
  EXPECT_THAT(driftOf(replaced(kPoolPython, "default=[1]", "default=[2]"), kPoolYaml),
              HasSubstr("ops.yaml:31:11: error: 'peak_1d' differs from ops.py in attribute 'hop': "
                        "here hop[SW] = [1], there hop[SW] = [2] [spec-drift]"));
}

TEST(SpecDrift, ReportsOpsOfOneSide) {
  EXPECT_THAT(
      driftOf(replaced(kPoolPython, "peak_1d", "top"), kPoolYaml),
      AllOf(HasSubstr("'peak_1d' is not in ops.py"), HasSubstr("lacks an op of ops.py: top(")));
}

TEST(SpecDrift, SaysNothingOfAnOpThatItCannotRead) {
  EXPECT_EQ(driftOf(replaced(kPoolPython, "+ bias", "+ scaled(bias)"), kPoolYaml), "");
}

}  // namespace
}  // namespace oplens::test
