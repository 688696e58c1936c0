// Diagnostics, actions and the other answers, as an editor gets them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/source/text.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kTypo = replaced(kWiden, "attr_name: promote", "attr_name: promot");

Json actionsAt(Client& client, const std::string& uri, const Json& range,
               const Json& context = Json::object()) {
  return client.ask("codeAction", uri, {{"range", range}, {"context", context}});
}

std::string afterAction(StringRef text, const Json& actions, const std::string& title) {
  return applied(text, itemWith(actions, "title", title)["edit"]["changes"].front());
}

TEST(Editing, OpensEditsAndFixesASpec) {
  Client client(Json::object());
  EXPECT_EQ(client.open(kSpecUri, kWiden), Json::array());

  const Json found = client.edit(
      kSpecUri, 2,
      {{"range", rangeOf(kWiden, "attr_name: promote")}, {"text", "attr_name: promot"}});
  const Json typo = itemWith(found, "code", "unknown-attr-name");
  EXPECT_EQ(typo["range"]["start"], positionOf(kTypo, "promot\n"));

  const Json fix = itemWith(actionsAt(client, kSpecUri, typo["range"]), "kind", "quickfix");
  EXPECT_EQ(fix["diagnostics"][0], typo);
  const Json edit = fix["edit"]["changes"][kSpecUri][0];
  EXPECT_EQ(applied(kTypo, Json::array({edit})), kWiden);
  EXPECT_EQ(client.edit(kSpecUri, 3, {{"range", edit["range"]}, {"text", edit["newText"]}}),
            Json::array());
}

TEST(Editing, FindsWhatCheckFinds) {
  const std::string text =
      "func.func private @g(!absent)\n" + replaced(kMatmul, "%a, %b", "%a, %z");
  const Finished check =
      Project().oplens({"check", "--format", "json", "--stdin-filename", "a.mlir", "-"}, text);
  const Json expected = Json::parse(check.out)["diagnostics"];
  const Json related{{"textDocument", {{"publishDiagnostics", {{"relatedInformation", true}}}}}};
  const Json found = Client(related).open(kIrUri, text);
  ASSERT_EQ(found.size(), expected.size());
  ASSERT_FALSE(found.empty());
  for (size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(found[i]["code"], expected[i]["rule"]);
    EXPECT_EQ(found[i]["message"], expected[i]["message"]);
  }
}

TEST(Editing, LeavesOtherYamlAlone) {
  Client client(Json::object());
  EXPECT_EQ(client.open(kSpecUri, "jobs:   {\n"), Json::array());
  EXPECT_TRUE(client.ask("formatting", kSpecUri).is_null());
  EXPECT_EQ(client.ask("codeLens", kSpecUri), Json::array());
}

TEST(Actions, IgnoreARuleHereInTheFilesLineEnds) {
  Client client(Json::object());
  const std::string text = withLineBreaks(replaced(kMatmul, "return %r", "return %c"), "\r\n");
  const Json actions = actionsAt(client, kIrUri, client.open(kIrUri, text).at(0)["range"]);
  const std::string after = afterAction(text, actions, "Ignore unused-result here");
  EXPECT_EQ(after, replaced(text, "  %r =", "  // oplens: ignore unused-result\r\n  %r ="));
  EXPECT_EQ(client.edit(kIrUri, 2, {{"text", after}}), Json::array());
}

TEST(Actions, IgnoreAddsToACommentThatIsThere) {
  Client client(Json::object());
  const std::string text = replaced(kTypo, "promot\n", "promot  # oplens: ignore operand-order\n");
  const Json typo = itemWith(client.open(kSpecUri, text), "code", "unknown-attr-name");
  EXPECT_THAT(afterAction(text, actionsAt(client, kSpecUri, typo["range"]),
                          "Ignore unknown-attr-name here"),
              HasSubstr("promot  # oplens: ignore unknown-attr-name, operand-order\n"));
}

