#include <map>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lsp/protocol/uri.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "workspace/file_io.h"

namespace oplens::test {
namespace {

using lsp::ErrorCode;
using testing::HasSubstr;

const Json kPanel{{"experimental", {{"oplensPanel", true}}}};
const Json kInputs{"2x3xi8=1,2,3,4,5,6", "3x2xi8=1", "2x2xi32=0"};

const std::string kEndless = R"(func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}
)";

Json lensCommand(Client& client, const std::string& uri, size_t lens = 0) {
  return client.ask("codeLens", uri).at(lens)["command"];
}

/// Opens the text and gives the target of a lens.
Json targetIn(Client& client, const std::string& uri, const std::string& text, size_t lens = 0) {
  client.open(uri, text);
  return lensCommand(client, uri, lens)["arguments"][0];
}

Json cellsOf(const Json& evaluation) {
  return evaluation.at("results").at(0).at("window").at("cells");
}

TEST(Evaluate, GivesTextToAClientWithoutAPanel) {
  Client client(Json::object());
  client.open(kIrUri,
              "// oplens: run --input i32=6\n"
              "func.func @square(%x: i32) -> i32 {\n"
              "  %r = arith.muli %x, %x : i32\n"
              "  return %r : i32\n}\n");
  const Json command = lensCommand(client, kIrUri, 1);
  EXPECT_EQ(command["title"], "Evaluate");
  const Json text = client.request("workspace/executeCommand", command);
  EXPECT_THAT(text.get<std::string>(), HasSubstr("36"));
  EXPECT_EQ(client.takeCall("window/showMessage")["params"]["message"], text);
}

TEST(Evaluate, IsAlsoAnActionForEditorsWithoutLenses) {
  Client client(Json::object());
  client.open(kSpecUri, kWiden);
  const Json actions = client.ask("codeAction", kSpecUri, {{"range", rangeOf(kWiden, "parallel")}});
  const Json text = client.request("workspace/executeCommand",
                                   itemWith(actions, "title", "Evaluate widen")["command"]);
  EXPECT_THAT(text.get<std::string>(), HasSubstr("O: tensor<"));
}

TEST(Evaluate, MakesUpInputsAndTakesOthers) {
  Client client(kPanel);
  const Json target = targetIn(client, kIrUri, kMatmul);
  EXPECT_EQ(lensCommand(client, kIrUri)["command"], "oplens.showEvaluation");
  const Json madeUp = client.request("oplens/evaluate", {{"target", target}});
  EXPECT_EQ(madeUp["inputs"][0]["isMadeUp"], true);
  EXPECT_EQ(cellsOf(madeUp).size(), 4);
  EXPECT_EQ(cellsOf(client.request("oplens/evaluate", {{"target", target}, {"inputs", kInputs}})),
            Json({"6", "6", "15", "15"}));
}

TEST(Evaluate, SwitchesTheCastOfASpecsOp) {
  Client client(kPanel);
  Json params{{"target", targetIn(client, kSpecUri, kWiden)}, {"inputs", {"1xi8=-1", "i32"}}};
  const Json first = client.request("oplens/evaluate", params);
  EXPECT_EQ(cellsOf(first), Json({"-1"}));
  EXPECT_THAT(first["attributes"][0]["choices"], testing::Contains("cast_unsigned"));
  params["attributes"]["promote"] = "cast_unsigned";
  EXPECT_EQ(cellsOf(client.request("oplens/evaluate", params)), Json({"255"}));
}

TEST(Evaluate, TracesACellOfASingleOp) {
  Client client(kPanel);
  client.open(kIrUri, kMatmul);
  const Json actions = client.ask("codeAction", kIrUri, {{"range", rangeOf(kMatmul, "matmul")}});
  const Json target = itemWith(actions, "title", "Evaluate this op")["command"]["arguments"][0];
  const Json trace =
      client.request("oplens/evaluate", {{"target", target},
                                         {"inputs", kInputs},
                                         {"trace", {{"result", 0}, {"index", {1, 0}}}}})["trace"];
  EXPECT_EQ(trace["final"], "15");
  EXPECT_EQ(trace["steps"][2]["reads"][0]["input"], 0);
  EXPECT_EQ(trace["steps"][2]["reads"][0]["index"], Json({1, 2}));
}

TEST(Evaluate, TracesALaneBackToAnInput) {
  Client client(kPanel);
  const Json target = targetIn(client, kIrUri,
                               "func.func @f(%v: vector<2xi8>) -> vector<2xi8> {\n"
                               "  %s = vector.shuffle %v, %v [1, 0] : vector<2xi8>, vector<2xi8>\n"
                               "  %r = arith.muli %s, %s : vector<2xi8>\n"
                               "  return %r : vector<2xi8>\n}\n");
  const Json link = client.request(
      "oplens/evaluate", {{"target", target},
                          {"inputs", {"2,3"}},
                          {"trace", {{"result", 0}, {"index", {0}}}}})["trace"]["chain"][0];
  EXPECT_EQ(link["value"], "9");
  EXPECT_EQ(link["range"]["start"]["line"], 2);
  EXPECT_EQ(link["sources"][0]["input"], 0);
  EXPECT_EQ(link["sources"][0]["index"], Json({1}));
}

TEST(Evaluate, KeepsItsTargetAcrossEditsUntilItIsGone) {
  Client client(kPanel);
  const Json params{{"target", targetIn(client, kIrUri, kMatmul)}};
  client.edit(kIrUri, 2, {{"text", kEndless + kMatmul}});
  EXPECT_EQ(client.request("oplens/evaluate", params)["title"], "product");
  client.edit(kIrUri, 3, {{"text", replaced(kMatmul, "%a, %b", "%a, %nothing")}});
  EXPECT_THAT(client.request("oplens/evaluate", params)["error"]["message"].get<std::string>(),
              HasSubstr("%nothing"));
  client.edit(kIrUri, 4, {{"text", ""}});
  EXPECT_EQ(client.call("oplens/evaluate", params)["error"]["code"], ErrorCode::RequestFailed);
}

TEST(Evaluate, RunsWhatIsSoundInAFileWithErrors) {
  Client client(kPanel);
  const std::string broken =
      replaced(replaced(kMatmul, "product", "broken"), "return %r", "return %gone");
  const std::string text = broken + kMatmul;
  const Json function = targetIn(client, kIrUri, text, 1);
  const Json op = client.request("oplens/targetAt", {{"textDocument", {{"uri", kIrUri}}},
                                                     {"position", positionOf(text, "matmul")}});
  EXPECT_EQ(op["name"], "linalg.matmul in broken");
  for (const Json& target : {function, op}) {
    EXPECT_EQ(cellsOf(client.request("oplens/evaluate", {{"target", target}, {"inputs", kInputs}})),
              Json({"6", "6", "15", "15"}));
  }
}

TEST(Evaluate, PagesThroughAndEditsALargeValue) {
  Client client(kPanel);
  const Json target = targetIn(client, kIrUri,
                               "func.func @f(%x: tensor<2x40x50xi32>) -> tensor<2x40x50xi32> {\n"
                               "  return %x : tensor<2x40x50xi32>\n}\n");
  const auto run = [&](const Json& input) {
    return client.request("oplens/evaluate",
                          {{"target", target}, {"inputs", Json::array({input})}});
  };
  const Json first = run("2x40x50xi32=iota");
  EXPECT_EQ(cellsOf(first).size(), 32 * 32);

  Json cell{{"run", first["run"]}, {"input", 0}, {"index", {1, 39, 49}}, {"text", "seven"}};
  EXPECT_EQ(client.call("oplens/setCell", cell)["error"]["code"], ErrorCode::RequestFailed);
  cell["text"] = "7";
  const Json second = run(client.request("oplens/setCell", cell));
  Json corner{{"run", second["run"]}, {"side", "results"}, {"value", 0}, {"origin", {1, 99, 48}}};
  EXPECT_EQ(
      client.request("oplens/window", corner),
      Json::parse(R"({"origin": [1, 39, 48], "rows": 1, "columns": 2, "cells": ["3998", "7"]})"));
  corner["run"] = first["run"];
  EXPECT_EQ(client.call("oplens/window", corner)["error"]["code"], ErrorCode::ContentModified);
}

TEST(Evaluate, StartsItsTextWithWhatWentWrong) {
  Client client(Json::object());
  client.open(kIrUri, "func.func @f(%x: i32) {\n  other.op %x\n  return\n}\n");
  EXPECT_THAT(
      client.request("workspace/executeCommand", lensCommand(client, kIrUri)).get<std::string>(),
      testing::StartsWith("f: line 2: cannot evaluate 'other.op'\n"));
}

TEST(Evaluate, StartsItsTextWithTheResult) {
  Client client(Json::object());
  client.open(kIrUri, kMatmul);
  EXPECT_THAT(
      client.request("workspace/executeCommand", lensCommand(client, kIrUri)).get<std::string>(),
      testing::StartsWith("product: result = 26, 27, 58, 56\n"));
}

TEST(Evaluate, ShowsItsTextInAFileToAClientThatAsks) {
  Client client;
  client.request("initialize", {{"capabilities", Json::object()},
                                {"initializationOptions", {{"resultsAsFile", true}}}});
  client.open(kIrUri, kMatmul);
  const std::string text = client.request("workspace/executeCommand", lensCommand(client, kIrUri));
  const std::string uri = client.takeCall("window/showDocument")["params"]["uri"];
  const std::string path = lsp::pathOfUri(uri).value_or("");
  EXPECT_EQ(*workspace::readFile(path), text + "\n");
  client.request("shutdown");
  client.finish();
  EXPECT_FALSE(workspace::readFile(path));
}

TEST(Evaluate, TakesEveryFormOfAnInput) {
  Client client(kPanel);
  const Json target = targetIn(
      client, kSpecUri,
      replaced(kWiden, "metadata:", "# oplens: run --input 3xi8=1 --input i32\nmetadata:"), 1);
  const std::map<std::string, std::vector<std::string>> forms{{"2xi8=5,6", {"5", "6"}},
                                                              {"2xi8", {"1", "2"}},
                                                              {"iota", {"0", "1", "2"}},
                                                              {" -1", {"-1", "-1", "-1"}},
                                                              {"[7, 8, 0x10]", {"7", "8", "16"}}};
  for (const auto& [input, cells] : forms) {
    const Json params{{"target", target}, {"inputs", Json::array({input})}};
    EXPECT_EQ(cellsOf(client.request("oplens/evaluate", params)), Json(cells)) << input;
  }
}

TEST(Evaluate, ChangesCellsAndSaysWhichEditIsWrong) {
  Client client(kPanel);
  Json params{{"target", targetIn(client, kIrUri, kMatmul)}, {"inputs", kInputs}};
  params["cells"] = Json::parse(R"([{"input": 0, "index": [0, 0], "text": "11"},
                                    {"input": 2, "index": [1, 1], "text": "100"},
                                    {"input": 0, "index": [9, 9], "text": "1"}])");
  EXPECT_EQ(cellsOf(client.request("oplens/evaluate", params)), Json({"16", "16", "15", "115"}));

