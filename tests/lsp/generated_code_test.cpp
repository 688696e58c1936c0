#include <gmock/gmock.h>

#include "lsp/protocol/uri.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "tests/support/project.h"
#include "tests/support/spec_examples.h"

namespace oplens::test {
namespace {

Json showGeneratedCommand(Client& client, const std::string& text) {
  client.open(kSpecUri, text);
  const Json actions = client.ask(
      "codeAction", kSpecUri, {{"range", rangeOf(text, "WidenOp")}, {"context", Json::object()}});
  return itemWith(actions, "title", "Show the generated ODS and C++")["command"];
}

TEST(GeneratedCode, OpensTheCppAndOdsOfAnOp) {
  Client client(Json{{"window", {{"showDocument", {{"support", true}}}}}});
  const Json command = showGeneratedCommand(client, kWiden);
  EXPECT_TRUE(lsp::lists(client.capabilities(), "executeCommandProvider.commands",
                         lsp::stringAt(command, "command")));
  client.request("workspace/executeCommand", command);
  for (const char* part : {"void WidenOp::buildBody(", "def WidenOp :"}) {
    const std::string uri = client.takeCall("window/showDocument")["params"]["uri"];
    EXPECT_THAT(readWholeFile(lsp::pathOfUri(uri).value_or("")), testing::HasSubstr(part));
  }
}

TEST(GeneratedCode, SaysWhyAnOpHasNone) {
  Client client(Json::object());
  const Json command = showGeneratedCommand(client, edited(kWiden, {{"output_tensor", "output"}}));
  EXPECT_THAT(lsp::stringAt(client.call("workspace/executeCommand", command), "error.message"),
              testing::HasSubstr("'widen' generates nothing: unknown kind 'output'"));
}

}  // namespace
}  // namespace oplens::test