TEST(Actions, FixAllIsAVersionedEditOfItsOwnKind) {
  Client client(Json{{"workspace", {{"workspaceEdit", {{"documentChanges", true}}}}}});
  const std::string text = kTypo + replaced(replaced(kTypo, "widen", "other"), "Widen", "Other");
  client.open(kSpecUri, text);
  const Json actions = actionsAt(client, kSpecUri, rangeOf(text, "args"),
                                 {{"only", Json::array({"source.fixAll"})}});
  ASSERT_EQ(actions.size(), 1);
  const Json change = actions[0]["edit"]["documentChanges"][0];
  EXPECT_EQ(change["textDocument"]["version"], 1);
  EXPECT_EQ(applied(text, change["edits"]),
            replaced(replaced(text, "promot\n", "promote\n"), "promot\n", "promote\n"));
}

TEST(Formatting, ChangesTheWholeOrARange) {
  Client client(Json::object());
  const std::string text = "func.func @f() {\n      return\n}\nfunc.func @g() {\n      return\n}\n";
  client.open(kIrUri, text);
  EXPECT_THAT(applied(text, client.ask("formatting", kIrUri)), Not(HasSubstr("   return")));
  EXPECT_EQ(
      applied(text, client.ask("rangeFormatting", kIrUri, {{"range", rangeOf(text, "return")}})),
      replaced(text, "      return", "  return"));
}

TEST(Answers, UseMarkdownAndSnippetsOnlyIfTheClientHasThem) {
  const std::string text = "func.func @f(%m: memref<f32>) {\n  linalg.cop\n}\n" + kMatmul;
  const auto answers = [&](const Json& capabilities) {
    Client client(capabilities);
    client.open(kIrUri, text);
    const Json hover = client.ask("hover", kIrUri, {{"position", positionOf(text, "matmul")}});
    const Json list = client.ask("completion", kIrUri, {{"position", rangeOf(text, "cop")["end"]}});
    return std::pair(hover["contents"]["kind"],
                     itemWith(list["items"], "label", "linalg.copy")["textEdit"]["newText"]);
  };
  EXPECT_THAT(
      answers(Json::object()),
      testing::Pair("plaintext", "linalg.copy ins(%m : memref<f32>) outs(%m : memref<f32>)"));
  const Json rich = Json::parse(R"({"textDocument": {"hover": {"contentFormat": ["markdown"]},
      "completion": {"completionItem": {"snippetSupport": true}}}})");
  EXPECT_THAT(answers(rich),
              testing::Pair(
                  "markdown",
                  "linalg.copy ins(${1:%m} : ${2:memref<f32>}) outs(${3:%m} : ${4:memref<f32>})"));
}

TEST(Answers, GiveTheShapeOfTheText) {
  Client client(Json::object());
  const std::string text =
      "// One.\n// Two.\nfunc.func @f(%x: f32) -> f32 {\n  return %x : f32\n}\n";
  client.open(kIrUri, text);
  EXPECT_EQ(client.ask("foldingRange", kIrUri),
            Json::parse(R"([{"startLine": 0, "endLine": 1, "kind": "comment"},
                            {"startLine": 2, "endLine": 3}])"));
  const Json selection = client.ask("selectionRange", kIrUri,
                                    {{"positions", Json::array({positionOf(text, "x : ")})}})[0];
  EXPECT_EQ(selection["range"]["start"], positionOf(text, "%x : "));
  EXPECT_EQ(selection["parent"]["range"], rangeOf(text, "return %x : f32"));
  // Line and column from the token before, length, type, modifiers.
  EXPECT_EQ(client.ask("semanticTokens/full", kIrUri)["data"],
            Json({2, 0, 9, 8, 0, 0, 10, 2, 0, 1, 0, 3, 2, 1, 1, 1, 2, 6, 8, 0, 0, 7, 2, 1, 0}));
}

TEST(Completion, OpensAfterTheBraceOfADictionaryAndNotOfARegion) {
  Client client(Json::object());
  const std::string text = "func.func @f() { \n  linalg.matmul {}\n}\n";
  client.open(kIrUri, text);
  const auto itemsBefore = [&](StringRef needle) {
    return client.ask("completion", kIrUri,
                      {{"position", positionOf(text, needle)},
                       {"context", {{"triggerKind", 2}, {"triggerCharacter", "{"}}}})["items"];
  };
  EXPECT_EQ(itemsBefore(" \n"), Json::array());
  EXPECT_EQ(itemsBefore("}").at(0)["label"], "cast");
}

