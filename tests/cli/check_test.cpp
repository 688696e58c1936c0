#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/source/text.h"
#include "linter/lint.h"
#include "linter/rule.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const linter::Rule& specError() { return *linter::findRule("unknown-attr-name"); }
const linter::Rule& irWarning() { return *linter::findRule("misspelled-attribute"); }

std::string undefinedValue(const std::string& before = "", const std::string& after = "") {
  return "func.func @f() -> f32 {\n" + before + "  return %x : f32" + after + "\n}\n";
}

class Check : public testing::Test {
 protected:
  /// "file rule severity" for each finding.
  std::vector<std::string> findings(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {"check", "--format", "json"});
    const json report = json::parse(project.oplens(arguments).out);
    std::vector<std::string> found;
    for (const json& item : report["diagnostics"]) {
      found.push_back(item.value("file", "") + " " + item.value("rule", "") + " " +
                      item.value("severity", ""));
    }
    return found;
  }

  Project project;
};

TEST_F(Check, TakesATargetThatIsNewerThanAnyKnown) {
  project.write("a.mlir", "func.func private @f(ticket)\n");
  const std::vector<std::string> warning{"a.mlir syntax-error warning"};
  EXPECT_EQ(findings({"--llvm", "40"}), warning);
  EXPECT_EQ(findings({"--llvm", "22"}), std::vector<std::string>{"a.mlir syntax-error error"});
  project.write(".oplens.yaml", "llvm: 40\n");
  EXPECT_EQ(findings(), warning);
}

TEST_F(Check, SaysThatAnOpIsNotCheckedIfAnErrorInItsSpecHidesItsName) {
  project.write(".oplens.yaml", "specs: [{files: ops.yaml, dialect: my}]\n");
  project.write("ops.yaml", "--- !LinalgOpConfig\nmetadata: !LinalgOpMetadata\n  nme: blur\n");
  project.write("a.mlir", "%m = my.buffer\nmy.blur outs(%m : memref<4xf32>)\n");
  EXPECT_EQ(findings({"a.mlir"}), std::vector<std::string>{"a.mlir unknown-op warning"});
}

TEST_F(Check, ShowsTheLineWithACaret) {
  project.write("a.mlir", undefinedValue());
  const Finished done = project.oplens({"check", "a.mlir"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, StartsWith("a.mlir:2:10: error: "));
  EXPECT_THAT(done.out, HasSubstr(" [undefined-value]\n"
                                  "    2 |   return %x : f32\n"
                                  "      |          ^~\n"));
  EXPECT_EQ(done.err, "Checked 1 file: 1 error.\n");
}

TEST_F(Check, WarningsFailOnlyWhenStrict) {
  project.write("a.mlir", irWarning().bad);
  EXPECT_EQ(project.oplens({"check"}).status, 0);
  EXPECT_EQ(project.oplens({"check", "--strict"}).status, 1);
}

TEST_F(Check, WalksOnlyWhatIsInput) {
  for (const char* name : {"b/a.mlir", ".hidden/a.mlir", "out/a.mlir", "vendor/a.mlir"}) {
    project.write(name, undefinedValue());
  }
  project.write("out/CMakeCache.txt", "");
  project.write("a.yaml", specError().bad);
  project.write("ci.yaml", "jobs: [");
  project.write("setup.py", "print(");
  project.write(".oplens.yaml", "exclude: [vendor/**]");
  EXPECT_THAT(findings(),
              ElementsAre("a.yaml unknown-attr-name error", "b/a.mlir undefined-value error"));
  EXPECT_THAT(findings({"vendor/a.mlir", "./vendor/a.mlir"}), testing::SizeIs(1));
  EXPECT_THAT(findings({"--force-exclude", "vendor/a.mlir", "ci.yaml"}), IsEmpty());
}

TEST_F(Check, GoesOnAfterAMissingFileAndABadConfiguration) {
  project.write("a.mlir", undefinedValue());
  project.write("sub/.oplens.yaml", "llvn: 22");
  project.write("sub/b.mlir", "");
  project.write("sub/c.mlir", "");
  const Finished done = project.oplens({"check", "none.mlir", "."});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.out, HasSubstr("[undefined-value]"));
  EXPECT_EQ(done.err,
            "none.mlir: error: cannot read the file: No such file or directory\n"
            "sub/.oplens.yaml:1:1: error: unknown key 'llvn'; did you mean 'llvm'?\n"
            "Checked 1 file: 1 error.\n");
}

