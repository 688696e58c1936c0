// Documents that are not in a language of ours.
#include <gmock/gmock.h>

#include "tests/lsp/client.h"

namespace oplens::test {
namespace {

using namespace std::string_literals;

void expectNoEdits(Client& client, const std::string& uri, const std::string& text) {
  EXPECT_EQ(client.ask("formatting", uri), nullptr) << uri;
  const Json everywhere{{"range", rangeOf(text, text)}, {"context", Json::object()}};
  EXPECT_EQ(client.ask("codeAction", uri, everywhere), Json::array()) << uri;
  const Json renaming{
      {"textDocument", {{"uri", uri}}}, {"position", positionOf(text, "%x")}, {"newName", "y"}};
  EXPECT_TRUE(client.call("textDocument/rename", renaming).contains("error")) << uri;
}

TEST(OtherDocuments, GetNoFindingsAndNoEdits) {
  Client client{Json::object(), ""};
  for (const auto& [uri, text] : std::vector<std::pair<std::string, std::string>>{
           {"file:///none/x.mlir-work/Makefile", "all:\n\t%x = a.b\n"},
           {"file:///none/Ops.td", "  %x = a.b\n"},
           {"untitled:notes", "Take\n  %x = a.b\n"}}) {
    EXPECT_EQ(client.open(uri, text), Json::array()) << uri;
    expectNoEdits(client, uri, text);
  }
}

TEST(OtherDocuments, BytecodeGetsOneFinding) {
  Client client{Json::object(), ""};
  const std::string uri = "file:///none/a.mlir";
  const std::string text = "ML\uFFFDR\rMLIR22\0  %x = a.b\n"s;
  const Json findings = client.open(uri, text);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].value("message", ""), testing::HasSubstr("MLIR bytecode"));
  expectNoEdits(client, uri, text);
}

TEST(OtherDocuments, IrUnderAnotherNameIsServed) {
  Client client{Json::object(), ""};
  const std::string uri = "file:///none/dump.txt";
  client.open(uri, "module{\n}");
  EXPECT_EQ(applied("module{\n}", client.ask("formatting", uri)), "module {\n}\n");
}

}  // namespace
}  // namespace oplens::test
