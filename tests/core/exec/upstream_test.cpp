// Each program of programs/ must print the same here as when MLIR lowers and runs it.
#include <regex>

#include <gtest/gtest.h>

#include "tests/core/exec/mlir_runner.h"
#include "tests/core/exec/running.h"
#include "tests/support/project.h"

namespace oplens::exec::test {
namespace {

std::string withoutAddresses(const std::string& text) {
  return std::regex_replace(text, std::regex("base@ = \\w+"), "");
}

class Upstream : public testing::TestWithParam<const char*> {};

TEST_P(Upstream, PrintsTheSame) {
  if (!hasMlirRunner()) GTEST_SKIP() << "mlir-opt-22 and mlir-runner-22 are not installed";
  const std::string text = oplens::test::readWholeFile(
      oplens::test::sourcePath(formatted("tests/core/exec/programs/{0}.mlir", GetParam())));
  const std::string upstream = printedByMlir(
      text, {"--convert-elementwise-to-linalg",
             "--one-shot-bufferize=bufferize-function-boundaries", "--convert-linalg-to-loops",
             "--expand-strided-metadata", "--affine-expand-index-ops", "--lower-affine",
             "--convert-scf-to-cf", "--convert-complex-to-standard", "--convert-vector-to-llvm"});
  ASSERT_NE(upstream, "");
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    const Outcome outcome = runIr(text, {.engine = engine});
    EXPECT_EQ(summaryOf(outcome), "");
    EXPECT_EQ(withoutAddresses(outcome.printed), withoutAddresses(upstream));
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, Upstream, testing::Values("control", "numbers", "views"));

}  // namespace
}  // namespace oplens::exec::test
