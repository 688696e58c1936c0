#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "tests/support/project.h"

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

TEST(Evaluate, SavesARunThatTheTestCommandPasses) {
  const std::string twoOps = replaced(kWiden, "widen", "first") + kWiden;
  for (const auto& [uri, text, lens] : {std::tuple(kIrUri, kMatmul, 0), {kSpecUri, twoOps, 1}}) {
    Client client(kPanel);
    const Json run =
        client.request("oplens/evaluate", {{"target", targetIn(client, uri, text, lens)}});
    const std::string saved =
        applied(text, client.request("oplens/saveRun", {{"run", run["run"]}})["changes"][uri]);
    EXPECT_THAT(saved, HasSubstr("--expect"));
    const Project project;
    const Finished test =
        project.oplens({"test", project.write(StringRef(uri).rsplit('/').second, saved)});
    EXPECT_EQ(test.status, 0) << saved << test.out << test.err;

    client.edit(uri, 2, {{"text", saved}});
    const Json comment = client.ask("codeLens", uri).back()["command"]["arguments"][0];
    const Json again = client.request("oplens/evaluate", {{"target", comment}});
    EXPECT_EQ(again["title"], run["title"]);
    EXPECT_EQ(cellsOf(again), cellsOf(run));
  }
}

/// Evaluates the op, in a function that has `%m`, `%s` and `%buffer`.
struct SingleOp {
  explicit SingleOp(const std::string& op, const Json& attributes = Json::object())
      : text("func.func @f(%m: tensor<2x2xi8>, %s: tensor<f32>, %buffer: memref<2xi8>) {\n  " + op +
             "\n  return\n}\n") {
    client.open(kIrUri, text);
    const Json target = client.request(
        "oplens/targetAt",
        {{"textDocument", {{"uri", kIrUri}}}, {"position", positionOf(text, "linalg.")}});
    run = client.request("oplens/evaluate", {{"target", target}, {"attributes", attributes}});
  }

  std::string saved() {
    return applied(text,
                   client.request("oplens/saveRun", {{"run", run["run"]}})["changes"][kIrUri]);
  }

  Client client{kPanel};
  std::string text;
  Json run;
};

TEST(Evaluate, SavesASingleOpWithItsAttributes) {
  const std::string matrix = "(%m : tensor<2x2xi8>)";
  const std::string scalar = "(%s : tensor<f32>)";
  const std::string matmul =
      "%r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, "
      "affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] "
      "{cast = #linalg.type_fn<cast_signed>} ins(%m, %m : tensor<2x2xi8>, tensor<2x2xi8>) outs" +
      matrix + " -> tensor<2x2xi8>";
  const std::string recast = SingleOp(matmul, {{"cast", "cast_unsigned"}}).saved();
  EXPECT_THAT(recast, HasSubstr("{\n  // oplens: run --op linalg.matmul --input 2x2xi8="));
  EXPECT_THAT(recast, HasSubstr("--attr cast=cast_unsigned --attr \"indexing_maps="));

  const Project project;
  project.write("matmul.mlir", recast);
  project.write("transpose.mlir", SingleOp("%r = linalg.transpose ins" + matrix + " outs" + matrix +
                                           " permutation = [1, 0]")
                                      .saved());
  project.write("rank0.mlir",
                SingleOp("%r = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins" + scalar +
                         " outs" + scalar + " -> tensor<f32>")
                    .saved());
  const Finished test = project.oplens({"test"});
  EXPECT_EQ(test.out, "Ran 3 tests in 3 files: all passed.\n") << test.err;
}

TEST(Evaluate, DoesNotSaveAnOpThatFlagsCannotDescribe) {
  for (const char* op :
       {"%r = linalg.map { math.exp } ins(%s : tensor<f32>) outs(%s : tensor<f32>)",
        "linalg.copy ins(%buffer : memref<2xi8>) outs(%buffer : memref<2xi8>)"}) {
    const Json run = SingleOp(op).run;
    EXPECT_FALSE(run.contains("error")) << run;
    EXPECT_EQ(run["canSave"], false) << op;
  }
}

TEST(Evaluate, StartsItsTextWithWhatWentWrong) {
  Client client(Json::object());
  client.open(kIrUri, "func.func @f(%x: i32) {\n  other.op %x\n  return\n}\n");
  EXPECT_THAT(
      client.request("workspace/executeCommand", lensCommand(client, kIrUri)).get<std::string>(),
      testing::StartsWith("f: line 2: cannot evaluate 'other.op'\n"));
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
