// Turning oplens on in a project that has old findings.
#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "linter/rule.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr StringRef kBaseline = ".oplens-baseline.txt";

/// Four lines, with an `unused-result` warning on the second.
std::string wasteful(StringRef name) {
  return "func.func @" + name.str() +
         "(%a: tensor<4xf32>) {\n"
         "  %0 = linalg.copy ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>\n"
         "  return\n}\n";
}

class Adoption : public testing::Test {
 protected:
  /// Each finding as `file:line severity`.
  std::string found(std::vector<std::string> arguments = {}, StringRef input = {}) const {
    arguments.insert(arguments.begin(), {"check", "--format", "json"});
    const Finished done = project.oplens(arguments, input);
    if (done.status == 2) return done.err;
    std::string list;
    const nlohmann::json report = nlohmann::json::parse(done.out);
    for (const auto& item : report["diagnostics"]) {
      list +=
          formatted("{0}:{1} {2};", item["file"].get<std::string>(),
                    item["range"]["start"]["line"].get<int>(), item["severity"].get<std::string>());
    }
    return list;
  }

  Project project;
};

TEST_F(Adoption, ABaselineSilencesOldFindingsAndNoNewOne) {
  project.write("t/a.mlir", wasteful("old"));
  EXPECT_EQ(project.oplens({"check", "--strict", "--write-baseline"}).status, 0);
  EXPECT_EQ(project.read(".oplens.yaml"), "baseline: .oplens-baseline.txt\n");
  const std::string written = project.read(kBaseline);
  EXPECT_THAT(written, HasSubstr("\nt/a.mlir @old unused-result "));

  project.write("t/a.mlir", "// Moved.\n" + wasteful("old"));
  EXPECT_EQ(runProgram({oplensBinary(), "check", "--strict"}, {}, project.path("t")).status, 0);
  EXPECT_THAT(project.oplens({"check", "--write-baseline"}).err, HasSubstr("up to date"));
  EXPECT_EQ(project.read(kBaseline), written);

  project.write("t/a.mlir", wasteful("new") + wasteful("old"));
  EXPECT_EQ(found(), "t/a.mlir:2 warning;");
  EXPECT_EQ(found({"--no-baseline"}), "t/a.mlir:2 warning;t/a.mlir:6 warning;");
}

TEST_F(Adoption, GoneEntriesAreReportedAndPruned) {
  for (const char* name : {"a.mlir", "b.mlir", "c.mlir"}) project.write(name, wasteful("f"));
  project.oplens({"check", "--write-baseline"});
  project.write("a.mlir", "");
  std::filesystem::remove(project.path("b.mlir"));
  const Finished noticed = project.oplens({"check", "--strict"});
  EXPECT_EQ(noticed.status, 0);
  EXPECT_THAT(noticed.err, HasSubstr("2 entries are gone"));
  EXPECT_THAT(project.oplens({"check", "c.mlir", "--ignore", "unused-result"}).err,
              Not(HasSubstr("gone")));

  project.write("d.mlir", wasteful("f"));
  EXPECT_THAT(project.oplens({"check", "--prune-baseline"}).err, HasSubstr("0 added, 2 removed"));
  EXPECT_EQ(found(), "d.mlir:2 warning;");
}

TEST_F(Adoption, WritingKeepsTheEntriesOfWhatWasNotChecked) {
  project.write("a.mlir", wasteful("f"));
  project.write("b.mlir", wasteful("f"));
  project.oplens({"check", "--write-baseline", "a.mlir"});
  project.oplens({"check", "--write-baseline", "b.mlir"});
  project.oplens({"check", "--write-baseline", "--select", "syntax-error"});
  EXPECT_EQ(found(), "");
}

TEST_F(Adoption, NoOtherFileIsTakenForABaseline) {
  project.write("a.mlir", wasteful("f"));
  EXPECT_EQ(project.oplens({"check", "--write-baseline", "--baseline", "a.mlir"}).status, 2);
  EXPECT_EQ(project.read("a.mlir"), wasteful("f"));
  project.write(".oplens.yaml", "baseline: lost.txt\n");
  EXPECT_THAT(found(), StartsWith("lost.txt: error: this baseline does not exist"));
}

