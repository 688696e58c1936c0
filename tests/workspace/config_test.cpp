#include "workspace/config.h"

#include <gmock/gmock.h>

#include "tests/support/marked_text.h"
#include "workspace/workspace.h"

namespace oplens::workspace {
namespace {

Result<Config, Failure> parse(StringRef text) {
  return parseConfig("/p/.oplens.yaml", text, {"unused-arg", "missing-cast"});
}

void expectFailure(StringRef marked, const std::string& message) {
  const test::MarkedText source(marked);
  const Result<Config, Failure> config = parse(source.text);
  ASSERT_FALSE(config) << source.text;
  EXPECT_THAT(config.error().message, testing::HasSubstr(message));
  if (source.points.empty()) return;
  EXPECT_EQ(LineIndex(source.text).offsetOf(*config.error().position, ColumnUnit::Character),
            source.points[0])
      << marked.str();
}

TEST(Config, ReadsEveryKey) {
  const Config config = *parse(R"(
llvm: 19
max-width: 100
rules: {unused-arg: off}
specs:
  - files: include/**/*Ops.yaml
    dialect: my
    llvm: main
    op-rules: {conv: {missing-cast: error}}
)");
  EXPECT_EQ(config.target, Release::V19);
  EXPECT_EQ(config.maxWidth, 100U);
  EXPECT_EQ(config.levels.at("unused-arg"), RuleLevel::Off);
  const SpecEntry* entry = config.entryFor("/p/include/a/b/MyOps.yaml");
  ASSERT_NE(entry, nullptr);
  EXPECT_EQ(entry->dialect, "my");
  EXPECT_EQ(entry->target, Release::Main);
  EXPECT_EQ(entry->levelsByOp.at("conv").at("missing-cast"), RuleLevel::Error);
  EXPECT_EQ(config.entryFor("/p/include/MyOps.yaml"), entry);
  EXPECT_EQ(config.entryFor("/p/included/MyOps.yaml"), nullptr);
}

TEST(Config, ExcludesAsGitDoes) {
  const Config config = *parse("exclude: [third_party/**, '*.gen.mlir', /old, test/*.mlir]");
  for (const StringRef file :
       {"/p/third_party/a/b.mlir", "/p/a/b.gen.mlir", "/p/old/a.mlir", "/p/test/a.mlir"}) {
    EXPECT_TRUE(config.excludes(file)) << file.str();
  }
  for (const StringRef file : {"/p/a/third_party/b.mlir", "/p/a/old/a.mlir", "/p/test/a/b.mlir"}) {
    EXPECT_FALSE(config.excludes(file)) << file.str();
  }
}

TEST(Config, AppliesInTheRootFolder) {
  Workspace workspace({});
  workspace.setOverlay("/.oplens.yaml", "exclude: [/vendored/old]");
  EXPECT_TRUE(workspace.isExcluded("/vendored/old/a.mlir"));
  EXPECT_FALSE(workspace.isExcluded("/vendored/new/a.mlir"));
}

TEST(Config, ReadsFilesAsPeopleSaveThem) {
  for (const StringRef text : {"\xEF\xBB\xBFllvm: 19\r\n", "# ours\rllvm: 19\r",
                               "---\nllvm: '19' # é", "{\"llvm\": 19}"}) {
    EXPECT_EQ(parse(text)->target, Release::V19) << text.str();
  }
  EXPECT_TRUE(parse("# nothing yet\n"));
  EXPECT_TRUE(parse("rules:\nspecs:\n"));
}

TEST(Config, LocatesEachMistake) {
  expectFailure("llvm: 22\n‸exlude: []", "did you mean 'exclude'?");
  expectFailure("rules: {‸unused-args: off}", "did you mean 'unused-arg'?");
  expectFailure("rules: {unused-arg: ‸warn}", "expected 'off', 'warning' or 'error'");
  expectFailure("llvm: ‸12", "13 to 23");
  expectFailure("‸llvm:\n", "single value");
  expectFailure("llvm: 19\n‸llvm: 22", "twice");
  expectFailure("specs:\n- ‸dialect: my", "needs 'files'");
  expectFailure("exclude: ‸\"a\nllvm: 19\n", "never closes");
  expectFailure("llvm: 19\n‸---\nllvm: 22", "one YAML document");
  expectFailure("llvm: ‸\xFF", "not UTF-8");
}

TEST(Config, RefusesHostileYaml) {
  expectFailure("exclude: &a [*a]", "single value");
  expectFailure("exclude: " + std::string(100000, '['), "YAML");
  expectFailure("[a],\n", "entries");
}

TEST(Config, RefusesPatternsThatWouldNotWorkAsMeant) {
  expectFailure("exclude: [‸*.mlir]", "needs quotes");
  expectFailure("exclude:\n- **/gen\n", "needs quotes");
  expectFailure("exclude: [a, ‸'!a/b']", "negated");
}

}  // namespace
}  // namespace oplens::workspace
