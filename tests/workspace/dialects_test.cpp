#include <filesystem>
#include <thread>

#include <gmock/gmock.h>

#include "tests/support/project.h"
#include "tests/support/with_mlir.h"
#include "workspace/config_edit.h"
#include "workspace/dialects/learned_dialects.h"

namespace oplens::workspace {
namespace {

using test::kDialectOpening;
using test::kMlirIncludes;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Learning : public test::WithMlir {
 protected:
  Result<LearnedDialects, Failure> learn(StringRef text = "dialects: {files: ['**/*.td']}") const {
    const Config config = *parseConfig(project.path("p/.oplens.yaml"), text, {});
    return learnDialects(config, config.target, {}, machine);
  }
  void writeOp(StringRef file, const std::string& name) const {
    project.write(file, kDialectOpening + "def X : DOp<\"" + name + "\">;");
  }
  std::vector<std::string> opNames() const {
    const auto learned = learn();
    return {learned->own->opNames().begin(), learned->own->opNames().end()};
  }

  test::Project project;
  Machine machine{Cache(project.path("cache")), {kMlirIncludes}};
};

TEST_F(Learning, FollowsEveryChangeOnTheDisk) {
  namespace fs = std::filesystem;
  const auto settle = [] { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  writeOp("p/a/Ops.td", "one");
  settle();
  EXPECT_THAT(opNames(), ElementsAre("d.one"));

  const auto time = fs::last_write_time(project.path("p/a/Ops.td"));
  writeOp("p/a/Ops.td", "two");
  fs::last_write_time(project.path("p/a/Ops.td"), time);
  settle();
  EXPECT_THAT(opNames(), ElementsAre("d.two"));

  writeOp("p/a/new/More.td", "more");
  settle();
  EXPECT_THAT(opNames(), ElementsAre("d.two", "d.more"));
  fs::remove(project.path("p/a/Ops.td"));
  EXPECT_THAT(opNames(), ElementsAre("d.more"));
}

TEST_F(Learning, SurvivesADamagedOrUnwritableCache) {
  writeOp("p/Ops.td", "one");
  EXPECT_THAT(opNames(), ElementsAre("d.one"));
  for (const auto& entry : std::filesystem::directory_iterator(project.path("cache"))) {
    std::string bytes = test::readWholeFile(entry.path().string());
    if (const size_t at = bytes.find("d.one"); at != std::string::npos) bytes[at] = 'e';
    project.write("cache/" + entry.path().filename().string(), bytes);
  }
  EXPECT_THAT(opNames(), ElementsAre("d.one"));
  machine.cache = Cache(project.write("file", "") + "/cache");
  EXPECT_THAT(opNames(), ElementsAre("d.one"));
}

TEST_F(Learning, TrustsAnInstallationOnlyOfTheTargetRelease) {
  for (const auto& [target, isUncertain] :
       {std::pair("", true), std::pair("llvm: 19\n", true), std::pair("llvm: 22\n", false)}) {
    const auto learned = learn(std::string(target) + "dialects:\n");
    EXPECT_EQ(learned->all->findOp("async.await")->has(ir::Trait::Uncertain), isUncertain)
        << target;
    EXPECT_EQ(learned->all->hasAllOpsOf("async"), !isUncertain) << target;
  }
}

TEST_F(Learning, KeepsUpstreamsOpsBesideThoseThatAProjectAdds) {
  project.write("p/Ops.td", R"(include "mlir/Dialect/Async/IR/AsyncOps.td"
def X : Op<AsyncDialect, "extra">;)");
  const auto learned = learn();
  EXPECT_THAT(learned->own->opNames(), ElementsAre("async.extra"));
  EXPECT_NE(learned->all->findOp("async.await"), nullptr);
  EXPECT_NE(learned->all->findAttribute("arith.fastmath"), nullptr);
  EXPECT_TRUE(learned->all->findOp("arith.addf")->docs.path.empty());
}

TEST_F(Learning, ReadsAllOfUpstreamWithoutAMistake) {
  const auto learned = learn("dialects: {files: " + kMlirIncludes + "/mlir/Dialect}");
  EXPECT_THAT(learned->own->mistakes(), IsEmpty());
  EXPECT_GT(learned->own->opNames().size(), 2600);
  for (const tablegen::Notice& notice : learned->notices)
    ADD_FAILURE() << notice.path << ": " << notice.message;
}

TEST_F(Learning, SaysWhatTheConfigurationLacks) {
  writeOp("p/Ops.td", "one");
  EXPECT_THAT(learn("dialects: {files: [lib]}").error().str(),
              testing::EndsWith(":1:20: error: no .td file matches 'lib'"));
  EXPECT_EQ(learn("dialects: {include: gone}")->notices.at(0).message, "there is no folder 'gone'");
  std::filesystem::resize_file(project.write("p/Huge.td", ""), 65 << 20);
  EXPECT_THAT(learn().error().str(), HasSubstr("Huge.td: error: the file is larger than"));
  machine.installations.clear();
  EXPECT_THAT(learn().error().message, HasSubstr("libmlir-22-dev"));
}

TEST(MlirIncludes, AreTheNearestToTheProject) {
  const test::Project project;
  const auto addMlir = [&](const std::string& folder) {
    project.write(folder + "/" + kOpBaseFile.str(), "");
    return project.path(folder);
  };
  IncludeSearch search{project.path("p"), {}, Release::V19, {addMlir("new"), addMlir("old")}};
  const auto root = [&] {
    Stamps stamps;
    return findMlirIncludes(search, stamps)->root;
  };
  EXPECT_EQ(root(), project.path("new"));
  project.write("old/llvm/Config/llvm-config.h", "#define LLVM_VERSION_MAJOR 19\n");
  EXPECT_EQ(root(), project.path("old"));
  project.write("p/build/tablegen_compile_commands.yml",
                "--- !FileInfo:\n  includes: \"/other;" + addMlir("built") + "\"\n");
  EXPECT_EQ(root(), project.path("built"));
  const std::string checkout = addMlir("p/third_party/llvm/mlir/include");
  EXPECT_EQ(root(), checkout);
  search.named = {project.path("p"), addMlir("named")};
  EXPECT_EQ(root(), project.path("named"));
}

TEST(Cache, MakesAResultAgainOnlyAfterAChange) {
  const test::Project project;
  const Cache cache(project.path("cache"));
  const std::string input = project.write("in/file", "1");
  int made = 0;
  const auto get = [&] {
    // A stamp does not trust a change that has only just happened.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return *cache.findOrMake("key", [&](Stamps& stamps) -> Cache::Made {
      stamps.add(input);
      stamps.add(project.path("in/missing/file"));
      return std::to_string(++made);
    });
  };
  EXPECT_EQ(get(), "1");
  EXPECT_EQ(get(), "1");
  project.write("in/file", "2");
  EXPECT_EQ(get(), "2");
  project.write("in/missing/file", "");
  EXPECT_EQ(get(), "3");
}

TEST(Survey, CoversTheProjectsFilesAndNotLlvms) {
  const test::Project project;
  for (const char* name : {"Top.td", "include/my/Ops.td", "third_party/x [1]/Ops.td",
                           "third_party/llvm/mlir/include/mlir/IR/OpBase.td",
                           "third_party/llvm/clang/Attr.td", "build/Generated.td"}) {
    project.write(name, "");
  }
  project.write("lib/Passes.td", "include \"mlir/Pass/PassBase.td\"");
  const auto survey = [&](StringRef text) {
    return surveyProject(*parseConfig(project.path(".oplens.yaml"), text, {}), {});
  };
  const DialectPaths paths = survey("");
  EXPECT_THAT(paths.files, ElementsAre("*.td", "include/**/*.td", "third_party/x [[]1]/**/*.td"));
  EXPECT_THAT(paths.include, ElementsAre("third_party/llvm/mlir/include"));
  EXPECT_TRUE(survey(*withDialectPaths("", paths)).empty());
}

TEST(ConfigEdit, OnlyInserts) {
  const std::pair<const char*, const char*> kEdits[] = {
      {"", "dialects:\n  files: [a]\n"},
      {"# Ours.\nllvm: 22 # Pinned.", "# Ours.\nllvm: 22 # Pinned.\ndialects:\n  files: [a]\n"},
      {"\xEF\xBB\xBF llvm: 22\r\n...\r\n",
       "\xEF\xBB\xBF llvm: 22\r\n dialects:\r\n   files: [a]\r\n...\r\n"},
      {"{llvm: 22} # é", "{dialects: {files: [a]}, llvm: 22} # é"},
      {"dialects: # Later.\n", "dialects: {files: [a]} # Later.\n"},
      {"dialects: {}", "dialects: {files: [a]}"},
      {"dialects:\n  include: x\n", "dialects:\n  files: [a]\n  include: x\n"},
      {"dialects:\n  files: 'b' # One.\n", "dialects:\n  files: [a, 'b'] # One.\n"},
      {"# é\ndialects:\n  files: [b]\n", "# é\ndialects:\n  files: [a, b]\n"},
      {"dialects:\n  files:\n    - b # B.\n", "dialects:\n  files:\n    - a\n    - b # B.\n"},
  };
  for (const auto& [before, after] : kEdits) {
    EXPECT_EQ(withDialectPaths(before, {{"a"}}), after);
    EXPECT_EQ(withDialectPaths(after, {}), after);
  }
  EXPECT_EQ(withDialectPaths("dialects:\n  files: >-\n    b\n", {{"a"}}), std::nullopt);
}

}  // namespace
}  // namespace oplens::workspace