TEST_F(Adoption, FixLeavesWhatTheBaselineHolds) {
  const linter::Rule& rule = *linter::findRule("operand-order");
  project.write("old.yaml", rule.bad);
  project.oplens({"check", "--write-baseline"});
  project.write("new.yaml", rule.bad);
  project.oplens({"check", "--fix", "--unsafe-fixes"});
  EXPECT_EQ(project.read("old.yaml"), rule.bad);
  EXPECT_NE(project.read("new.yaml"), rule.bad);
}

TEST_F(Adoption, StatisticsCountByRule) {
  project.write("a.mlir", wasteful("f") + wasteful("g"));
  project.write("b.mlir", wasteful("f") + "// -----\nreturn %nothing : i1\n");
  const Finished done = project.oplens({"check", "--statistics"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, StartsWith("  Count  Files  Fixable  Severity  Rule\n"
                                   "      3      2        0  warning   unused-result\n"
                                   "      1      1        0  error     "));
  const auto report =
      nlohmann::json::parse(project.oplens({"check", "--statistics", "--format=json"}).out);
  EXPECT_EQ(report["statistics"][0]["count"], 3);
}

TEST_F(Adoption, GitLabsFingerprintsAreDistinctAndSurviveAMove) {
  const auto report = [&](const std::string& text) {
    project.write("t/a.mlir", text);
    return nlohmann::json::parse(
        runProgram({"CI_PROJECT_DIR=" + project.root(), oplensBinary(), "check", "--format=gitlab"},
                   {}, project.path("t"))
            .out);
  };
  EXPECT_EQ(report(""), nlohmann::json::array());
  auto before = report(wasteful("f") + wasteful("g"));
  auto after = report("\n" + wasteful("f") + wasteful("g"));
  EXPECT_EQ(after[0]["location"].dump(), R"({"lines":{"begin":3,"end":3},"path":"t/a.mlir"})");
  EXPECT_EQ(after[0]["check_name"], "unused-result");
  EXPECT_EQ(after[0]["severity"], "minor");
  EXPECT_NE(after[0]["fingerprint"], after[1]["fingerprint"]);
  EXPECT_EQ(after[1]["fingerprint"], before[1]["fingerprint"]);
}

TEST_F(Adoption, RulesGoByPathAndTheLastEntryWins) {
  project.write(".oplens.yaml", R"(rules: {unused-result: error}
overrides:
  - {files: test, rules: {unused-result: off}}
  - {files: [lib/test/b.mlir], rules: {unused-result: warning}}
)");
  for (const char* name : {"a.mlir", "lib/test/a.mlir", "lib/test/b.mlir"}) {
    project.write(name, wasteful("f"));
  }
  EXPECT_EQ(found(), "a.mlir:2 error;lib/test/b.mlir:2 warning;");
}

TEST_F(Adoption, ANestedConfigurationInheritsOnlyIfItExtends) {
  project.write(".oplens.yaml",
                "rules: {unused-result: error}\nexclude: [skipped.mlir]\n"
                "overrides: [{files: c, rules: {unused-result: off}}]\n");
  project.write("a/.oplens.yaml", "max-width: 80\n");
  project.write("b/.oplens.yaml", "extend: ../.oplens.yaml\n");
  project.write("c/.oplens.yaml", "extend: ../b\nrules: {unused-result: warning}\n");
  for (const char* name : {"a/x.mlir", "b/x.mlir", "b/skipped.mlir", "c/x.mlir"}) {
    project.write(name, wasteful("f"));
  }
  EXPECT_EQ(found(), "a/x.mlir:2 warning;b/x.mlir:2 error;c/x.mlir:2 warning;");
}

TEST_F(Adoption, AFaultOfExtendIsShownWhereItIs) {
  project.write("a/x.mlir", "");
  project.write("a/.oplens.yaml", "extend: ../base.yaml\n");
  EXPECT_THAT(found(), StartsWith("a/.oplens.yaml:1:9: error: there is no configuration"));
  project.write("base.yaml", "\nextend: a\n");
  EXPECT_THAT(found(), StartsWith("base.yaml:2:9: error: 'a' leads back"));
  project.write("base.yaml", "specs: [{files: lost.yaml, dialect: my}]\n");
  EXPECT_THAT(found(), StartsWith("base.yaml:1:17: error: 'lost.yaml'"));
}

TEST_F(Adoption, InitWritesAConfigurationThatPasses) {
  project.write("a.mlir", wasteful("f"));
  project.write("old.mlir", "func.func @f(%a: f32) {\n  %0 = math.abs %a : f32\n  return\n}\n");
  project.write("vendor/.git", "");
  project.write("vendor/b.mlir", "}");
  const Finished done = project.oplens({"init"});
  EXPECT_EQ(done.status, 0) << done.err;
  const std::string config = "exclude:\n  - /vendor\nllvm: 15\nbaseline: .oplens-baseline.txt\n";
  EXPECT_EQ(project.read(".oplens.yaml"), config);
  EXPECT_EQ(found(), "");

  project.write("new.mlir", "}");
  EXPECT_EQ(project.oplens({"init"}).status, 1);
  EXPECT_EQ(project.read(".oplens.yaml"), config);
  EXPECT_EQ(found(), "new.mlir:1 error;");
}

TEST_F(Adoption, InitOnlyAddsToAConfiguration) {
  project.write("a.mlir", wasteful("f"));
  project.write("CMakeLists.txt", "find_package(MLIR 19 REQUIRED)\n");
  project.write(".oplens.yaml", "# Ours.\r\nmax-width: 90");
  project.oplens({"init"});
  EXPECT_EQ(project.read(".oplens.yaml"),
            "# Ours.\r\nmax-width: 90\r\nllvm: 19\r\nbaseline: .oplens-baseline.txt\r\n");
  project.write("sub/b.mlir", "");
  project.oplens({"init", "sub"});
  EXPECT_EQ(project.read("sub/.oplens.yaml"), "extend: ../.oplens.yaml\n");

  project.write(".oplens.yaml", "lvm: 19\n");
  EXPECT_EQ(project.oplens({"init"}).status, 2);
  EXPECT_EQ(project.read(".oplens.yaml"), "lvm: 19\n");
}

TEST_F(Adoption, InitLeavesTheBaselineOfANestedProject) {
  project.write("a.mlir", wasteful("f"));
  project.write("sub/a.mlir", wasteful("f"));
  project.write("sub/.oplens.yaml", "baseline: known.txt\n");
  project.write("sub/known.txt", "oplens-baseline 1\n");
  EXPECT_EQ(project.oplens({"init"}).status, 1);
  EXPECT_EQ(found(), "sub/a.mlir:2 warning;");
}

TEST_F(Adoption, InitRegistersASpecInTheDialectThatUsesIt) {
  project.write("ops[1].yaml", linter::findRule("unconfigured-fork")->good);
  project.write("a.mlir",
                "func.func @f(%a: memref<4x4xi8>, %b: memref<4xi32>) {\n"
                "  my.widen ins(%a : memref<4x4xi8>) outs(%b : memref<4xi32>)\n"
                "  return\n}\n");
  project.write(".oplens.yaml", "{llvm: 22}");
  EXPECT_EQ(project.oplens({"init"}).status, 0);
  EXPECT_THAT(project.read(".oplens.yaml"),
              HasSubstr("specs: [{files: 'ops[[]1].yaml', dialect: my}]"));
  EXPECT_EQ(found({"--no-baseline"}), "a.mlir:2 error;");
}

class Since : public Adoption {
 protected:
  void SetUp() override {
    if (!findProgram("git")) GTEST_SKIP() << "no git";
    git({"init", "-b", "main"});
  }

  void git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"GIT_CONFIG_GLOBAL=/dev/null", "git", "-c", "user.name=a",
                                         "-c", "user.email=a@example.com"});
    const Finished done = runProgram(arguments, {}, project.root());
    EXPECT_EQ(done.status, 0) << done.err;
  }

  void commit() const {
    git({"add", "-A"});
    git({"commit", "-m", "a"});
  }
};

