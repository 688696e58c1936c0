// What depends on other files: configurations and registered specs.
#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lsp/protocol/uri.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "tests/support/project.h"
#include "tests/support/with_mlir.h"

namespace oplens::test {
namespace {

const std::string kUse = R"(func.func @user(%x: tensor<4xi8>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %r = my.widen ins(%x : tensor<4xi8>) outs(%y : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
)";

const std::string kOfRankZero =
    replaced(replaced(kWiden, "()[s0] -> (s0)", "()[s0] -> ()"), "-> (d0)", "-> ()");

class RegisteredSpec : public testing::Test {
 protected:
  std::string write(StringRef name, StringRef text) {
    return lsp::uriOfPath(project.write(name, text));
  }

  Project project;
  std::string config = write(".oplens.yaml", "specs:\n  - files: my ops.yaml\n    dialect: my\n");
  std::string spec = write("my ops.yaml", kWiden);
  std::string use = write("use.mlir", kUse);
  Client client{
      Json::parse(R"({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true},
                                              "inlayHint": {"refreshSupport": true}}})"),
      project.root()};
};

TEST_F(RegisteredSpec, TheBaselineSilencesAFindingUntilItLeavesTheFile) {
  write("my ops.yaml", kOfRankZero);
  ASSERT_EQ(project.oplens({"check", "--write-baseline"}).status, 0);
  EXPECT_EQ(client.open(use, "// Moved.\n" + kUse), Json::array());

  const std::string baseline = write(".oplens-baseline.txt", "oplens-baseline 1\n");
  client.notify("workspace/didChangeWatchedFiles",
                {{"changes", Json::array({{{"uri", baseline}, {"type", 2}}})}});
  EXPECT_EQ(client.diagnostics(use, 1).at(0)["code"], "operand-rank");
}

TEST_F(RegisteredSpec, AnUnsavedEditRechecksTheIrUntilItIsDiscarded) {
  client.open(spec, kWiden);
  EXPECT_EQ(client.open(use, kUse), Json::array());

  client.edit(spec, 2, {{"text", kOfRankZero}});
  EXPECT_EQ(client.diagnostics(use, 1).at(0)["code"], "operand-rank");
  EXPECT_TRUE(client.takeCall("workspace/inlayHint/refresh").contains("id"));

  client.notify("textDocument/didClose", {{"textDocument", {{"uri", spec}}}});
  EXPECT_EQ(client.diagnostics(use, 1), Json::array());
}

TEST_F(RegisteredSpec, AClientThatWatchesNoFilesSeesSpecsAndConfigurationsChange) {
  Client plain(Json::object());
  plain.open(use, kUse);
  plain.open(spec, kWiden);
  plain.edit(spec, 2, {{"text", kOfRankZero}});
  EXPECT_EQ(plain.diagnostics(use, 1).at(0)["code"], "operand-rank");
  write(".oplens.yaml", "llvm: 22\n");
  plain.notify("textDocument/didSave", {{"textDocument", {{"uri", use}}}});
  EXPECT_EQ(plain.diagnostics(use, 1), Json::array());
}

TEST_F(RegisteredSpec, AChangedConfigurationAppliesWithoutARestart) {
  EXPECT_EQ(client.takeCall("client/registerCapability")["params"]["registrations"][0]["method"],
            "workspace/didChangeWatchedFiles");
  EXPECT_EQ(client.open(use, replaced(kMatmul, "return %r", "return %c")).size(), 1);
  write(".oplens.yaml", "rules: {unused-result: off}\n");
  client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array()}});
  EXPECT_EQ(client.diagnostics(use, 1), Json::array());
}

