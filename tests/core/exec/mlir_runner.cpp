#include "tests/core/exec/mlir_runner.h"

#include <filesystem>

#include <gtest/gtest.h>

#include "tests/support/project.h"

namespace oplens::exec::test {
namespace {

namespace fs = std::filesystem;
using oplens::test::findProgram;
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

}  // namespace

bool hasMlirRunner() { return findProgram("mlir-opt-22") && findProgram("mlir-runner-22"); }

std::string printedByMlir(const std::string& text, std::vector<std::string> passes) {
  passes.insert(passes.begin(), *findProgram("mlir-opt-22"));
  passes.insert(passes.end(), {"--convert-to-llvm", "--reconcile-unrealized-casts"});
  const Finished lowered = runProgram(passes, text);
  EXPECT_EQ(lowered.status, 0) << lowered.err.substr(0, 2000);
  if (lowered.status != 0) return "";
  const std::string runner = *findProgram("mlir-runner-22");
  const Finished ran =
      runProgram({runner, "--entry-point-result=void", "--shared-libs=" + runtimeLibraries(runner)},
                 lowered.out);
  EXPECT_EQ(ran.status, 0) << ran.err.substr(0, 2000);
  return ran.status == 0 ? ran.out : "";
}

}  // namespace oplens::exec::test