TEST_F(Since, CheckSeesNewLinesAndNewFilesButNoMove) {
  const std::string odd = "t/é \"a\"\t.mlir";
  project.write(".gitignore", "ignored.mlir\n");
  project.write(odd, wasteful("f"));
  project.write("same.mlir", wasteful("f"));
  project.write("staged.mlir", wasteful("staged"));
  project.write("moved.mlir", wasteful("moved"));
  commit();
  project.write(odd, wasteful("f") + wasteful("g"));
  git({"mv", "staged.mlir", "t/renamed.mlir"});
  std::filesystem::rename(project.path("moved.mlir"), project.path("t/elsewhere.mlir"));
  project.write("untracked.mlir", "}");
  project.write("ignored.mlir", "}");
  EXPECT_EQ(found({"--since", "HEAD"}), odd + ":6 warning;untracked.mlir:1 error;");
  EXPECT_THAT(runProgram({oplensBinary(), "check", "--since=HEAD"}, {}, project.path("t")).err,
              HasSubstr("3 changed files: 1 warning"));
  EXPECT_EQ(
      found({"--since=HEAD", "--stdin-filename=same.mlir", "-"}, wasteful("f") + wasteful("g")),
      "same.mlir:6 warning;");
}

TEST_F(Since, PairsTheManyFilesOfAMovedFolder) {
  for (int n = 0; n < 55; ++n) {
    project.write(formatted("old/{0}/a.mlir", n), formatted("%a{0} = arith.negf %b : f32\n", n));
  }
  commit();
  std::filesystem::rename(project.path("old"), project.path("new"));
  EXPECT_EQ(found({"--since", "HEAD"}), "");
}