TEST_F(Check, FlagsWinOverTheNearestConfiguration) {
  project.write(".oplens.yaml", "rules: {misspelled-attribute: error}");
  project.write("a.mlir", irWarning().bad);
  project.write("sub/.oplens.yaml", "rules: {undefined-value: off}");
  project.write("sub/b.mlir", undefinedValue());
  EXPECT_THAT(findings(), ElementsAre("a.mlir misspelled-attribute error"));
  EXPECT_THAT(findings({"--ignore", "misspelled-attribute"}), IsEmpty());
  EXPECT_THAT(findings({"--select=undefined-value"}),
              ElementsAre("sub/b.mlir undefined-value error"));
}

TEST_F(Check, ObeysIgnoreComments) {
  project.write("line.mlir",
                undefinedValue("", " // oplens: ignore redefinition, undefined-value"));
  project.write("next.mlir",
                undefinedValue("  // oplens: ignore undefined-value since it is a test\n"));
  project.write("file.mlir", undefinedValue() + "// oplens: ignore-file undefined-value");
  project.write("typo.mlir", undefinedValue("", " // oplens: ignore undefined-valeu"));
  EXPECT_THAT(findings(), ElementsAre("typo.mlir undefined-value error"));
  EXPECT_THAT(project.oplens({"check"}).out, HasSubstr("did you mean 'undefined-value'?"));
}

TEST_F(Check, FixKeepsLineEndsAndDiffChangesNothing) {
  const std::string bad = withLineBreaks(specError().bad, "\r\n");
  project.write("a.yaml", bad);
  const Finished diff = project.oplens({"check", "--diff", "--unsafe-fixes"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.out, StartsWith("--- a.yaml\n+++ a.yaml\n@@"));
  EXPECT_EQ(project.read("a.yaml"), bad);

  EXPECT_EQ(project.oplens({"check", "--fix", "--unsafe-fixes"}).status, 0);
  EXPECT_EQ(project.read("a.yaml"), withLineBreaks(specError().good, "\r\n"));
}

TEST_F(Check, FixesStandardInputOntoStandardOutput) {
  EXPECT_EQ(project.oplens({"check", "--fix", "--unsafe-fixes", "-"}, specError().bad).out,
            specError().good.str());
}

TEST_F(Check, AFullDiskLosesNothing) {
  // A quota fails a write just as a full disk does. The padding takes the file past it.
  const std::string bad = "# " + std::string(5000, '.') + "\n" + specError().bad.str();
  project.write("a.yaml", bad);
  const Finished done =
      runProgram({"bash", "-c", "ulimit -f 4; $0 check --fix --unsafe-fixes; s=$?; ls -A; exit $s",
                  oplensBinary()},
                 {}, project.root());
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("a.yaml: error: cannot write the file"));
  EXPECT_THAT(done.out, testing::Not(HasSubstr(".oplens-")));
  EXPECT_EQ(project.read("a.yaml"), bad);
}

TEST_F(Check, JsonCountsColumnsInCharacters) {
  project.write("a.mlir", "\"é.😀\"(%x) : (f32) -> ()");
  const json report = json::parse(project.oplens({"check", "--format", "json"}).out);
  EXPECT_EQ(report["diagnostics"][0]["range"],
            json::parse(R"({"start": {"line": 1, "column": 7}, "end": {"line": 1, "column": 9}})"));
}

TEST_F(Check, ReportsEscapeTheUsersText) {
  project.write("a b,\n::c.mlir", undefinedValue("", " // \x1B[2J\xFF"));
  EXPECT_THAT(
      project.oplens({"check", "--format", "github"}).out,
      StartsWith("::error file=a b%2C%0A%3A%3Ac.mlir,line=2,endLine=2,col=10,endColumn=12,"));
  EXPECT_THAT(project.oplens({"check"}).out, HasSubstr(R"(// \x1B[2J\xFF)"));
  const json sarif = json::parse(project.oplens({"check", "--format", "sarif"}).out);
  EXPECT_EQ(
      sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
      "a%20b%2C%0A%3A%3Ac.mlir");
  EXPECT_EQ(sarif["runs"][0]["tool"]["driver"]["rules"].size(), linter::allRules().size());
}

