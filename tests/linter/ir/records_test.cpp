// Every IR rule does what its record says.

#include <algorithm>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "linter/fixer.h"
#include "linter/rule.h"
#include "tests/linter/ir/ir_checks.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using linter::Rule;

class IrRecord : public testing::TestWithParam<const Rule*> {};

TEST_P(IrRecord, BadExampleDrawsOnlyThisRule) {
  const Rule& rule = *GetParam();
  const std::vector<Diagnostic> found = lintIr(rule.bad, rule.exampleRelease);
  ASSERT_EQ(found.size(), 1U) << findingsIn(rule.bad, rule.exampleRelease);
  EXPECT_EQ(found[0].rule.str(), rule.name.str()) << found[0].message;
  EXPECT_EQ(found[0].severity, rule.severity) << found[0].message;
}

TEST_P(IrRecord, GoodExampleIsClean) {
  expectCleanIr(GetParam()->good, GetParam()->exampleRelease);
}

TEST_P(IrRecord, HasAFixOnlyIfItSaysSo) {
  const Rule& rule = *GetParam();
  const linter::Fixed fixed =
      linter::fixAll(rule.bad, {.target = rule.exampleRelease}, Safety::Unsafe);
  EXPECT_EQ(fixed.text, (rule.fix.empty() ? rule.bad : rule.good).str());
}

INSTANTIATE_TEST_SUITE_P(Rules, IrRecord,
                         testing::ValuesIn(linter::irRules().begin(), linter::irRules().end()),
                         [](const auto& info) {
                           std::string name = info.param->name.str();
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(IrRecords, MlirRefusesExactlyTheBadExamplesOfErrors) {
  const auto tool = findProgram("mlir-opt-22");
  if (!tool) GTEST_SKIP() << "mlir-opt-22 is not on PATH";
  const auto piece = [](StringRef example, const std::string& mark) {
    return formatted("{0}func.func private @\"{1}\"()\n// -----\n", example, mark);
  };
  std::string input;
  for (const Rule* rule : linter::irRules()) {
    input += piece(rule->bad, "bad " + rule->name.str());
    input += piece(rule->good, "good " + rule->name.str());
  }
  const std::string accepted = runProgram({*tool, "--split-input-file"}, input).out;
  for (const Rule* rule : linter::irRules()) {
    const auto accepts = [&](StringRef example) {
      return StringRef(accepted).contains(formatted("\"{0} {1}\"", example, rule->name));
    };
    EXPECT_TRUE(accepts("good")) << rule->name.str();
    EXPECT_EQ(accepts("bad"), rule->severity == Severity::Warning) << rule->name.str();
  }
}

}  // namespace
}  // namespace oplens::test