TEST_F(Since, CheckSeesWhatADeletionBreaks) {
  const std::string use = "  return %0 : i1\n}\n" + wasteful("g");
  project.write("a.mlir", "func.func @f() -> i1 {\n  %0 = arith.constant true\n" + use);
  commit();
  project.write("a.mlir", "func.func @f() -> i1 {\n" + use);
  EXPECT_EQ(found({"--since", "HEAD"}), "a.mlir:2 error;");
}

TEST_F(Since, WhatAnotherBranchDidIsNoChange) {
  project.write("a.mlir", wasteful("f"));
  commit();
  git({"branch", "topic"});
  project.write("a.mlir", "");
  commit();
  git({"checkout", "topic"});
  EXPECT_EQ(found({"--since", "main"}), "");
}

TEST_F(Since, FmtTouchesOnlyTheEdit) {
  project.write("a.mlir", "a.b  {\nc.d  %x\n}\n");
  project.write("unclosed.mlir", "{");
  commit();
  project.write("a.mlir", "a.b  {\r\nc.d  %x\r\nc.d  %y,%z\r\n}\r\n");
  EXPECT_EQ(project.oplens({"fmt", "--check", "--since", "HEAD"}).status, 1);
  EXPECT_EQ(project.oplens({"fmt", "--since", "HEAD"}).status, 0);
  EXPECT_EQ(project.read("a.mlir"), "a.b  {\r\nc.d  %x\r\n  c.d %y, %z\r\n}\r\n");
  EXPECT_EQ(project.oplens({"fmt", "--check", "--since", "HEAD"}).status, 0);
}

TEST_F(Since, SaysWhatIsMissing) {
  project.write("a.mlir", "");
  commit();
  for (const char* revision : {"nope", "", "--output=x", "HEAD:a.mlir"}) {
    EXPECT_THAT(found({"--since", revision}), HasSubstr("git knows no commit")) << revision;
  }
  const Finished withoutGit = runProgram(
      {"PATH=" + project.root(), oplensBinary(), "fmt", "--since=HEAD"}, {}, project.root());
  EXPECT_EQ(withoutGit.status, 2);
  EXPECT_THAT(withoutGit.err, HasSubstr("needs git"));
  EXPECT_EQ(Project().oplens({"check", "--since=HEAD"}).status, 2);
}

}  // namespace
}  // namespace oplens::test
