#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/source/text.h"
#include "lsp/ir/lit/test_output.h"
#include "tests/lsp/client.h"
#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kRunsFileCheck = "// RUN: mlir-opt %s | FileCheck %s\n";

/// The marked ranges become the new name, and nothing else changes.
void expectRenamesMarks(StringRef marked, StringRef newName) {
  for (const StringRef lineBreak : {"\n", "\r\n"}) {
    const MarkedIr ir(withLineBreaks(marked, lineBreak));
    const Result<std::vector<Edit>> edits = ir.analysis->rename(ir.cursor(), newName);
    ASSERT_TRUE(edits) << edits.error().message;
    std::vector<Edit> wanted;
    for (const Range range : ir.ranges) wanted.push_back(Edit::replace(range, newName));
    EXPECT_EQ(applyEdits(ir.text, *edits), applyEdits(ir.text, wanted));
  }
}

std::string whyNotRenamed(StringRef marked, StringRef newName) {
  const MarkedIr ir(marked);
  const Result<std::vector<Edit>> edits = ir.analysis->rename(ir.cursor(), newName);
  return edits ? "it is renamed" : edits.error().message;
}

std::string hoverInLitTest(StringRef marked) {
  const MarkedIr ir(marked);
  const std::optional<lsp::Hover> hover = ir.analysis->hover(ir.cursor());
  return hover ? hover->text.plain() : "";
}

std::vector<std::string> insertionsInLitTest(StringRef marked) {
  const MarkedIr ir(marked);
  std::vector<std::string> texts;
  for (const lsp::Completion& item : ir.analysis->complete(ir.cursor()).items) {
    texts.push_back(item.snippet.empty() ? item.label : item.snippet);
  }
  return texts;
}

std::vector<std::string> wordsOfKind(StringRef text, lsp::TokenKind kind) {
  const MarkedIr ir(text);
  std::vector<std::string> words;
  for (const lsp::SemanticToken& token : ir.analysis->tokens(ir.whole())) {
    if (token.kind != kind || token.range.empty()) continue;
    words.push_back(token.range.in(ir.text).str() + (token.isDeclaration ? "=" : ""));
  }
  return words;
}

TEST(LitTokens, ColourWhatIsReadAndNothingElse) {
  const std::string text = kRunsFileCheck + R"(// CHECK-NEXT: a %[[X:.*]] {{b+}} [[#N:N+1]] [[X]]
// CHECK{LITERAL}: [[Y]]
// OTHER: [[Z]]
// expected-error @+1 {{no}}
)";
  using enum lsp::TokenKind;
  EXPECT_THAT(wordsOfKind(text, Keyword),
              ElementsAre("RUN:", "expected-error", "CHECK-NEXT:", "CHECK{LITERAL}:"));
  EXPECT_THAT(wordsOfKind(text, Parameter), ElementsAre("X=", "N=", "N", "X"));
  EXPECT_THAT(wordsOfKind(text, Regexp), ElementsAre(".*", "b+"));
  EXPECT_THAT(wordsOfKind(text, String), ElementsAre("{{no}}", "a %", " ", " ", " ", "[[Y]]"));
  EXPECT_THAT(wordsOfKind(text, Comment), ElementsAre("OTHER:"));
}

