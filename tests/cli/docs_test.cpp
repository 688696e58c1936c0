// Keeps the manual true: its `console` blocks are run, and its links followed.
#include <filesystem>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/support/project.h"
#include "tests/support/with_mlir.h"

namespace oplens::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> paths{sourcePath("README.md")};
  for (const fs::directory_entry& entry : fs::directory_iterator(sourcePath("docs"))) {
    if (entry.path().extension() == ".md") paths.push_back(entry.path());
  }
  return paths;
}

/// Each stretch of the text that `open` and `close` enclose.
std::vector<StringRef> between(StringRef text, StringRef open, StringRef close) {
  std::vector<StringRef> found;
  for (const StringRef piece : llvm::drop_begin(llvm::split(text, open))) {
    found.push_back(piece.split(close).first);
  }
  return found;
}

/// `transcript` is a command, continued over lines that end in `\`, and then what it prints.
void expectTranscript(StringRef transcript, const Project& project) {
  if (transcript.contains(" -- mlir-opt-22") && !findProgram("mlir-opt-22")) {
    GTEST_SKIP() << "mlir-opt-22 is not installed";
  }
  size_t end = transcript.find('\n');
  while (end != StringRef::npos && transcript[end - 1] == '\\')
    end = transcript.find('\n', end + 1);
  const std::string command = transcript.take_front(end).str();
  const std::string tools = fs::path(oplensBinary()).parent_path();
  const Finished done =
      runProgram({"bash", "-c", "PATH=$0:$PATH; exec 2>&1\n" + command, tools}, {}, project.root());
  EXPECT_EQ(StringRef(done.out).trim('\n').str(), transcript.substr(end).trim('\n').str())
      << "$ " << command;
}

/// Gives how many there are.
size_t expectTranscriptsOf(const fs::path& page) {
  size_t count = 0;
  SCOPED_TRACE(page.string());
  // On a copy, since some commands change files.
  const Project project;
  fs::copy(sourcePath("examples"), project.path("examples"), fs::copy_options::recursive);
  const std::string text = readWholeFile(page.string());
  for (const StringRef block : between(text, "```console", "\n```")) {
    for (const StringRef transcript : llvm::drop_begin(llvm::split(block, "\n$ "))) {
      expectTranscript(transcript, project);
      ++count;
    }
  }
  return count;
}

constexpr StringRef kLearningPage = "docs/learning.md";

using DocsOfLearning = WithMlir;

TEST_F(DocsOfLearning, CommandsPrintWhatThePageShows) {
  EXPECT_GT(expectTranscriptsOf(sourcePath(kLearningPage)), 0U);
}

TEST(Docs, CommandsPrintWhatThePagesShow) {
  size_t count = 0;
  for (const fs::path& page : pages()) {
    if (page != sourcePath(kLearningPage)) count += expectTranscriptsOf(page);
  }
  EXPECT_GT(count, 0U);
}

TEST(Docs, LinksLeadSomewhere) {
  for (const fs::path& page : pages()) {
    const std::string text = readWholeFile(page.string());
    std::string prose;
    bool inCode = false;
    for (const char c : text) {
      inCode ^= c == '`';
      if (!inCode) prose += c;
    }
    for (const StringRef link : between(prose, "](", ")")) {
      if (link.contains("://")) continue;
      EXPECT_TRUE(fs::exists(page.parent_path() / link.split('#').first.str()))
          << page << " links to " << link.str();
    }
  }
}

}  // namespace
}  // namespace oplens::test