TEST(Completion, OffersANewOpInAnEmptySpec) {
  Client client(Json::object());
  client.notify(
      "textDocument/didOpen",
      {{"textDocument",
        {{"uri", kSpecUri}, {"languageId", "oplens-spec"}, {"version", 1}, {"text", ""}}}});
  const Json items =
      client.ask("completion", kSpecUri, {{"position", positionOf("", "")}})["items"];
  EXPECT_EQ(itemWith(items, "label", "new reduction op")["label"], "new reduction op");
}

TEST(Editing, AClientWithoutActionLiteralsGetsCommands) {
  Client client(Json{{"workspace", {{"applyEdit", true}}}});
  const Json range = client.open(kSpecUri, kTypo).at(0)["range"];
  const Json commands = actionsAt(client, kSpecUri, range);
  for (const Json& command : commands) {
    EXPECT_TRUE(lsp::lists(client.capabilities(), "executeCommandProvider.commands",
                           lsp::stringAt(command, "command")));
  }
  client.request("workspace/executeCommand", commands.at(0));
  const Json edit = client.takeCall("workspace/applyEdit")["params"]["edit"];
  EXPECT_EQ(applied(kTypo, edit["changes"].front()), kWiden);
}

TEST(Editing, ALimitOnFoldsKeepsTheOuterOnes) {
  Client client(Json{{"textDocument", {{"foldingRange", {{"rangeLimit", 2}}}}}});
  client.open(kIrUri, "module {\nmodule {\na.b\n}\n}\nmodule {\na.b\n}\n");
  EXPECT_EQ(client.ask("foldingRange", kIrUri),
            Json::parse(R"([{"startLine": 0, "endLine": 3}, {"startLine": 5, "endLine": 6}])"));
}

TEST(Completion, OffersANewOpInEmptyYamlButNotInOtherYaml) {
  Client client(Json::object());
  const auto itemsAfter = [&](const std::string& uri, const std::string& text) {
    EXPECT_EQ(client.open(uri, text), Json::array());
    return client.ask("completion", uri, {{"position", {{"line", 9}, {"character", 0}}}})["items"];
  };
  for (const char* text : {"", "# Ours.\n---\nne"}) {
    EXPECT_EQ(itemsAfter(kSpecUri, text).at(0)["label"], "new elementwise op");
  }
  EXPECT_EQ(itemsAfter(kSpecUri, "jobs: {}\n"), Json::array());
  EXPECT_EQ(itemsAfter("file:///nowhere/.oplens.yaml", ""), Json::array());
}

TEST(Completion, OffersTheAlternativesToAWholeWordAfterThatWord) {
  Client client(Json::object());
  const std::string text = replaced(kWiden, "cast_signed", "cast_unsigned");
  client.open(kSpecUri, text);
  const Json list =
      client.ask("completion", kSpecUri, {{"position", rangeOf(text, "cast_unsigned")["end"]}});
  EXPECT_EQ(list["isIncomplete"], true);
  EXPECT_EQ(list["items"][0]["label"], "cast_unsigned");
  EXPECT_EQ(itemWith(list["items"], "label", "cast_signed")["filterText"], "cast_unsigned");
}

TEST(Completion, StaysSmallInALargeFileAndStillFindsEveryName) {
  Client client(Json::object());
  std::string text;
  for (int count = 0; count < 3000; ++count) text += formatted("%v{0} = a.b\n", count);
  const Json end{{"position", {{"line", 3000}, {"character", 99}}}};
  client.open(kIrUri, text + "a.use %");
  const Json cut = client.ask("completion", kIrUri, end);
  EXPECT_EQ(cut["isIncomplete"], true);
  EXPECT_EQ(cut["items"].size(), 1000);
  client.edit(kIrUri, 2, {{"text", text + "a.use %v7"}});
  EXPECT_EQ(client.ask("completion", kIrUri, end)["items"][0]["label"], "%v7");
}

}  // namespace
}  // namespace oplens::test
