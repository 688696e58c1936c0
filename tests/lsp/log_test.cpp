#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/lsp/client.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string kLogUri = "file:///nowhere/passes.log";
const Json kComparePanel{{"experimental", {{"oplensComparePanel", true}}}};

std::string dumpOf(StringRef pass, const std::string& code) {
  return formatted("// -----// IR Dump After {0} //----- //\n{1}\n", pass, code);
}

/// Copies the first `columns` of each of two rows into zeros.
std::string copyOfColumns(int columns) {
  return formatted(R"(func.func @copy(%a: tensor<2x40xi8>) -> tensor<2x40xi8> {{
  %zeros = arith.constant dense<0> : tensor<2x40xi8>
  %part = tensor.extract_slice %a[0, 0] [2, {0}] [1, 1] : tensor<2x40xi8> to tensor<2x{0}xi8>
  %r = tensor.insert_slice %part into %zeros[0, 0] [2, {0}] [1, 1] : tensor<2x{0}xi8> into tensor<2x40xi8>
  return %r : tensor<2x40xi8>
}
)",
                   columns);
}

std::string scalarFunction(StringRef op) {
  return formatted("func.func @g(%x: i8) -> i8 {{\n  %r = {0} : i8\n  return %r : i8\n}\n", op);
}

const std::string kPassLog =
    "// made by a test\n" +
    dumpOf("A", "module {\n" + copyOfColumns(40) + scalarFunction("arith.ori %x, %x") + "}\n") +
    "in.mlir:1:1: remark: it's {\n  going on\n" + dumpOf("B", scalarFunction("arith.andi %x, %x")) +
    dumpOf("B", copyOfColumns(39)) +
    dumpOf("C", "module {\n" + copyOfColumns(39) + scalarFunction("arith.divsi %x, %x") + "}\n");

Json comparisonOf(Client& client, int dump) {
  return client.request("oplens/compare", {{"target", {{"uri", kLogUri}, {"dump", dump}}}});
}

TEST(LogInEditor, HasAnOutlineFoldsAndLensesByPass) {
  Client client(
      Json{{"textDocument", {{"documentSymbol", {{"hierarchicalDocumentSymbolSupport", true}}}}}});
  EXPECT_THAT(client.open(kLogUri, kPassLog), IsEmpty());
  const Json outline = client.ask("documentSymbol", kLogUri);
  ASSERT_EQ(outline.size(), 4U);
  EXPECT_EQ(outline[1]["name"], "After B");
  EXPECT_EQ(outline[1]["detail"], "dump 2, @g");
  EXPECT_EQ(outline[0]["children"].size(), 2U);

  const Json folds = client.ask("foldingRange", kLogUri);
  EXPECT_EQ(folds[0], (Json{{"startLine", 1}, {"endLine", 12}}));
  const Json remark = positionOf(kPassLog, "in.mlir")["line"];
  EXPECT_EQ(itemWith(folds, "startLine", remark)["endLine"], remark.get<int>() + 1);

  std::vector<std::string> titles;
  for (const Json& lens : client.ask("codeLens", kLogUri)) {
    if (lens["command"]["command"] == "oplens.compare") titles.push_back(lens["command"]["title"]);
  }
  EXPECT_THAT(titles, testing::ElementsAre("Compare with dump 1", "Compare with dump 1",
                                           "Compare with the dumps before"));
}

TEST(LogInEditor, GivesVerdictsAsTextToAClientWithoutAPanel) {
  Client client(Json::object());
  client.open(kLogUri, kPassLog);
  const Json actions =
      client.ask("codeAction", kLogUri,
                 {{"range", rangeOf(kPassLog, "[2, 39]")}, {"context", Json::object()}});
  client.request("workspace/executeCommand",
                 itemWith(actions, "title", "Compare with dump 1")["command"]);
  const std::string shown = client.takeCall("window/showMessage")["params"]["message"];
  EXPECT_THAT(shown, testing::StartsWith("dump 3: After B: @copy against dump 1: differs: "));
  EXPECT_THAT(shown, HasSubstr("--input 2x40xi8="));
}

