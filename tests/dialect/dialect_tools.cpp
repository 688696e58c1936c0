#include "tests/dialect/dialect_tools.h"

#include <filesystem>
#include <utility>

#include "core/source/diff.h"

namespace oplens::test {
namespace {

constexpr StringRef kMlirPackage = "/usr/lib/llvm-22/lib/cmake/mlir";

std::filesystem::path oplensBuild() {
  return std::filesystem::path(oplensBinary()).parent_path().parent_path();
}
std::filesystem::path toolFolder() { return oplensBuild() / "dialect-tools"; }

Finished buildTools() {
  std::vector<std::string> configure{"cmake",
                                     "-GNinja",
                                     "-S" + sourcePath("tests/dialect/project"),
                                     "-B" + toolFolder().string(),
                                     "-DMLIR_DIR=" + kMlirPackage.str(),
                                     "-Doplens_DIR=" + (oplensBuild() / "packaging/cmake").string(),
                                     "-DOPLENS_EXECUTABLE=" + oplensBinary()};
  // It is the compiler that ./dev installs, and may be the only one.
  if (findProgram("clang++-19")) {
    configure.insert(configure.end(),
                     {"-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19"});
  }
  const Finished configured = runProgram(configure);
  return configured.status != 0 ? configured
                                : runProgram({"cmake", "--build", toolFolder(), "--parallel", "2"});
}

}  // namespace

void DialectTools::SetUp() {
  if (!std::filesystem::exists(kMlirPackage.str()) || !findProgram("mlir-runner-22") ||
      !std::filesystem::exists(kMlirPackage.str() + "/../llvm/LLVMConfig.cmake")) {
    GTEST_SKIP() << "this needs libmlir-22-dev, llvm-22-dev and mlir-22-tools";
  }
  static const Finished kBuilt = buildTools();
  ASSERT_EQ(kBuilt.status, 0) << kBuilt.out << kBuilt.err;
}

Finished DialectTools::runTool(StringRef tool, std::vector<std::string> flags, StringRef text) {
  flags.insert(flags.begin(), toolFolder() / tool.str());
  return runProgram(flags, text);
}

std::string DialectTools::outputOf(StringRef tool, std::vector<std::string> flags, StringRef text) {
  const Finished run = runTool(tool, std::move(flags), text);
  EXPECT_EQ(run.status, 0) << run.err;
  return run.out;
}

std::string DialectTools::oplensOn(StringRef folder, std::vector<std::string> arguments,
                                   StringRef text) {
  arguments.insert(arguments.begin(), oplensBinary());
  arguments.insert(arguments.end(), {"-", "--llvm=22", "--stdin-filename=test.mlir"});
  const Finished run = runProgram(arguments, text, sourcePath(folder));
  EXPECT_EQ(run.status, 0) << run.err;
  return run.out;
}

void DialectTools::expectSameGenerics(StringRef tool, StringRef folder, StringRef text) {
  // The pass also folds, so both texts go through it.
  const std::vector<std::string> flags{"--linalg-generalize-named-ops", "--cse",
                                       "--mlir-print-local-scope"};
  const std::string ours = oplensOn(folder, {"generalize"}, text);
  const std::string theirs = outputOf(tool, flags, text);
  EXPECT_EQ(StringRef(ours).count("linalg.generic"), text.count(" outs("));
  EXPECT_EQ(unifiedDiff("generics", outputOf(tool, flags, ours), theirs), "");
}

}  // namespace oplens::test
