#include "core/exec/compare/programs.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/exec/program.h"
#include "tests/core/exec/compare/comparing.h"

namespace oplens::exec::test {
namespace {

using testing::ElementsAre;

const FileSettings kIrSettings{.language = Language::Ir};

std::string named(StringRef name, StringRef body) {
  return formatted("func.func @{0}(%x: i32) -> i32 {{\n  {1}\n  return %r : i32\n}\n", name, body);
}

const std::string kAdds = named("f", "%r = arith.addi %x, %x : i32");
const std::string kMultiplies =
    named("f", "%two = arith.constant 2 : i32\n  %r = arith.muli %x, %two : i32");
const std::string kSquares = named("f", "%r = arith.muli %x, %x : i32");
const std::string kForeign = named("f", "%r = \"acme.twice\"(%x) : (i32) -> i32");

std::string dumped(StringRef moment, StringRef pass, StringRef code) {
  return formatted("// -----// IR Dump {0} Pass ({1}) //----- //\n{2}\n", moment, pass, code);
}
std::string after(StringRef pass, StringRef code) { return dumped("After", pass, code); }

/// For each function: its name, the verdict of each later stage, and the passes that are blamed.
std::vector<std::string> historiesIn(const std::string& text) {
  const Program program(text, kIrSettings);
  std::vector<std::string> lines;
  for (const History& history :
       compareDumps(ir::DumpLog(text), program.entries(), {.trials = 10})) {
    std::string& line = lines.emplace_back(history.name + ":");
    for (const History::Stage& stage : llvm::drop_begin(history.stages)) {
      line += " " + (stage.reference ? nameOf(stage.comparison.verdict).str() : "-");
    }
    if (history.wrongCallee) {
      line += ", by a callee";
    } else if (history.firstWrong) {
      line += ", by " + llvm::join(history.suspects(), " or ");
    }
  }
  return lines;
}

TEST(CompareDumps, BlamesTheFirstWrongPass) {
  EXPECT_THAT(historiesIn(after("a", kAdds) + after("b", kAdds) + after("c", kMultiplies) +
                          after("d", kSquares) + after("e", kSquares) + after("f", kAdds)),
              ElementsAre("f: - same differs - same, by d"));
}

TEST(CompareDumps, ADumpBeforeAPassShowsThePassBefore) {
  EXPECT_THAT(historiesIn(dumped("Before", "a", kAdds) + dumped("Before", "b", kMultiplies) +
                          dumped("Before", "c", kSquares)),
              ElementsAre("f: same differs, by b"));
}

TEST(CompareDumps, AStageThatCannotRunWidensTheBlame) {
  EXPECT_THAT(historiesIn(after("a", kAdds) + after("b", kForeign) + after("c", kForeign) +
                          after("d", kSquares)),
              ElementsAre("f: unknown - differs, by b or d"));
}

TEST(CompareDumps, StartsAtTheFirstDumpThatRuns) {
  EXPECT_THAT(historiesIn(after("a", kForeign) + after("b", kAdds) + after("c", kSquares)),
              ElementsAre("f: unknown differs, by c"));
}

TEST(CompareDumps, SeesAChangeInAnAliasAlone) {
  const std::string text = "#one = 1 : i32\n" + named("f", "%r = arith.constant #one");
  EXPECT_THAT(historiesIn(after("a", text) + after("b", replacing(text, "= 1", "= 2"))),
              ElementsAre("f: differs, by b"));
}

TEST(CompareDumps, FollowsCallsIntoTheDumpsOfOtherFunctions) {
  const std::string caller = named("g", "%r = call @f(%x) : (i32) -> i32");
  EXPECT_THAT(historiesIn(after("a", "module {\n" + kAdds + caller + "}\n") + after("b", kSquares) +
                          after("c", caller)),
              ElementsAre("f: differs, by b", "g: differs, by a callee"));
  EXPECT_THAT(historiesIn(after("a", kAdds) + after("b", kSquares) + after("a", caller) +
                          after("b", caller)),
              ElementsAre("f: differs, by b", "g: -, by a callee"));
}

TEST(ComparePairs, GoByNameWithinEachUnit) {
  const std::string other = named("g", "%r = arith.subi %x, %x : i32");
  const std::string first = kAdds + other + "// -----\n" + kSquares;
  const std::string second = other + kMultiplies + "// -----\n" + other;
  const Program before(first, kIrSettings);
  const Program later(second, kIrSettings);
  std::vector<EntryPair> pairs = pairEntries(before.entries(), later.entries());
  comparePairs(pairs, {.trials = 10});
  std::vector<Verdict> verdicts;
  verdicts.reserve(pairs.size());
  for (const EntryPair& pair : pairs) verdicts.push_back(pair.comparison.verdict);
  EXPECT_THAT(verdicts, ElementsAre(Verdict::Same, Verdict::Same, Verdict::Unknown));
}

}  // namespace
}  // namespace oplens::exec::test
