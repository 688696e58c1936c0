#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lsp/protocol/positions.h"
#include "lsp/protocol/uri.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"

namespace oplens::test {
namespace {

using lsp::ErrorCode;

ErrorCode codeOf(const Json& response) { return response.at("error").at("code"); }

Json at(int line, int character) { return {{"line", line}, {"character", character}}; }

Json hoverAt(const Json& position) {
  return {{"textDocument", {{"uri", kIrUri}}}, {"position", position}};
}

TEST(Uri, RoundTripsAnyPath) {
  EXPECT_EQ(lsp::uriOfPath("/a b/é#?%.mlir"), "file:///a%20b/%C3%A9%23%3F%25.mlir");
  EXPECT_EQ(lsp::pathOfUri("file:///a%20b/%c3%A9%23%3F%25.mlir"), "/a b/é#?%.mlir");
}

TEST(Uri, NamesOnlyFilesOfThisMachine) {
  EXPECT_EQ(lsp::pathOfUri("file:/a"), "/a");
  EXPECT_EQ(lsp::pathOfUri("FILE://localhost/a"), "/a");
  EXPECT_EQ(lsp::pathOfUri("file://server/a"), std::nullopt);
  EXPECT_EQ(lsp::pathOfUri("untitled:Untitled-1"), std::nullopt);
}

TEST(Lifecycle, RefusesRequestsOutsideIt) {
  Client client;
  EXPECT_EQ(codeOf(client.call("textDocument/hover")), ErrorCode::ServerNotInitialized);
  EXPECT_EQ(client.request("initialize")["serverInfo"]["name"], "oplens");
  EXPECT_EQ(codeOf(client.call("initialize")), ErrorCode::InvalidRequest);
  EXPECT_TRUE(client.request("shutdown").is_null());
  EXPECT_EQ(codeOf(client.call("workspace/symbol")), ErrorCode::InvalidRequest);
  client.notify("exit");
  EXPECT_EQ(client.finish(), 0);
}

TEST(Lifecycle, FailsOnAnExitOrAnEndOfInputWithoutShutdown) {
  Client exiting(Json::object());
  exiting.notify("exit");
  EXPECT_EQ(exiting.finish(), 1);

  Client cutOff(Json::object());
  cutOff.sendBytes("Content-Length: 100\r\n\r\n{");
  EXPECT_EQ(cutOff.finish(), 1);
}

TEST(Messages, AnswersEachMalformedOneAndGoesOn) {
  Client client(Json::object());
  client.send("{not json");
  EXPECT_EQ(codeOf(client.takeResponse(nullptr)), ErrorCode::ParseError);
  client.sendBytes("Content-Length: many\r\n\r\n{}");
  EXPECT_EQ(codeOf(client.takeResponse(nullptr)), ErrorCode::ParseError);
  client.send(std::string(100'000, '[') + std::string(100'000, ']'));
  EXPECT_EQ(codeOf(client.takeResponse(nullptr)), ErrorCode::InvalidRequest);
  client.send(R"({"jsonrpc": "2.0", "id": {}, "method": "shutdown"})");
  EXPECT_EQ(codeOf(client.takeResponse(nullptr)), ErrorCode::InvalidRequest);
  client.send(R"({"jsonrpc": "2.0", "id": "x", "method": 3})");
  EXPECT_EQ(codeOf(client.takeResponse("x")), ErrorCode::InvalidRequest);

  client.notify("$/unknown");
  EXPECT_EQ(codeOf(client.call("$/unknown")), ErrorCode::MethodNotFound);
  EXPECT_EQ(codeOf(client.call("textDocument/hover", 3)), ErrorCode::InvalidParams);
  EXPECT_EQ(codeOf(client.call("textDocument/references")), ErrorCode::InvalidParams);
  client.notify("textDocument/didOpen");
  EXPECT_THAT(client.takeCall("window/logMessage")["params"]["message"].get<std::string>(),
              testing::HasSubstr("'textDocument.uri' must be a string"));
  EXPECT_EQ(client.open(kIrUri, kMatmul), Json::array());
}

TEST(Messages, KeepTheWidthOfBrokenCharacters) {
  EXPECT_EQ(lsp::parseJson(R"("\ud800\ud83d\ude00\\ud800\udc00é")")->get<std::string>(),
            "\uFFFD😀\\ud800\uFFFDé");
  EXPECT_EQ(lsp::parseJson("\"\xE9.\"")->get<std::string>(), "\x7F.");
  EXPECT_FALSE(lsp::parseJson(R"("\ud8)").has_value());

  Client client(Json::object());
  client.open(kIrUri, "");
  const Json change{{"textDocument", {{"uri", kIrUri}, {"version", 2}}},
                    {"contentChanges", Json::array({{{"text", "\"a.?\"(%x) : (i8) -> ()"}}})}};
  const Json message{{"jsonrpc", "2.0"}, {"method", "textDocument/didChange"}, {"params", change}};
  client.send(replaced(message.dump(), "?", "\\ud800"));
  EXPECT_EQ(client.diagnostics(kIrUri, 2).at(0)["range"]["start"], at(0, 6));
}

TEST(Messages, TakeOtherHeadersInAnyCase) {
  Client client;
  const std::string content =
      R"({"jsonrpc": "2.0", "id": 7, "method": "initialize", "params": {}})";
  client.sendBytes(
      formatted("content-length:{0}\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n{1}",
                content.size(), content));
  EXPECT_TRUE(client.takeResponse(7).contains("result"));
}

TEST(Positions, PastTheEndMeanTheEndAndNegativeOnesAreRefused) {
  Client client(Json::object());
  client.open(kIrUri, kMatmul);
  EXPECT_TRUE(client.request("textDocument/hover", hoverAt(at(999, 999))).is_null());
  EXPECT_EQ(codeOf(client.call("textDocument/hover", hoverAt(at(-1, 0)))),
            ErrorCode::InvalidParams);
}

TEST(Positions, AreRightInAnyOrderOnLongLines) {
  const std::string piece = "aé😀";
  std::string text;
  for (int count = 1; count <= 900; ++count) text += count % 300 == 0 ? "1234\r\n " : piece;
  const lsp::Positions positions(text, ColumnUnit::Utf16);
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const auto offset = static_cast<Offset>(random() % 901 * piece.size());
    EXPECT_EQ(positions.positionOf(offset),
              positions.lines().positionOf(offset, ColumnUnit::Utf16));
  }
}

TEST(Positions, CountInTheEncodingThatWasAgreed) {
  const std::string text =
      "func.func @f() {\r\n  acme.say \"é😀\"\r\n  \"a.b\"() {s = \"é😀\"} : () -> !no\r\n}\r\n";
  for (const auto& [encoding, column] : {std::pair("utf-8", 33), {"utf-16", 30}, {"utf-32", 29}}) {
    Client client(Json{{"general", {{"positionEncodings", {"latin-1", encoding}}}}});
    EXPECT_EQ(client.capabilities()["positionEncoding"], encoding);
    const Json found = itemWith(client.open(kIrUri, text), "code", "undefined-alias");
    EXPECT_EQ(found["range"]["start"], at(2, column)) << encoding;
    const Json after = client.edit(kIrUri, 2, {{"range", found["range"]}, {"text", "()"}});
    EXPECT_THAT(after.dump(), testing::Not(testing::HasSubstr("undefined-alias")));
  }
}

TEST(Synchronization, AppliesTheChangesOfOneMessageInTurn) {
  Client client(Json::object());
  client.open(kIrUri, "");
  const auto insert = [](const Json& position, const char* text) {
    return Json{{"range", {{"start", position}, {"end", position}}}, {"text", text}};
  };
  client.edit(kIrUri, 2,
              Json::array({{{"text", "func.func private @f()"}},
                           insert(at(0, 0), "// 😀\n"),
                           insert(at(1, 20), "oo"),
                           insert(at(0, 99), "!")}));
  EXPECT_EQ(client.ask("documentSymbol", kIrUri)[0]["name"], "@foo");
}

TEST(Synchronization, ChecksOnlyTheLastOfABurstOfEdits) {
  Client client(Json::object());
  std::string text;
  for (int copy = 0; copy < 300; ++copy)
    text += replaced(kMatmul, "product", formatted("f{0}", copy));
  client.open(kIrUri, text);

  constexpr int kLastVersion = 200;
  std::string burst;
  for (int version = 2; version <= kLastVersion; ++version) {
    const Json change{{"range", {{"start", at(0, 0)}, {"end", at(0, 0)}}}, {"text", " "}};
    const Json params{{"textDocument", {{"uri", kIrUri}, {"version", version}}},
                      {"contentChanges", Json::array({change})}};
    const std::string content =
        Json{{"jsonrpc", "2.0"}, {"method", "textDocument/didChange"}, {"params", params}}.dump();
    burst += formatted("Content-Length: {0}\r\n\r\n{1}", content.size(), content);
  }
  client.sendBytes(burst);
  int published = 1;
  while (client.takeCall("textDocument/publishDiagnostics")["params"]["version"] != kLastVersion) {
    ++published;
  }
  EXPECT_LT(published, kLastVersion / 2);
}

TEST(Synchronization, ChecksADocumentEvenIfAShutdownIsWaiting) {
  Client client(Json::object());
  client.notify(
      "textDocument/didOpen",
      {{"textDocument", {{"uri", kIrUri}, {"languageId", "mlir"}, {"version", 1}, {"text", ")"}}}});
  client.start("shutdown");
  client.notify("exit");
  EXPECT_EQ(client.diagnostics(kIrUri, 1).at(0)["code"], "syntax-error");
}

TEST(Synchronization, ClearsTheDiagnosticsOfAClosedDocument) {
  Client client(Json::object());
  EXPECT_FALSE(client.open("untitled:new.mlir", ")").empty());
  client.notify("textDocument/didClose", {{"textDocument", {{"uri", "untitled:new.mlir"}}}});
  EXPECT_EQ(client.takeCall("textDocument/publishDiagnostics")["params"]["diagnostics"],
            Json::array());
}

}  // namespace
}  // namespace oplens::test