  params["cells"][1]["text"] = "x";
  const Json badCell = client.request("oplens/evaluate", params);
  EXPECT_EQ(badCell["error"], Json::parse(R"({"message": "%c[1, 1]: 'x' is not a value of type i32",
                                              "notes": [], "input": 2, "index": [1, 1]})"));
  EXPECT_EQ(badCell["inputs"].size(), 3);

  params["inputs"][1] = "iotta";
  EXPECT_EQ(client.request("oplens/evaluate", params)["error"]["input"], 1);
}

TEST(Evaluate, GivesTheInputsOfAnEndlessRunInADryRun) {
  Client client(kPanel);
  const Json target = targetIn(client, kIrUri, replaced(kEndless, "()", "(%x: i8)"));
  const Json run = client.request("oplens/evaluate", {{"target", target}, {"dryRun", true}});
  EXPECT_EQ(run["inputs"][0]["name"], "%x");
  EXPECT_FALSE(run.contains("error"));
  EXPECT_EQ(run["canSave"], false);
}

TEST(Evaluate, KeepsTheResultWhenATraceFails) {
  Client client(kPanel);
  const Json run =
      client.request("oplens/evaluate", {{"target", targetIn(client, kIrUri, kMatmul)},
                                         {"trace", {{"result", 0}, {"index", {5, 5}}}}});
  EXPECT_TRUE(run.contains("traceError"));
  EXPECT_FALSE(run.contains("error"));
  EXPECT_EQ(run["canSave"], true);
}

