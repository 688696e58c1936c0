#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/ir/lit/test.h"
#include "tests/support/marked_text.h"
#include "tests/support/project.h"

namespace oplens::ir {
namespace {

using testing::ElementsAre;

const std::string kRunLine = "// RUN: acme-opt %s | FileCheck %s\n";

/// The marks are the heads of the directives that are read.
void expectReadHeads(const std::string& marked) {
  const test::MarkedText source(marked);
  const lit::Test model(source.text);
  std::vector<Range> heads;
  for (const lit::Directive& directive : model.directives()) {
    if (directive.isRead) heads.push_back(directive.head);
  }
  EXPECT_EQ(test::withMarks(source.text, heads), marked);
}

/// The marks are one variable: all that must be renamed together.
void expectOneVariable(const std::string& marked) {
  const test::MarkedText source(marked);
  const lit::Test model(source.text);
  for (const Range mark : source.ranges) {
    const lit::Variable* variable = model.variableAt(mark.begin);
    ASSERT_NE(variable, nullptr) << marked;
    std::vector<Range> ranges;
    for (const lit::Variable* each : model.occurrencesOf(*variable)) ranges.push_back(each->range);
    llvm::sort(ranges);
    EXPECT_EQ(test::withMarks(source.text, ranges), marked);
  }
}

TEST(LitScript, JoinsLinesAndMakesSubstitutions) {
  const lit::Script script(
      "// DEFINE: %{pass} = --cse\n// DEFINE: %{opt} = acme-opt %s \\\n// DEFINE: %{pass}\n"
      "// REDEFINE: %{pass} = '--a b'\n// RUN: A=1 not %{opt} 2>&1 \\\r\n// RUN: | cat || ls\n");
  ASSERT_EQ(script.commands().size(), 3U);
  const lit::Command& first = script.commands()[0];
  EXPECT_THAT(first.call(), ElementsAre("acme-opt", "%s", "--a b", "2>&1"));
  EXPECT_TRUE(first.mustFail() && first.isPiped);
  EXPECT_FALSE(script.commands()[1].isPiped);
  EXPECT_EQ(script.runLines().size(), 2U);
}

TEST(LitScript, BoundsSubstitutionsThatDouble) {
  std::string text = "// DEFINE: %{n0} = x\n";
  for (int i = 1; i < 60; ++i) {
    text += "// DEFINE: %{n" + std::to_string(i) + "} = ";
    for (int copy = 0; copy < 2; ++copy) text += "%{n" + std::to_string(i - 1) + "}";
    text += "\n";
  }
  text += "// RUN: %{n59}\n";
  EXPECT_FALSE(lit::Test(text).checkers().areAllKnown);
}

TEST(LitTest, ReadsNothingWithoutARunLine) {
  EXPECT_TRUE(lit::Test("// CHECK: a\n").directives().empty());
  EXPECT_EQ(lit::Test("// CHECK: a\n", lit::WithoutRunLine::AssumeFileCheck).directives().size(),
            1U);
}

TEST(LitTest, FindsDirectivesWhereFileCheckDoes) {
  expectReadHeads(
      kRunLine +
      "// TODO: «CHECK:» a CHECK: b\nx //«CHECK-COUNT-2{LITERAL}:» a\r\n"
      "// COM: CHECK: a\n// NO-CHECK: a\n// CHECK-COUNT: a\n// CHECK : a\n«CHECK-EMPTY:»");
}

TEST(LitTest, TakesPrefixesInEverySpelling) {
  expectReadHeads(
      "// RUN: FileCheck -check-prefix A %s --check-prefixes=B,'C-D' --input-file %t\n"
      "// «A:» a\n// «B-NOT:» b\n// «C-D-SAME:» c\n// CHECK: d\n");
  expectReadHeads(
      "// RUN: FileCheck %s --comment-prefixes=OFF\n// OFF: CHECK: a\n// COM: «CHECK:» a\n");
  expectReadHeads("// RUN: FileCheck %S/other.mlir\n// CHECK: a\n");
}

TEST(LitTest, GivesAPartToItsOwnChecker) {
  expectReadHeads(
      "// RUN: split-file %s %t\n// RUN: acme-opt %t/a.mlir | FileCheck %t/a.mlir\n"
      "//--- a.mlir\n// «CHECK:» a\n//--- b.mlir\n// CHECK: b\n");
}

TEST(LitVariables, AUseMeansTheLastDefinition) {
  expectOneVariable(kRunLine +
                    "// CHECK: [[A:.*]]\n// CHECK: [[A]] [[«A»:[a-z]]] [[«A»]]\n"
                    "// CHECK: [[[«A»]]]\n// CHECK{LITERAL}: [[A]]\n// CHECK: {{[[A]]}} [[A:.]]\n");
  expectOneVariable(kRunLine + "// CHECK: [[#%x,«N»:]]\n// CHECK: [[#N:add(«N»,@LINE)]] [[#N]]\n");
}

TEST(LitVariables, ASharedUseJoinsTheDefinitionsOfEachRun) {
  expectOneVariable(
      "// RUN: FileCheck %s --check-prefixes=ALL,A\n// RUN: FileCheck %s --check-prefixes=ALL,B\n"
      "// A: [[«X»:a]]\n// B: [[«X»:b]]\n// ALL: [[«X»]]\n");
}

// Each text passes FileCheck exactly if all its variables have values, since any line matches.
TEST(LitVariables, AreUndefinedWhereFileCheckSaysSo) {
  const std::optional<std::string> fileCheck = test::findProgram("FileCheck-22");
  if (!fileCheck) GTEST_SKIP() << "FileCheck-22 is not installed";
  const StringRef lines[] = {"CHECK: [[X:a]]",      "CHECK: [[$Y:a]]",      "CHECK: [[X]]",
                             "CHECK-DAG: [[X:a]]",  "CHECK-DAG: [[$Y]]",    "CHECK-NOT: z[[X]]",
                             "CHECK-NOT: z[[X:a]]", "CHECK: [[X:a]] [[X]]", "OTHER: [[X:a]]"};
  const test::Project project;
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    const std::string flag = round % 2 == 0 ? "--enable-var-scope" : "-DZ=1";
    std::string text = "RUN: FileCheck %s " + flag + "\nCHECK: a\n";
    for (int line = 0; line < 4; ++line) {
      if (line == 2 && round % 4 < 2) text += "CHECK-LABEL: label\n";
      text += lines[random() % std::size(lines)].str() + "\n";
    }
    const std::string input = "a a a a a a a a a a a a label a a a a a a a a\n";
    const test::Finished run =
        test::runProgram({*fileCheck, project.write("t.txt", text), flag}, input);
    const lit::Test model(text);
    const bool isUndefined = llvm::any_of(
        model.variables(), [](const lit::Variable& each) { return each.undefinedIn != nullptr; });
    EXPECT_EQ(isUndefined, run.status != 0) << text << run.err;
  }
}

}  // namespace
}  // namespace oplens::ir
