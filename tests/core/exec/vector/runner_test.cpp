// Every vector op must print the same here as when MLIR lowers and runs it, on generated shapes,
// types and masks. OPLENS_TEST_ROUNDS=N tries N programs in place of one.
#include <cstdlib>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "tests/core/exec/mlir_runner.h"
#include "tests/core/exec/running.h"
#include "tests/core/exec/vector/cases.h"
#include "tests/support/project.h"

namespace oplens::exec::test {
namespace {

constexpr int kCasesOfEachOp = 6;

/// No pass lowers `vector.scan`.
constexpr const char* kLowerScans = R"(module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions { transform.apply_patterns.vector.lower_scan }
        : !transform.any_op
    transform.yield
  }
})";

void expectSameAsMlir(ArrayRef<CaseMaker> makers, uint64_t seed) {
  CaseWriter writer(seed);
  std::vector<std::string> bodies;
  std::string functions;
  std::string calls;
  for (const CaseMaker make : makers) {
    for (int n = 0; n < kCasesOfEachOp; ++n) {
      make(writer);
      functions +=
          formatted("func.func @case{0}() {{\n{1}  return\n}\n", bodies.size(), writer.body);
      calls += formatted("  call @case{0}() : () -> ()\n  vector.print str \"#\"\n", bodies.size());
      bodies.push_back(std::exchange(writer.body, ""));
    }
  }
  const std::string text =
      writer.globals + functions + "func.func @main() {\n" + calls + "  return\n}\n";
  const oplens::test::Project folder;
  const std::string upstream = printedByMlir(
      text, {"--transform-preload-library=transform-library-paths=" +
                 folder.write("scans.mlir", kLowerScans),
             "--transform-interpreter", "--lower-vector-multi-reduction", "--lower-vector-mask",
             "--one-shot-bufferize", "--lower-affine", "--convert-vector-to-scf=full-unroll",
             "--convert-vector-to-llvm=vector-contract-lowering=outerproduct",
             "--convert-vector-to-scf", "--expand-strided-metadata", "--lower-affine",
             "--convert-scf-to-cf", "--convert-vector-to-llvm"});
  const auto wanted = llvm::to_vector(llvm::split(upstream, '#'));
  ASSERT_EQ(wanted.size(), bodies.size() + 1) << "seed " << seed;
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    const Outcome outcome = runIr(text, {.engine = engine});
    ASSERT_FALSE(outcome.stop) << outcome.stop->message << "\n"
                               << text.substr(outcome.stop->range.begin, 300);
    const auto printed = llvm::to_vector(llvm::split(outcome.printed, '#'));
    for (const auto [got, expected, body] : llvm::zip(printed, wanted, bodies)) {
      EXPECT_EQ(got.str(), expected.str()) << "seed " << seed << "\n" << body;
    }
  }
}

class VectorOps : public testing::Test {
 protected:
  static void compareWithMlir(ArrayRef<CaseMaker> makers) {
    if (!hasMlirRunner()) GTEST_SKIP() << "mlir-opt-22 and mlir-runner-22 are not installed";
    const char* rounds = std::getenv("OPLENS_TEST_ROUNDS");
    for (int seed = rounds != nullptr ? std::stoi(rounds) : 1; seed > 0; --seed) {
      expectSameAsMlir(makers, seed);
    }
  }
};

TEST_F(VectorOps, MoveLanesAsMlirDoes) { compareWithMlir(moveCases()); }
TEST_F(VectorOps, ReadAndWriteMemoryAsMlirDoes) { compareWithMlir(memoryCases()); }
TEST_F(VectorOps, ComputeAsMlirDoes) { compareWithMlir(arithmeticCases()); }

}  // namespace
}  // namespace oplens::exec::test