TEST(Evaluate, LocatesAnErrorAndItsNotes) {
  Client client(kPanel);
  const Json target = targetIn(client, kIrUri,
                               "func.func @f(%x: f32) -> i8 {\n"
                               "  %r = arith.fptosi %x : f32 to i8\n"
                               "  return %r : i8\n}\n");
  const Json error =
      client.request("oplens/evaluate", {{"target", target}, {"inputs", {"300"}}})["error"];
  EXPECT_EQ(error["range"]["start"]["line"], 2);
  EXPECT_EQ(error["notes"][0]["range"]["start"]["line"], 1);
}

TEST(Evaluate, ListsTheCastOfEachOp) {
  const std::string types = " : tensor<i8>) outs(%o : tensor<i32>) -> tensor<i32>\n";
  Client client(kPanel);
  Json params{{"inputs", {"-1"}}};
  params["target"] =
      targetIn(client, kIrUri,
               "func.func @f(%x: tensor<i8>, %o: tensor<i32>) -> (tensor<i32>, tensor<i32>) {\n"
               "  %a = linalg.copy ins(%x" +
                   types + "  %b = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%x" +
                   types + "  return %a, %b : tensor<i32>, tensor<i32>\n}\n");
  const auto resultsWith = [&](const Json& attributes) {
    params["attributes"] = attributes;
    const Json results = client.request("oplens/evaluate", params)["results"];
    return Json::array({results.at(0)["window"]["cells"][0], results.at(1)["window"]["cells"][0]});
  };
  EXPECT_EQ(resultsWith({{"cast#1", "cast_signed"}}), Json::array({"-1", "255"}));
  EXPECT_EQ(resultsWith({{"cast", "cast_unsigned"}}), Json::array({"255", "255"}));
  EXPECT_EQ(resultsWith({{"cast#2", "cast_signed"}}), Json::array({"-1", "-1"}));

  const Json second = client.request("oplens/evaluate", params)["attributes"][1];
  EXPECT_EQ(second["label"], "cast on line 3");
  EXPECT_EQ(second["original"], "cast_unsigned");
  params["attributes"] = {{"cast#3", "cast_signed"}};
  EXPECT_EQ(client.request("oplens/evaluate", params)["error"]["message"],
            "there is no cast#3: 2 ops have that attribute");
}