TEST_F(Check, CountsTheFindingsPastTheLimit) {
  std::string text;
  for (size_t n = 0; n < linter::kMaxFindingsShown + 10; ++n) {
    text += formatted("\"a.b\"(%v{0}) : (f32) -> ()\n", n);
  }
  project.write("a.mlir", text);
  EXPECT_EQ(findings().size(), linter::kMaxFindingsShown + 1);
  EXPECT_THAT(project.oplens({"check"}).out, HasSubstr("10 more findings"));
}

TEST_F(Check, WarningsPastTheLimitHideNoError) {
  std::string text;
  for (size_t n = 0; n < linter::kMaxFindingsShown + 10; ++n) {
    text += irWarning().bad.str() + "// -----\n";
  }
  project.write("a.mlir", text + undefinedValue());
  EXPECT_EQ(findings().back(), "a.mlir undefined-value error") << "JSON stays sorted by position";
  for (const char* format : {"text", "github"}) {
    const std::string report = project.oplens({"check", "--format", format}).out;
    EXPECT_THAT(StringRef(report).split('\n').first.str(), HasSubstr("[undefined-value]"));
    EXPECT_THAT(report, HasSubstr("11 more findings are not shown: 0 errors and 11 warnings"));
  }
}

TEST_F(Check, GitHubsLogHasEachPlaceAndTheTotal) {
  project.write("a.mlir", undefinedValue());
  const Finished done = project.oplens({"check", "--format", "github"});
  EXPECT_THAT(done.out, HasSubstr("::a.mlir:2:10: "));
  EXPECT_EQ(done.err, "Checked 1 file: 1 error.\n");
}

TEST_F(Check, SarifHasHelpForEachRule) {
  const json sarif = json::parse(project.oplens({"check", "--format", "sarif"}).out);
  for (const json& rule : sarif["runs"][0]["tool"]["driver"]["rules"]) {
    EXPECT_THAT(rule.at("help").value("text", ""), HasSubstr("explain " + rule.value("id", "")));
  }
}

TEST_F(Check, AnEditToARegisteredSpecAppliesToIr) {
  project.write(".oplens.yaml", "specs: [{files: 'ops/*.tc', dialect: my}]");
  project.write("a.mlir", R"(func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  my.twice ins(%a : memref<4xf32>) outs(%b : memref<5xf32>)
  return
})");
  const std::string head = "ods_def<TwiceOp>:\ndef twice(a: f32(N)) -> (b: f32(N))\n";
  project.write("ops/my.tc", head + "{ b(i) = AddFOp(a(i), a(i)); }\n");
  EXPECT_THAT(findings({"a.mlir"}), ElementsAre("a.mlir shape-mismatch error"));
  EXPECT_THAT(project.oplens({"explain", "my.twice"}).out, HasSubstr("b[i] = a[i] + a[i]"));
  project.write("ops/my.tc", head + "{ b(i) = AddFOp(a(i), nothing(i)); }\n");
  EXPECT_THAT(findings({"a.mlir"}), ElementsAre("a.mlir unknown-op warning"))
      << "a broken spec only says that the op is not checked";
}

TEST(CommandLine, MistakesInTheCallExitWithTwo) {
  const auto refusal = [](std::vector<std::string> arguments) {
    const Finished done = Project().oplens(std::move(arguments));
    EXPECT_EQ(done.status, 2);
    return done.err;
  };
  EXPECT_THAT(refusal({"chekc"}), HasSubstr("did you mean 'check'?"));
  EXPECT_THAT(refusal({"check", "--stict"}), HasSubstr("did you mean '--strict'?"));
  EXPECT_THAT(refusal({"check", "--llvm", "12"}), HasSubstr("not '12'"));
  EXPECT_THAT(refusal({"check", "--select"}), HasSubstr("needs a value"));
  EXPECT_THAT(refusal({"diff", "a.yaml"}), HasSubstr("NEW is missing"));
  EXPECT_THAT(refusal({"explain", "linalg.matmull"}), HasSubstr("did you mean 'linalg.matmul'?"));
}

TEST(CommandLine, BashCompletesOptionsAndTheirValues) {
  const auto completions = [](const std::string& words) {
    return runProgram(
               {"bash", "-c",
                "source <($0 completions bash); COMP_WORDS=(oplens " + words +
                    "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _oplens; echo ${COMPREPLY[*]}",
                oplensBinary()})
        .out;
  };
  EXPECT_EQ(completions("che"), "check\n");
  EXPECT_EQ(completions("check --un"), "--unsafe-fixes\n");
  EXPECT_EQ(completions("check --format s"), "sarif\n");
}

}  // namespace
}  // namespace oplens::test