TEST_F(RegisteredSpec, MovingTheFolderOfASpecIsNoticed) {
  write(".oplens.yaml", "specs:\n  - files: ops.v1/*.yaml\n    dialect: my\n");
  write("ops.v1/a.yaml", kWiden);
  EXPECT_THAT(client.takeCall("client/registerCapability").dump(),
              testing::HasSubstr(R"({"globPattern":"**/*","kind":5})"));
  EXPECT_EQ(client.open(use, kUse), Json::array());
  const auto move = [&](StringRef from, StringRef to, int eventType) {
    std::filesystem::rename(project.path(from), project.path(to));
    const Json event{{"uri", lsp::uriOfPath(project.path("ops.v1"))}, {"type", eventType}};
    client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array({event})}});
    return client.diagnostics(use, 1);
  };
  constexpr int kCreated = 1;
  constexpr int kDeleted = 3;
  EXPECT_THAT(move("ops.v1", "away", kDeleted).dump(), testing::HasSubstr("no spec matches"));
  EXPECT_EQ(move("away", "ops.v1", kCreated), Json::array());
}

TEST_F(RegisteredSpec, ABadConfigurationIsShownInItAndInItsFiles) {
  client.open(use, kUse);
  const std::string bad = "llvm: 22\nrulez: {}\n";
  EXPECT_EQ(client.open(config, bad).at(0)["range"]["start"], positionOf(bad, "rulez"));
  EXPECT_THAT(client.diagnostics(use, 1).at(0)["message"].get<std::string>(),
              testing::HasSubstr(".oplens.yaml:2:1"));
}

TEST_F(RegisteredSpec, AnOpLeadsToItsSpecAndToItsUsesOnTheDisk) {
  const std::string other = write("deep/other.mlir", kUse);
  client.open(use, kUse);
  const Json place{{"position", positionOf(kUse, "widen")},
                   {"context", {{"includeDeclaration", false}}}};
  EXPECT_EQ(client.ask("definition", use, place),
            Json::array({{{"uri", spec}, {"range", rangeOf(kWiden, "widen")}}}));
  const Json range = rangeOf(kUse, "my.widen");
  EXPECT_EQ(client.ask("references", use, place),
            Json::array({{{"uri", use}, {"range", range}}, {{"uri", other}, {"range", range}}}));
}

TEST_F(RegisteredSpec, RenamingAnOpRenamesItsUses) {
  client.open(spec, kWiden);
  const Json changes = client.ask(
      "rename", spec, {{"position", positionOf(kWiden, "widen")}, {"newName", "grow"}})["changes"];
  EXPECT_EQ(applied(kWiden, changes.at(spec)), replaced(kWiden, "widen", "grow"));
  EXPECT_EQ(applied(kUse, changes.at(use)), replaced(kUse, "widen", "grow"));
}

TEST_F(RegisteredSpec, RenamingAnOpReachesStringsLargeFilesAndFilesOutsideTheEditorsFolders) {
  const std::string text = std::string(3 << 20, ' ') + "acme.match ops{[\"my.widen\"]}\n";
  write("use.mlir", text);
  Client lone(Json::object());
  lone.open(spec, kWiden);
  const Json changes = lone.ask(
      "rename", spec, {{"position", positionOf(kWiden, "widen")}, {"newName", "grow"}})["changes"];
  EXPECT_TRUE(applied(text, changes.at(use)) == replaced(text, "widen", "grow"));
}

TEST_F(RegisteredSpec, RenamingAnOpIsRefusedWhileAConfigurationHasAMistake) {
  for (const char* mistaken :
       {"rulez: {}\n", "specs: [{files: [my ops.yaml, gone.yaml], dialect: my}]\n"}) {
    write(".oplens.yaml", mistaken);
    Client fresh(Json::object(), project.root());
    fresh.open(spec, kWiden);
    const auto rename = [&](StringRef name) {
      return fresh.call("textDocument/rename", {{"textDocument", {{"uri", spec}}},
                                                {"position", positionOf(kWiden, name)},
                                                {"newName", "x"}});
    };
    EXPECT_THAT(rename("widen").dump(), testing::HasSubstr("until this is mended")) << mistaken;
    EXPECT_THAT(rename("promote").dump(), testing::HasSubstr(".oplens.yaml:1:")) << mistaken;
    EXPECT_TRUE(rename("I\n").contains("result"));
  }
}

TEST_F(RegisteredSpec, RenamingAnAttributeRenamesItOnThatOpOnly) {
  const std::string text =
      replaced(kUse, "widen", "widen {promote = #linalg.type_fn<cast_unsigned>}") +
      "my.other {promote = 1}\n";
  write("use.mlir", text);
  client.open(spec, kWiden);
  const Json changes = client.ask(
      "rename", spec, {{"position", positionOf(kWiden, "promote")}, {"newName", "how"}})["changes"];
  EXPECT_EQ(applied(text, changes.at(use)), replaced(text, "promote", "how"));
}

TEST_F(RegisteredSpec, RenamingReachesTheRunCommentsOfOtherFiles) {
  const std::string text =
      "// oplens: run --op my.widen --attr promote=cast_unsigned\n"
      "// oplens: run --op my.other --attr promote=cast_unsigned\n";
  write("use.mlir", text);
  client.open(spec, kWiden);
  for (const StringRef name : {"widen", "promote"}) {
    const Json changes = client.ask(
        "rename", spec, {{"position", positionOf(kWiden, name)}, {"newName", "x"}})["changes"];
    EXPECT_EQ(applied(text, changes.at(use)), replaced(text, name, "x"));
  }
}

TEST_F(RegisteredSpec, WorkspaceSymbolsComeFromOpenAndClosedFiles) {
  client.open(use, replaced(kUse, "@user", "@unsaved_widening"));
  std::vector<std::string> names;
  for (const Json& symbol : client.request("workspace/symbol", {{"query", "WDN"}})) {
    names.push_back(symbol["name"]);
  }
  EXPECT_THAT(names, testing::ElementsAre("@unsaved_widening", "widen"));
}

using LearnedDialect = WithMlir;

TEST_F(LearnedDialect, LeadsToItsDefAndShowsWhatDidNotLoadUntilItIsMended) {
  const Project project;
  project.write(".oplens.yaml", "dialects: {files: [ops.td], include: [" + kMlirIncludes + "]}\n");
  const std::string ops =
      kDialectOpening + R"(def PingOp : DOp<"ping"> { let assemblyFormat = "attr-dict"; })" + "\n";
  const std::string td = lsp::uriOfPath(project.write("ops.td", ops + "def :\n"));
  const std::string use = lsp::uriOfPath(project.write("use.mlir", "d.ping\n"));
  Client client(Json::object(), project.root());
  const auto losses = [&] {
    return client.take([&](const Json& message) {
      return lsp::lookUp(message, "params.uri") == td;
    })["params"]["diagnostics"];
  };
  client.open(use, "d.ping\n");
  EXPECT_EQ(losses().size(), 1);

  project.write("ops.td", ops);
  client.notify("workspace/didChangeWatchedFiles",
                {{"changes", Json::array({{{"uri", td}, {"type", 2}}})}});
  EXPECT_EQ(losses(), Json::array());
  const Json found = client.ask("definition", use, {{"position", positionOf("d.ping", "ping")}});
  EXPECT_EQ(found.at(0)["uri"], td);
  EXPECT_EQ(found.at(0)["range"]["start"]["line"], positionOf(ops, "PingOp")["line"]);
}

}  // namespace
}  // namespace oplens::test