TEST(LogInEditor, MarksTheCellsThatDifferAndTracesBothSides) {
  Client client(kComparePanel);
  client.open(kLogUri, kPassLog);
  const Json comparison = comparisonOf(client, 3);
  const Json& function = comparison["functions"].at(0);
  ASSERT_EQ(function["verdict"], "differs");
  const Json& before = function["sides"][0]["result"]["window"];
  const Json& after = function["sides"][1]["result"]["window"];
  EXPECT_EQ(after["origin"], (Json{0, 32}));
  Json unequal = Json::array();
  for (size_t place = 0; place < before["cells"].size(); ++place) {
    if (before["cells"][place] != after["cells"][place]) unequal.push_back(place);
  }
  EXPECT_EQ(after["differing"], unequal);
  EXPECT_EQ(function["differingCount"], unequal.size());

  const Json part{{"run", comparison["run"]}, {"function", 0}};
  const auto ask = [&](const std::string& method, Json params) {
    params.update(part);
    return client.call(method, params);
  };
  const Json firstPage{{"side", "results"}, {"value", 1}, {"origin", {0, 0}}};
  EXPECT_EQ(ask("oplens/comparedWindow", firstPage)["result"]["differing"], Json::array());
  const Json traces =
      ask("oplens/comparedTrace", {{"index", function["firstDiffering"]}})["result"];
  const size_t first = unequal.at(0);
  EXPECT_EQ(traces.at(0)["trace"]["final"], before["cells"][first]);
  EXPECT_EQ(traces.at(1)["trace"]["final"], "0");
  EXPECT_EQ(ask("oplens/comparedTrace", {{"index", {2, 0}}})["result"][0]["error"],
            "this side has no such element");

  const Json& side = function["sides"][1];
  const Json alone =
      client.request("oplens/evaluate", {{"target", side["target"]}, {"inputs", side["inputs"]}});
  EXPECT_EQ(alone["range"], side["range"]);

  comparisonOf(client, 2);
  EXPECT_EQ(ask("oplens/comparedWindow", firstPage)["error"]["code"],
            lsp::ErrorCode::ContentModified);
}

TEST(LogInEditor, ComparesAModuleWithTheLastDumpOfEachFunction) {
  Client client(kComparePanel);
  client.open(kLogUri, kPassLog);
  const Json same = comparisonOf(client, 2)["functions"].at(0);
  EXPECT_EQ(same["verdict"], "same");
  EXPECT_EQ(same["sides"][0].at("result"), same["sides"][1].at("result"));

  const Json functions = comparisonOf(client, 4)["functions"];
  EXPECT_EQ(itemWith(functions, "name", "copy")["reason"], "its text is unchanged");
  const Json wrong = itemWith(functions, "name", "g");
  EXPECT_EQ(wrong["verdict"], "differs");
  EXPECT_EQ(wrong["sides"][0]["title"], "dump 2: After B");

  for (const int dump : {0, 1, 5}) {
    EXPECT_EQ(client.call("oplens/compare",
                          {{"target", {{"uri", kLogUri}, {"dump", dump}}}})["error"]["code"],
              lsp::ErrorCode::RequestFailed);
  }
}

TEST(LogInEditor, ShowsWhereTheLaterSideStops) {
  Client client(kComparePanel);
  const auto identityAfter = [](StringRef op) {
    return formatted("func.func @f(%x: i1) -> i1 {{\n  {0}\n  return %x : i1\n}\n", op);
  };
  client.open(kLogUri,
              dumpOf("A", identityAfter("")) + dumpOf("B", identityAfter("cf.assert %x, \"no\"")));
  const Json sides = comparisonOf(client, 2)["functions"].at(0)["sides"];
  EXPECT_EQ(sides[0]["result"]["window"]["cells"].size(), 1U);
  EXPECT_EQ(sides[1]["error"]["range"]["start"]["line"], 8);
}

}  // namespace
}  // namespace oplens::test
