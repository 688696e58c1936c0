#include "workspace/baseline.h"

#include <random>

#include <gmock/gmock.h>

#include "core/source/text.h"
#include "tests/support/marked_text.h"

namespace oplens::workspace {
namespace {

using testing::HasSubstr;

/// Each marked range is a finding, whose message is its text.
std::vector<Diagnostic> findingsMarkedIn(const test::MarkedText& marked) {
  std::vector<Diagnostic> findings;
  for (const Range range : marked.ranges) {
    findings.push_back({"a-rule", Severity::Warning, range, range.in(marked.text).str()});
  }
  return findings;
}

std::vector<BaselineEntry> entriesMarkedIn(StringRef text, Language language = Language::Ir) {
  const test::MarkedText marked(text);
  return entriesFor(marked.text, language, findingsMarkedIn(marked));
}

/// The later text, with marks only on the findings that are new.
std::string newIn(StringRef before, StringRef after, size_t gone = 0) {
  const test::MarkedText marked(after);
  std::vector<Diagnostic> findings = findingsMarkedIn(marked);
  EXPECT_EQ(dropKnown(entriesMarkedIn(before), marked.text, Language::Ir, findings).size(), gone);
  std::vector<Range> ranges;
  ranges.reserve(findings.size());
  for (const Diagnostic& found : findings) ranges.push_back(found.range);
  return test::withMarks(marked.text, ranges);
}

std::string refusalOf(StringRef text) {
  const Result<Baseline, Failure> baseline = parseBaseline("/b", text);
  return baseline ? "" : baseline.error().str();
}

TEST(Baseline, FollowsALineThatMovesOrIsEdited) {
  const StringRef before = "func @f() {\n  «a.b» %x\n}\n";
  EXPECT_EQ(newIn(before, "\nfunc @f() {\r\n\r\n«a.b»  %x\r\n}"),
            "\nfunc @f() {\r\n\r\na.b  %x\r\n}");
  EXPECT_EQ(newIn(before, "func @g() {\n  «a.b» %x\n}"), "func @g() {\n  a.b %x\n}");
  EXPECT_EQ(newIn(before, "func @f() {\n  «a.b» %y\n}"), "func @f() {\n  a.b %y\n}");
}

TEST(Baseline, ReportsTheCopyAndNotTheOriginal) {
  EXPECT_EQ(newIn("func @f() {\n«a.b»\n}", "func @new() {\n«a.b»\n}\nfunc @f() {\n«a.b»\n}"),
            "func @new() {\n«a.b»\n}\nfunc @f() {\na.b\n}");
  EXPECT_EQ(newIn("«a.b»\n", "«a.b»\n«a.b»\n"), "a.b\n«a.b»\n");
}

TEST(Baseline, TakesNoOtherMistakeForOneThatIsGone) {
  EXPECT_EQ(newIn("«a.b» %x\n", "«c.d» %x\n", /*gone=*/1), "«c.d» %x\n");
}

TEST(Baseline, NamesTheFunctionOrTheOpOfAFinding) {
  EXPECT_EQ(entriesMarkedIn("x.func public @f(%a) {\n// @no(\ncall @g()\n«x»").at(0).scope, "@f");
  EXPECT_EQ(entriesMarkedIn("metadata:\n  name: add\n    name: I\n«x»", Language::Yaml).at(0).scope,
            "add");
  EXPECT_EQ(entriesMarkedIn("def add(\n  f(«x»)", Language::OpDsl).at(0).scope, "add");
}

TEST(Baseline, ReadsWhatTheFirstVersionWrote) {
  const std::string stored =
      "oplens-baseline 1\r\nt/a%20b.mlir @f a-rule 3aec5d2c an old wording\r\n";
  const auto baseline = parseBaseline("/p/b", kByteOrderMark.str() + stored);
  ASSERT_TRUE(baseline);
  const test::MarkedText marked("func @f() {\n  «a.b» %x\n}\n");
  std::vector<Diagnostic> findings = findingsMarkedIn(marked);
  dropKnown(baseline->entriesOf("/p/t/a b.mlir"), marked.text, Language::Ir, findings);
  EXPECT_TRUE(findings.empty());
}

TEST(Baseline, KeepsAnyFileNameAndMessage) {
  std::mt19937 random(3);
  const auto oddText = [&] {
    const StringRef bytes = "ab %#<=\t\r\n\\\"\xC3\xA9\xFF";
    std::string text;
    for (size_t left = 1 + random() % 8; left > 0; --left) text += bytes[random() % bytes.size()];
    return text;
  };
  Baseline baseline{"/p/b"};
  for (int i = 0; i < 200; ++i) {
    baseline.entries[(i % 2 == 0 ? "/p/" : "/q/") + oddText()] =
        entriesFor("x", Language::Ir, {{.rule = "a-rule", .message = oddText()}});
  }
  const auto read = parseBaseline("/p/b", baseline.str());
  ASSERT_TRUE(read) << read.error().str();
  EXPECT_TRUE(read->entries == baseline.entries);
}

TEST(Baseline, SaysWhyItCannotBeRead) {
  EXPECT_THAT(refusalOf("oplens-baseline 2\n"),
              HasSubstr(":1:1: error: this baseline is of version '2'"));
  EXPECT_THAT(refusalOf("oplens-baseline 1\n<<<<<<< HEAD\n"),
              HasSubstr(":2:1: error: this is a merge conflict"));
  EXPECT_THAT(refusalOf("oplens-baseline 1\na.mlir @f\n"),
              HasSubstr(":2:1: error: expected a file"));
  EXPECT_THAT(refusalOf("# A title\n"), HasSubstr("no baseline"));
  EXPECT_THAT(refusalOf("llvm: 22\n"), HasSubstr("no baseline"));
  EXPECT_EQ(refusalOf(""), "");
}

}  // namespace
}  // namespace oplens::workspace
