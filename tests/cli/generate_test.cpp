// The command. tests/dialect compiles what it writes.
#include <chrono>
#include <filesystem>

#include <gmock/gmock.h>

#include "linter/rules/spec/examples.h"
#include "tests/support/project.h"
#include "tests/support/spec_examples.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

class Generate : public testing::Test {
 protected:
  Generate() { project.write("ops.yaml", linter::kWidenExample); }

  Finished generate(std::vector<std::string> flags, const std::string& spec = "ops.yaml") const {
    flags.insert(flags.begin(), {"generate", spec});
    return project.oplens(flags);
  }

  Project project;
};

TEST_F(Generate, DropsIntoUpstreamsBuildRule) {
  const Finished run = generate({"-o-ods-decl=ops.td", "-o-impl", "-"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(
      project.read("ops.td"),
      testing::AllOf(HasSubstr(": LinalgStructuredBase_Op<mnemonic"), HasSubstr("def WidenOp :")));
  EXPECT_THAT(run.out, HasSubstr("WidenOp::getIndexingMaps()"));
}

TEST_F(Generate, TakesNamesFromFlagsBeforeTheConfiguration) {
  EXPECT_THAT(generate({"--dialect=my_ops", "--o-ods-decl=-"}).out,
              HasSubstr("def MyOps_Dialect : Dialect"));
  project.write(".oplens.yaml",
                "specs: [{files: ops.yaml, dialect: my, cpp-namespace: 'a::b', base-class: A_Op}]");
  const std::string ods = generate({"--base-class=B_Op", "--o-ods-decl=-"}).out;
  EXPECT_THAT(ods, testing::AllOf(HasSubstr(": B_Op<mnemonic"), HasSubstr("\"::a::b\""),
                                  testing::Not(HasSubstr(": Dialect"))));
}

TEST_F(Generate, LeavesAnUnchangedFileAlone) {
  generate({"--o-ods-decl=ops.td", "--o-impl=ops.inc"});
  const auto earlier =
      std::filesystem::last_write_time(project.path("ops.td")) - std::chrono::hours(1);
  std::filesystem::last_write_time(project.path("ops.td"), earlier);
  const std::string impl = project.read("ops.inc");
  project.write("ops.inc", "stale");
  generate({"--o-ods-decl=ops.td", "--o-impl=ops.inc"});
  EXPECT_TRUE(std::filesystem::last_write_time(project.path("ops.td")) == earlier);
  EXPECT_EQ(project.read("ops.inc"), impl);
}

TEST_F(Generate, WritesNothingForASpecWithAnError) {
  project.write("ops.yaml",
                linter::kRowSumExample.str() +
                    edited(linter::kWidenExample, {{"scalar_arg: src", "scalar_arg: scr"}}));
  project.write("ops.td", "old");
  const Finished run = generate({"--o-ods-decl=ops.td", "--o-impl=-"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, "");
  EXPECT_EQ(run.err, project.oplens({"check", "ops.yaml"}).out);
  EXPECT_EQ(project.read("ops.td"), "old");
}

TEST_F(Generate, RefusesNamesThatWouldNotCompileEvenWithTheirRuleOff) {
  project.write(".oplens.yaml", "rules: {invalid-name: off}");
  for (const StringRef change : {"cpp_class_name: 'A<\"'", "cpp_class_name: class"}) {
    project.write("ops.yaml", edited(linter::kWidenExample, {{"cpp_class_name: WidenOp", change}}));
    EXPECT_EQ(generate({"--o-impl=-"}).status, 1) << change.str();
  }
  project.write("ops.formula", "f(a: T[*]) -> (b: T[*]) {shape = exp} b = shape(a)");
  EXPECT_THAT(generate({"--o-impl=-"}, "ops.formula").err, HasSubstr("would hide a method"));
}

TEST_F(Generate, RefusesACallThatMakesNoSense) {
  const std::vector<std::string> calls[] = {{},
                                            {"--o-impl=./ops.yaml"},
                                            {"--o-impl=a", "--o-ods-decl=./a"},
                                            {"--o-impl=no/such/folder"},
                                            {"--o-impl=-", "--dialect=my.ops"},
                                            {"--o-impl=-", "--cpp-namespace=a:b"},
                                            {"--o-impl=-", "--llvm=16"}};
  for (const std::vector<std::string>& flags : calls) {
    EXPECT_EQ(generate(flags).status, 2) << testing::PrintToString(flags);
  }
  EXPECT_EQ(project.read("ops.yaml"), linter::kWidenExample);
}

TEST_F(Generate, KeepsADocAsTextInTableGen) {
  const auto tablegen = findProgram("llvm-tblgen-22");
  const std::string includes = "/usr/lib/llvm-22/include";
  if (!tablegen || !std::filesystem::exists(includes + "/mlir"))
    GTEST_SKIP() << "libmlir-22-dev is not installed";
  project.write("ops.yaml",
                edited(linter::kWidenExample,
                       {{"WidenOp}", R"(WidenOp, doc: "a }] \"b\" */ }\n\n}]}] @ops@ \\ [{"})"}}));
  const Finished ods = generate({"--dialect=my", "--o-ods-decl=-"});
  const Finished records = runProgram({*tablegen, "-I" + includes}, ods.out);
  EXPECT_THAT(records.out, HasSubstr(R"(summary = "a }] "b" */ }";)")) << ods.err << records.err;
  EXPECT_THAT(records.out, HasSubstr(R"(}]}] @ops@ \ [{)"));
}

}  // namespace
}  // namespace oplens::test