TEST(LitVariables, AUseGoesToTheLastDefinitionOfItsPrefixes) {
  const MarkedIr ir(R"(// RUN: a | FileCheck %s
// RUN: b | FileCheck %s --check-prefix=B
// CHECK: [[X:a]] [[X]]
// CHECK: [[«X»:b]]
// B: [[X:c]]
// CHECK: [[«‸X»]] [[«X»]]
// B: [[X]])");
  const std::optional<lsp::Name> name = ir.analysis->nameAt(ir.cursor());
  ASSERT_TRUE(name);
  EXPECT_EQ(name->definition, ir.ranges[0]);
  EXPECT_THAT(name->uses, ElementsAre(ir.ranges[1], ir.ranges[2]));
}

TEST(LitVariables, RenameKeepsEveryUseWithItsDefinition) {
  const std::string two =
      kRunsFileCheck + "// CHECK: [[Y:a]] [[Y]]\n// CHECK: [[«X»:b]] [[«‸X»]]\n";
  expectRenamesMarks(two, "Y");
  expectRenamesMarks("// CHECK: [[#«N»:]]\n// CHECK: [[#«‸N»+1]]", "COUNT");
  EXPECT_THAT(whyNotRenamed(two + "// CHECK: [[Y]]", "Y"), HasSubstr("line 4 would match another"));
  EXPECT_THAT(whyNotRenamed(two, "a-b"), HasSubstr("not a valid name"));
  EXPECT_THAT(whyNotRenamed(kRunsFileCheck + "// CHECK: [[$‸M:a]]", "M"), HasSubstr("its '$'"));
  EXPECT_THAT(whyNotRenamed("// RUN: a | FileCheck %s -DT=f32\n// CHECK: [[‸T]]", "U"),
              HasSubstr("from -D"));
}

TEST(LitVariables, HoverSaysWhereTheValueIsFrom) {
  const std::string run = "// RUN: a | FileCheck %s -DT=f32\n";
  EXPECT_THAT(hoverInLitTest(run + "// CHECK: %[[A:.*]] = x\n// CHECK: [[‸A]]"),
              testing::AllOf(HasSubstr("line 2"), HasSubstr("CHECK: %[[A:.*]] = x")));
  EXPECT_THAT(hoverInLitTest(run + "// CHECK: [[‸A:.*]] [[A]]"), HasSubstr("has 1 use"));
  EXPECT_THAT(hoverInLitTest(run + "// CHECK: [[‸T]]"), HasSubstr("-DT=f32"));
  EXPECT_THAT(hoverInLitTest(run + "// CHECK: [[‸U]]"), HasSubstr("No earlier directive"));
  EXPECT_THAT(hoverInLitTest(run + "// CHECK-‸SAME: a"), HasSubstr("FileCheck %s -DT=f32"));
  EXPECT_THAT(hoverInLitTest(run + "// OTH‸ER: a"), HasSubstr("No RUN line"));
}

TEST(LitVariables, CompletionOffersTheNearestFirst) {
  const std::string start = "// RUN: a | FileCheck %s -DT=f32\n// CHECK: [[A:a]] [[#N:]] [[B:b]]\n";
  EXPECT_THAT(insertionsInLitTest(start + "// CHECK: %[[‸\n// CHECK: [[C:c]]"),
              ElementsAre("B]]", "A]]", "T]]"));
  EXPECT_THAT(insertionsInLitTest(start + "// CHECK: %[[‸]]"), ElementsAre("B", "A", "T"));
  EXPECT_THAT(insertionsInLitTest(start + "// CHECK: [[#1+‸]]"), testing::Contains("N"));
  EXPECT_THAT(insertionsInLitTest(start + "// CHECK: [[A]] arith.‸"), IsEmpty());
  EXPECT_THAT(insertionsInLitTest(start + "// CHECK-N‸"), testing::Contains("CHECK-NEXT: "));
  EXPECT_THAT(insertionsInLitTest(start + "// Che‸"), IsEmpty());
}

TEST(LitSymbols, RenameReachesTheDirectivesOfItsUnit) {
  expectRenamesMarks(kRunsFileCheck + R"(// CHECK-LABEL: func @«f»(
// CHECK: call @«f»{{.*}}
// CHECK-NOT: @g_f f
// @f is prose here.
func.func private @«‸f»()
// -----
// CHECK-LABEL: func @f(
func.func private @f()
// -----
// CHECK-LABEL: func @f
func.func private @f_again()
)",
                     "new");
}

TEST(LitSymbols, RenameKnowsTheShortWaysToWriteALabel) {
  expectRenamesMarks(kRunsFileCheck + "// CHECK-LABEL: «fold»\nfunc.func private @«‸fold»()", "x");
  expectRenamesMarks(kRunsFileCheck + "// CHECK-LABEL: @«fo»\nfunc.func private @«‸fold»()", "x");
  expectRenamesMarks(kRunsFileCheck + R"(// CHECK-LABEL: @fo
// CHECK: @fold{{.*}}
func.func private @«‸fold»()
func.func private @fold_more())",
                     "x");
}

TEST(LitSymbols, RenameTellsACopiedLabelFromItsOriginal) {
  const auto twins = [](StringRef first, StringRef second) {
    return formatted("{0}// CHECK-LABEL: @{1}()\n// CHECK-LABEL: @{2}()", kRunsFileCheck, first,
                     second);
  };
  expectRenamesMarks(twins("«f»\nfunc.func private @«‸f»", "f\nfunc.func private @f_2"), "x");
  expectRenamesMarks(twins("f\nfunc.func private @f", "«f»\nfunc.func private @«‸f_2»"), "x");
}

TEST(LitSymbols, RenameTakesABareNameOnlyFromTheFirstCheck) {
  expectRenamesMarks(kRunsFileCheck + R"(// CHECK-DAG: #map
// CHECK: «transpose»
// CHECK: transpose
func.func private @«‸transpose»())",
                     "x");
}

TEST(LitSymbols, RenameReachesChecksThatStandApartAndTheEntryPoint) {
  expectRenamesMarks(R"(// RUN: mlir-runner %s -e «go» --entry-point-result=void | FileCheck %s
// CHECK-LABEL: @«g‸o»
// -----
func.func private @«go»()
// -----
// CHECK: call @go
func.func private @made_by_a_pass())",
                     "start");
}

