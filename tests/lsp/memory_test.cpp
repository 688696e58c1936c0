// The server under a limit on its memory.
#include <sys/resource.h>

#include <fstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/Support/Compiler.h>

#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"

namespace oplens::test {
namespace {

class LittleMemory : public testing::Test {
 protected:
  static constexpr size_t kSpareBytes = size_t{24} << 20;

  void SetUp() override {
    if (LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD) {
      GTEST_SKIP() << "a sanitizer ends the program when memory runs out";
    }
    client.open(kIrUri, kMatmul);
    std::ifstream status(formatted("/proc/{0}/status", client.pid()));
    std::string word;
    while (status >> word && word != "VmData:") continue;
    size_t usedKilobytes = 0;
    ASSERT_TRUE(status >> usedKilobytes);
    const rlimit limit{(usedKilobytes << 10) + kSpareBytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(client.pid(), RLIMIT_DATA, &limit, nullptr), 0);
  }

  /// Its text fits, but not its tree.
  static std::string manyOps() {
    std::string text;
    while (text.size() < kSpareBytes / 16) text += "a.b\n";
    return text;
  }

  void sendTooMuch(StringRef method, const std::string& uri) {
    client.send(formatted(R"({{"jsonrpc": "2.0", "method": "textDocument/{0}", "uri": "{1}", )",
                          method, uri) +
                R"("text": ")" + std::string(kSpareBytes, ' ') + R"("})");
  }

  std::string nextNotice() { return client.takeCall("window/showMessage")["params"]["message"]; }

  Client client{Json::object()};
};

TEST_F(LittleMemory, FailsOnlyWhatDoesNotFit) {
  const std::string large = "file:///nowhere/large.mlir";
  EXPECT_EQ(client.open(large, manyOps()).at(0)["message"],
            "this file is not checked: out of memory");
  EXPECT_EQ(client.call("textDocument/documentSymbol",
                        {{"textDocument", {{"uri", large}}}})["error"]["message"],
            "out of memory");
  EXPECT_EQ(client.ask("documentSymbol", kIrUri)[0]["name"], "@product");
  EXPECT_EQ(client.edit(large, 2, {{"text", kMatmul}}), Json::array());
}

TEST_F(LittleMemory, KeepsTheOtherDocumentsWhenOneCannotBeOpened) {
  sendTooMuch("didOpen", "file:///nowhere/large.mlir");
  EXPECT_THAT(nextNotice(), testing::HasSubstr("out of memory"));
  EXPECT_EQ(client.ask("documentSymbol", kIrUri)[0]["name"], "@product");
}

TEST_F(LittleMemory, MakesNoEditsAfterMissingOne) {
  sendTooMuch("didChange", kIrUri);
  EXPECT_THAT(nextNotice() + nextNotice(), testing::HasSubstr("a b.mlir. Close it and open it"));
  EXPECT_TRUE(client.call("textDocument/formatting", {{"textDocument", {{"uri", kIrUri}}}})
                  .contains("error"));
  client.open(kIrUri, kMatmul);
  EXPECT_EQ(client.ask("documentSymbol", kIrUri)[0]["name"], "@product");
}

}  // namespace
}  // namespace oplens::test