TEST(Evaluate, FindsItsTargetByPosition) {
  Client client(kPanel);
  const std::string text = "// oplens: run --input 1\n" + kMatmul;
  const Json target = targetIn(client, kIrUri, text, 1);
  client.edit(kIrUri, 2, {{"text", "// oplens: run --input 2\n" + text}});
  const Json run = client.request(
      "oplens/evaluate", {{"target", target}, {"position", {{"line", 1}, {"character", 0}}}});
  EXPECT_EQ(run["inputs"][0]["window"]["cells"][0], "1");
  EXPECT_EQ(run["target"]["occurrence"], 1);
}

TEST(Evaluate, TellsThePanelWhenTheDiskChanges) {
  Client client(Json{{"experimental", {{"oplensRefresh", true}}}});
  const Json change{{"uri", kSpecUri}, {"type", 2}};
  client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array({change})}});
  EXPECT_TRUE(client.takeCall("oplens/refresh").contains("id"));
}

TEST(Evaluate, RunsBesideOtherRequestsAndIsCancelled) {
  Client client(kPanel);
  const int id = client.start(
      "oplens/evaluate", {{"target", targetIn(client, kIrUri, kEndless)}, {"workDoneToken", "t"}});
  EXPECT_EQ(client.takeCall("$/progress")["params"]["value"]["kind"], "begin");
  EXPECT_EQ(client.ask("documentSymbol", kIrUri)[0]["name"], "@spin");
  client.notify("$/cancelRequest", {{"id", id}});
  EXPECT_EQ(client.takeResponse(id)["error"]["code"], ErrorCode::RequestCancelled);
  const Json end = client.take(
      [](const Json& message) { return lsp::lookUp(message, "params.value.kind") == "end"; });
  EXPECT_EQ(end["params"]["token"], "t");
}

TEST(Evaluate, EndsItsProgressEvenIfTheRunWasOverBeforeTheClientKnewOfIt) {
  Client client(Json{{"window", {{"workDoneProgress", true}}}});
  client.request("oplens/evaluate", {{"target", targetIn(client, kIrUri, kMatmul)}});
  const Json create = client.takeCall("window/workDoneProgress/create");
  client.send(Json{{"jsonrpc", "2.0"}, {"id", create["id"]}, {"result", nullptr}}.dump());
  for (const char* kind : {"begin", "end"}) {
    const Json progress = client.takeCall("$/progress")["params"];
    EXPECT_EQ(progress["token"], create["params"]["token"]);
    EXPECT_EQ(progress["value"]["kind"], kind);
  }
}

TEST(Evaluate, IsCancelledThroughItsProgressAndByAShutdown) {
  Client client(Json{{"window", {{"workDoneProgress", true}}}});
  const Json params{{"target", targetIn(client, kIrUri, kEndless)}};
  const int first = client.start("oplens/evaluate", params);
  client.notify("window/workDoneProgress/cancel",
                client.takeCall("window/workDoneProgress/create")["params"]);
  EXPECT_EQ(client.takeResponse(first)["error"]["code"], ErrorCode::RequestCancelled);

  const int second = client.start("oplens/evaluate", params);
  client.request("shutdown");
  EXPECT_EQ(client.takeResponse(second)["error"]["code"], ErrorCode::RequestCancelled);
  EXPECT_EQ(client.finish(), 0);
}

}  // namespace
}  // namespace oplens::test