TEST(LitSymbols, RenameIsRefusedIfADirectiveMayMeanAnother) {
  EXPECT_THAT(whyNotRenamed(kRunsFileCheck + R"(// CHECK-LABEL: @f
module { func.func private @‸f() }
module { func.func private @f() })",
                            "g"),
              HasSubstr("line 2 may mean"));
}

TEST(LitSymbols, ALabelLeadsToItsFunction) {
  const MarkedIr ir(kRunsFileCheck + "// CHECK-LABEL: func «@‸f»\nfunc.func private «@f»()");
  const std::optional<lsp::Name> name = ir.analysis->nameAt(ir.cursor());
  ASSERT_TRUE(name);
  EXPECT_EQ(name->atCursor, ir.ranges[0]);
  EXPECT_EQ(name->definition, ir.ranges[1]);
}

/// Gives the messages. The marked ranges are the failures of a test called a.mlir.
std::vector<std::string> expectFailuresAt(StringRef marked, StringRef output) {
  const MarkedIr ir(marked);
  std::vector<Range> ranges;
  std::vector<std::string> messages;
  for (const Note& failure :
       lsp::readTestOutput(output, "a.mlir", ir.text, *ir.analysis->test()).failures) {
    ranges.push_back(failure.range);
    messages.push_back(failure.message);
  }
  EXPECT_EQ(withMarks(ir.text, ranges), withMarks(ir.text, ir.ranges));
  return messages;
}

TEST(LitOutput, MarksTheDirectivesOfTheLastCommand) {
  EXPECT_THAT(expectFailuresAt("// RUN: not a\n" + kRunsFileCheck + "// «CHECK: b [[A]]»\n",
                               R"(# RUN: at line 1
# | /t/a.mlir:1:1: error: as it should
# RUN: at line 2
# | /t/a.mlir:3:11: error: CHECK: expected string not found in input
# | // CHECK: b [[A]]
# | <stdin>:2:26: note: with "A" equal to "x"
# |  a
# | <stdin>:3:7: note: possible intended match here
# |  b y
# | /t/other.mlir:1:1: error: elsewhere
)"),
              ElementsAre("CHECK: expected string not found in input\nwith \"A\" equal to \"x\"\n"
                          "possible intended match here: b y"));
}

TEST(LitOutput, FollowsSplitsAndParts) {
  expectFailuresAt("// RUN: a\n// -----\n  «bad»\n",
                   "\x1B[1mwithin split at /t/a.mlir:2 offset :2:3: \x1B[0;31merror: no\r\n");
  expectFailuresAt("// RUN: split-file %s %t\n//--- p.mlir\n\n«bad»", "/t/x/p.mlir:2:1: error: no");
  expectFailuresAt("// RUN: a", "/t/a.mlir:0:0: error: no\n/t/a.mlir:99:1: error: no");
}

TEST(LitOutput, MarksTheCommandIfNothingIsLocated) {
  EXPECT_THAT(expectFailuresAt("// RUN: true\n«// RUN: nope»\n",
                               "# RUN: at line 2\nnope\n# | 'nope': command not found\n"),
              ElementsAre("this command failed: 'nope': command not found"));
}

TEST(LitProtocol, OnlyAClientThatRunsTestsGetsTheLens) {
  const std::string uri = "file:///nowhere/a.mlir";
  const std::string text = kRunsFileCheck + kRunsFileCheck + "// CHECK: é [[A:a]] x[[\n";
  Client plain(Json::object());
  plain.open(uri, text);
  EXPECT_THAT(plain.ask("codeLens", uri), IsEmpty());

  Client client(Json{{"experimental", {{"oplensRunsTests", true}}}});
  client.open(uri, text);
  const Json lenses = client.ask("codeLens", uri);
  ASSERT_EQ(lenses.size(), 1U);
  EXPECT_EQ(lenses[0]["command"]["command"], "oplens.runTest");
  const Json read = client.request(
      "oplens/testOutput", {{"textDocument", {{"uri", uri}}},
                            {"output", "FAIL: t :: a.mlir\n/t/a.mlir:3:11: error: missing"}});
  EXPECT_EQ(read["verdict"], "FAIL");
  EXPECT_EQ(read["failures"].at(0)["range"], rangeOf(text, "CHECK: é [[A:a]] x[["));

  const auto afterBracket = [&](int character) {
    return client.ask("completion", uri,
                      {{"position", {{"line", 2}, {"character", character}}},
                       {"context", {{"triggerCharacter", "["}}}})["items"];
  };
  EXPECT_THAT(afterBracket(22), IsEmpty());
  EXPECT_EQ(afterBracket(23).at(0)["textEdit"]["newText"], "A]]");
}

}  // namespace
}  // namespace oplens::test
