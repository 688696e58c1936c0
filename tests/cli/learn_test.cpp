#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include "tests/support/project.h"
#include "tests/support/with_mlir.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

class Learn : public WithMlir {
 protected:
  Project project;
  std::string ops = project.write("include/Ops.td", kDialectOpening + R"(def A : DOp<"a">;
def B : DOp<"b"> { let hasCustomAssemblyFormat = 1; }
)");
};

TEST_F(Learn, ReportsEachOpAndChangesTheConfigurationOnce) {
  project.write(".oplens.yaml", "llvm: 22 # Pinned.\n");
  for (int run = 0; run < 2; ++run) {
    const Finished done = project.oplens({"learn", "--format", "json"});
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(done.out,
              R"({"ops":[{"name":"d.a","syntax":"exact","file":"include/Ops.td","line":5},)"
              R"({"name":"d.b","syntax":"skimmed","file":"include/Ops.td","line":6}]})"
              "\n");
    EXPECT_EQ(project.read(".oplens.yaml"),
              "llvm: 22 # Pinned.\ndialects:\n  files: [include/**/*.td]\n");
  }
}

TEST_F(Learn, GoesOnPastABrokenFileOfWhichCheckThenWarns) {
  project.write("include/Broken.td", "\ndef : Gone;");
  const Finished done = project.oplens({"learn"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("d            2      1        1"));
  EXPECT_THAT(done.err, testing::StartsWith("include/Broken.td:2:7: error: 'Gone' is not defined"));

  project.write("a.mlir", "\"d.a\"() : () -> ()\n");
  const Finished checked = project.oplens({"check"});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.err, HasSubstr("include/Broken.td:2:7: warning: 'Gone'"));
}

TEST_F(Learn, TakesAGeneratedFileFromItsSpec) {
  project.write("include/More.td", "include \"Ops.td\"\ninclude \"d/Named.yamlgen.td\"\n");
  EXPECT_THAT(project.oplens({"learn"}).err, HasSubstr("error: cannot find 'd/Named.yamlgen.td'"));

  project.write("Named.yaml", readWholeFile(sourcePath("examples/run/window_sum.yaml")));
  project.write("include/Own.td", "include \"Own.yamlgen.td\"\ndef X : Op<Own_Dialect, \"x\">;\n");
  project.write("Own.yaml", project.read("Named.yaml"));
  project.write(".oplens.yaml",
                "specs: [{files: Named.yaml, dialect: d}, {files: Own.yaml, dialect: own}]\n");
  const Finished done = project.oplens({"learn", "--format", "json"});
  EXPECT_EQ(done.err, "");
  EXPECT_THAT(done.out, HasSubstr(R"("d.window_sum","syntax":"exact","file":"Named.yaml")"));
  EXPECT_THAT(done.out, HasSubstr("own.x"));
}

TEST_F(Learn, WritesNothingIfItCannotWork) {
  project.write("docs/a.md", "");
  for (const std::vector<std::string>& call : std::vector<std::vector<std::string>>{
           {"learn", "docs"}, {"learn", "gone"}, {"learn", "--include", "gone"}}) {
    EXPECT_EQ(project.oplens(call).status, 2) << call.back();
  }
  EXPECT_FALSE(llvm::sys::fs::exists(project.path(".oplens.yaml")));
  EXPECT_FALSE(llvm::sys::fs::exists(project.path("docs/.oplens.yaml")));
}

TEST_F(Learn, LetsExplainKnowItsOpsAndUpstreams) {
  project.oplens({"learn"});
  EXPECT_THAT(project.oplens({"explain"}).out, HasSubstr("Learned ops:\n  d.a\n"));
  EXPECT_THAT(project.oplens({"explain", "async.create_group"}).out, HasSubstr("size: index"));
  EXPECT_THAT(project.oplens({"explain", "async.awaitt"}).err, HasSubstr("mean 'async.await'"));
  EXPECT_THAT(project.oplens({"explain", "async.value"}).out, testing::StartsWith("!async.value"));
}

}  // namespace
}  // namespace oplens::test
