// Each program of programs/ must print the same here as when MLIR lowers and runs it.
#include <filesystem>
#include <regex>

#include <gtest/gtest.h>

#include "tests/core/exec/running.h"
#include "tests/support/project.h"

namespace oplens::exec::test {
namespace {

namespace fs = std::filesystem;
using oplens::test::Finished;
using oplens::test::runProgram;

/// The unversioned links exist only with the -dev package.
std::string runtimeLibraries(const fs::path& runner) {
  std::string list;
  for (const fs::path& file :
       fs::directory_iterator(fs::canonical(runner).parent_path() / "../lib")) {
    const std::string name = file.filename();
    if (name.starts_with("libmlir_runner_utils.so") ||
        name.starts_with("libmlir_c_runner_utils.so")) {
      list += (list.empty() ? "" : ",") + file.string();
    }
  }
  return list;
}

std::string withoutAddresses(const std::string& text) {
  return std::regex_replace(text, std::regex("base@ = \\w+"), "");
}

class Upstream : public testing::TestWithParam<const char*> {};

TEST_P(Upstream, PrintsTheSame) {
  const auto opt = oplens::test::findProgram("mlir-opt-22");
  const auto runner = oplens::test::findProgram("mlir-runner-22");
  if (!opt || !runner) GTEST_SKIP() << "mlir-opt-22 and mlir-runner-22 are not installed";
  const std::string text = oplens::test::readWholeFile(
      oplens::test::sourcePath(formatted("tests/core/exec/programs/{0}.mlir", GetParam())));
  const Finished lowered =
      runProgram({*opt, "--convert-elementwise-to-linalg",
                  "--one-shot-bufferize=bufferize-function-boundaries", "--convert-linalg-to-loops",
                  "--expand-strided-metadata", "--affine-expand-index-ops", "--lower-affine",
                  "--convert-scf-to-cf", "--convert-complex-to-standard",
                  "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"},
                 text);
  ASSERT_EQ(lowered.status, 0) << lowered.err;
  const Finished upstream = runProgram(
      {*runner, "--entry-point-result=void", "--shared-libs=" + runtimeLibraries(*runner)},
      lowered.out);
  ASSERT_EQ(upstream.status, 0) << upstream.err;
  ASSERT_NE(upstream.out, "");
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    const Outcome outcome = runIr(text, {.engine = engine});
    EXPECT_EQ(summaryOf(outcome), "");
    EXPECT_EQ(withoutAddresses(outcome.printed), withoutAddresses(upstream.out));
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, Upstream, testing::Values("control", "numbers", "views"));

}  // namespace
}  // namespace oplens::exec::test
