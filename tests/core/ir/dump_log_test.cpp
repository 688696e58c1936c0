#include "core/ir/dump_log.h"

#include <random>

#include <gmock/gmock.h>

#include "core/ir/file.h"
#include "core/ir/verify/verify.h"
#include "core/source/text.h"
#include "tests/support/marked_text.h"

namespace oplens::ir {
namespace {

using testing::ElementsAre;

std::string dumpHeader(StringRef words) {
  return formatted("// -----// IR Dump {0} //----- //\n", words);
}

/// "After cse|CSE|f|part" for each dump.
std::vector<std::string> describeDumps(StringRef text) {
  const DumpLog log(text);
  std::vector<std::string> found;
  for (const Dump& dump : log.dumps()) {
    found.push_back(formatted("{0}|{1}|{2}|{3}", dump.title(), dump.pass, dump.symbol,
                              dump.isWholeModule ? "whole" : "part"));
  }
  return found;
}

std::vector<std::string> faultsOfLog(StringRef text) {
  const auto file = File::parse(text);
  EXPECT_EQ(print(*file), text);
  std::vector<std::string> messages;
  for (const Fault& fault : verify(*file)) messages.push_back(fault.message);
  return messages;
}

/// The marks are around each dump's code.
void expectDumpCode(StringRef marked) {
  for (const StringRef lineBreak : {"\n", "\r\n"}) {
    const test::MarkedText want(withLineBreaks(marked, lineBreak));
    const DumpLog log(want.text);
    std::vector<Range> found;
    for (const Dump& dump : log.dumps()) found.push_back(dump.code);
    EXPECT_EQ(test::withMarks(want.text, found), test::withMarks(want.text, want.ranges));
    EXPECT_THAT(faultsOfLog(want.text), testing::IsEmpty());
  }
}

TEST(DumpLog, ReadsTheHeadersOfEveryRelease) {
  const std::pair<std::string, StringRef> headers[] = {
      {"// *** IR Dump After CSE ***\n", "After CSE|CSE|f|part"},
      {"// *** IR Dump After CSE Failed *** ('func' operation: @g)\n",
       "After CSE (failed)|CSE|g|whole"},
      {dumpHeader("Before CSE"), "Before CSE|CSE|f|part"},
      {dumpHeader("After CSE (cse)"), "After cse|CSE|f|part"},
      {dumpHeader("After CSE Failed (cse)"), "After cse (failed)|CSE|f|part"},
      {dumpHeader("After CSE (cse) ('func.func' operation: @g h)"), "After cse|CSE|g h|whole"},
      {dumpHeader("After CSE (cse) ('builtin.module' operation)"), "After cse|CSE||whole"},
      {dumpHeader("After (anonymous namespace)::A ()"),
       "After (anonymous namespace)::A|(anonymous namespace)::A|f|part"},
      {dumpHeader("After a::B: b{x=1 y=c: (d)} ('func.func' operation: @g)"),
       "After b|a::B|g|whole"},
      {dumpHeader("After B Failed: b"), "After b (failed)|B|f|part"},
      {kByteOrderMark.str() + dumpHeader("After B: b"), "After b|B|f|part"}};
  for (const auto& [header, want] : headers) {
    EXPECT_THAT(describeDumps(header + "func.func private @f()"), ElementsAre(want.str()));
  }
}

TEST(DumpLog, TakesNoMentionForAHeader) {
  EXPECT_FALSE(hasDumps("// CHECK: " + dumpHeader("After CSE (cse)")));
  EXPECT_FALSE(hasDumps("*** IR Dump After InstCombinePass on f ***\n"));
}

TEST(DumpLog, TellsDiagnosticsAndTheOutputFromDumps) {
  expectDumpCode(R"($ mlir-opt a.mlir --cse
a.mlir:1:1: warning: it's "odd
// -----// IR Dump After A (a) //----- //
«func.func @f() {
  cf.br ^bb1
^bb1:
  return
}
»
a.mlir:1:1: error: no {
module {
^
a.mlir:1:1: note: see current operation: 
"builtin.module"() ({
}) : () -> ()
// -----// IR Dump After B Failed (b) //----- //
«#a = loc("a.mlir":1:1)
module {
} loc(#b)
#b = loc("a.mlir":2:1)

{-#
#-}
»

«#map = affine_map<(d0) -> (d0)>
module {
}
»
===------===
  Total Execution Time: 0.1 seconds
«module {
}
»run.sh failed)");
}

TEST(DumpLog, StillReportsMistakesInADump) {
  const std::string header = dumpHeader("After A (a)");
  EXPECT_EQ(faultsOfLog(header + "func.func @f() {\nretrun\n}\n").size(), 1U);
  EXPECT_FALSE(faultsOfLog(header + "func.func private @f()\nmodul {\n}\n").empty());
}

TEST(DumpLog, LetsAFunctionCallWhatOnlyItsModuleHas) {
  const std::string function = "func.func @f() {\n  call @g() : () -> ()\n  return\n}\n";
  EXPECT_THAT(faultsOfLog(dumpHeader("After A") + function), testing::IsEmpty());
  EXPECT_THAT(faultsOfLog(dumpHeader("After A") + "module {\n" + function + "}\n"),
              ElementsAre("this module has no function '@g'"));
}

TEST(DumpLog, KnowsANestedModuleFromTheOutermost) {
  EXPECT_THAT(describeDumps(dumpHeader("After A") + "module @in {\n}\n\n" + dumpHeader("After B") +
                            "module {\n  module @in {\n  }\n}\n\n\n"),
              ElementsAre("After A|A|in|part", "After B|B||whole"));
}

TEST(DumpLog, PairsAFunctionWithItsOwnLastDump) {
  std::string text;
  for (const StringRef op : {"func @f()", "module {\n}", "func @f()", "func @g()", "func @f()"}) {
    text += dumpHeader("After A") + op.str() + "\n\n";
  }
  const DumpLog log(text);
  EXPECT_EQ(log.previous(0), std::nullopt);
  EXPECT_EQ(log.previous(2), 1U);
  EXPECT_EQ(log.previous(3), 1U);
  EXPECT_EQ(log.previous(4), 2U);
  EXPECT_EQ(log.indexAt(log.dumps()[3].code.begin), 3U);
}

TEST(DumpLog, CoversAnyMixOfLines) {
  const std::string header = dumpHeader("After A");
  const StringRef lines[] = {header,     "module {\n", "}\n",         "\n",  "#a = 1\n", "  x\n",
                             "a: b\r\n", "// -----\n", "func @f()\n", "^\n", "\r",       "\""};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (int i = 0; i < 12; ++i) text += lines[random() % std::size(lines)];
    const auto file = File::parse(text);
    ASSERT_EQ(print(*file), text);
    Offset end = 0;
    for (const Unit& unit : file->units()) {
      ASSERT_EQ(unit.range.begin, std::exchange(end, unit.range.end)) << text;
      ASSERT_LE(unit.foreignSize, unit.range.size()) << text;
    }
    ASSERT_EQ(end, text.size());
  }
}

}  // namespace
}  // namespace oplens::ir
