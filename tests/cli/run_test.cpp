#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words matmul(const Words& more) {
  Words words{"run",     "--op",       "linalg.matmul", "--input", "1x16xi8=-1",
              "--input", "16x2xf32=2", "--input",       "f32"};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST(Run, ABuiltInOpObeysItsAttributes) {
  const Project project;
  EXPECT_EQ(project.oplens(matmul({})).out, "C: tensor<1x2xf32>\n  -32  -32\n");
  EXPECT_EQ(
      project.oplens(matmul({"--attr", "cast=cast_unsigned", "--format", "json"})).out,
      R"({"results": [{"type": "tensor<1x2xf32>", "shape": [1, 2], "data": [8160.0, 8160.0]}]})"
      "\n");
}

TEST(Run, TheExitStatusSaysWhoIsAtFault) {
  const Project project;
  project.write("broken.mlir", "func.func @main() -> f32 {\n  return %x : f32\n}\n");
  EXPECT_EQ(project.oplens(matmul({"--expect", "1x2xf32=-32"})).status, 0);
  EXPECT_EQ(project.oplens(matmul({"--expect", "1x2xf32=-31"})).status, 1);
  EXPECT_EQ(project.oplens(matmul({"--expect", "-31", "--tolerance", "0.1"})).status, 0);
  EXPECT_EQ(project.oplens(matmul({"--max-memory", "16"})).status, 1);
  EXPECT_EQ(project.oplens(matmul({"--attr", "cast=exp"})).status, 2);
  EXPECT_EQ(project.oplens({"run", "--op", "linalg.negf", "--input", "@none.npy"}).status, 2);
  const Finished broken = project.oplens({"run", "broken.mlir"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("broken.mlir:2:10: error:"));
}

TEST(Run, AResultGoesThroughAFile) {
  const Project project;
  ASSERT_EQ(project.oplens(matmul({"--output", "c.npy"})).status, 0);
  EXPECT_EQ(project.oplens({"run", "--op", "negf", "--input", "f16=@c.npy", "--input", "f16"}).out,
            "O: tensor<1x2xf16>\n  32  32\n");
}

std::string constantFunction(StringRef name, int value) {
  return formatted(
      "func.func @{0}() -> i8 {{\n  %c = arith.constant {1} : i8\n  return %c : i8\n}\n", name,
      value);
}

TEST(Run, WritesNoResultOverItsProgram) {
  const Project project;
  project.write("a.mlir", constantFunction("main", 1));
  EXPECT_EQ(project.oplens({"run", "a.mlir", "--output", "./a.mlir"}).status, 2);
  EXPECT_EQ(project.read("a.mlir"), constantFunction("main", 1));
}

TEST(Run, AsksWhichOfSeveralUnitsIsMeant) {
  const Project project;
  project.write("log.mlir", "// -----// IR Dump After A (a) //----- //\n" +
                                constantFunction("f", 1) +
                                "// -----// IR Dump After B (b) //----- //\n" +
                                constantFunction("f", 2) + "// -----\n%broken = \n");
  for (const Words& words : {Words{"run", "log.mlir"}, Words{"run", "log.mlir", "--entry", "f"}}) {
    const Finished done = project.oplens(words);
    EXPECT_EQ(done.status, 2);
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, HasSubstr("'f' is defined 2 times"));
    EXPECT_THAT(done.err, HasSubstr("log.mlir:7:11: note: --dump 2 runs this one: After b\n"));
  }
  EXPECT_EQ(project.oplens({"run", "log.mlir", "--unit", "2"}).out, "result: i8 = 2\n");
  EXPECT_EQ(project.oplens({"run", "log.mlir", "--line", "3"}).out, "result: i8 = 1\n");
  EXPECT_THAT(project.oplens({"run", "log.mlir", "--unit", "4"}).err, HasSubstr("from 1 to 3"));
  EXPECT_THAT(project.oplens({"run", "log.mlir", "--line", "1"}).err,
              HasSubstr("line 1 has nothing to run"));
}

TEST(Run, ALineChoosesAmongTheModulesOfOneUnit) {
  const Project project;
  project.write("a.mlir", "module {\n" + constantFunction("main", 1) + "}\nmodule {\n" +
                              constantFunction("main", 2) + "}\n");
  EXPECT_THAT(project.oplens({"run", "a.mlir"}).err, HasSubstr("--line 8 runs this one"));
  EXPECT_EQ(project.oplens({"run", "a.mlir", "--line", "8"}).out, "result: i8 = 2\n");
}

TEST(TestCommand, ACommentStaysInItsOwnUnitAndModule) {
  const Project project;
  project.write("a.mlir", "// oplens: run --expect 1\n// -----\n" + constantFunction("f", 1) +
                              "// oplens: run --expect 1\n// oplens: run --entry f --expect 1\n"
                              "// -----\n// oplens: run --entry f --expect 3\n" +
                              constantFunction("g", 2) + constantFunction("f", 3) +
                              "// -----\n// oplens: run --entry g --expect 2\nmodule {\n" +
                              constantFunction("f", 4) +
                              "// oplens: run --expect 4\n}\nmodule {\n" +
                              constantFunction("f", 5) + "}\n");
  const Finished done = project.oplens({"test"});
  EXPECT_EQ(done.out, "Ran 6 tests in 1 file: all passed.\n") << done.err;
}

TEST(TestCommand, DoesNotGuessAmongOtherUnits) {
  const Project project;
  project.write("a.mlir", "// oplens: run --entry f\n// oplens: run\nacme.kernel @k\n// -----\n" +
                              constantFunction("f", 1) + "// -----\n" + constantFunction("f", 2) +
                              "// -----\n// oplens: run\nfunc.func @caller() {\n"
                              "  %r = call @f() : () -> i8\n  return\n}\n");
  const Finished done = project.oplens({"test"});
  EXPECT_THAT(done.err, HasSubstr("a.mlir:1:1: error: 'f' is defined 2 times"));
  EXPECT_THAT(done.err, HasSubstr("a.mlir:2:1: error: this unit has no function to run"));
  EXPECT_THAT(done.err, HasSubstr("'@f', which this unit lacks and 2 others define"));
}

TEST(TestCommand, ShowsTheErrorsOfEveryUnitThatCannotRun) {
  const Project project;
  project.write(
      "a.mlir",
      "// oplens: run\n// oplens: run\nfunc.func @f() -> i8 { return %x : i8 }\n// -----\n"
      "// oplens: run\nfunc.func @f() -> i8 { return %y : i8 }\n// -----\n"
      "// oplens: run --expect 1\n" +
          constantFunction("f", 1));
  const Finished done = project.oplens({"test"});
  EXPECT_EQ(StringRef(done.err).count("a.mlir:3:31: error"), 1U) << done.err;
  EXPECT_EQ(StringRef(done.err).count("a.mlir:6:31: error"), 1U);
  EXPECT_EQ(done.out, "Ran 4 tests in 1 file: 3 failed.\n");
}

TEST(TestCommand, ShowsTheFirstDifferingElements) {
  const Project project;
  project.write("kernels/a.mlir",
                "// oplens: run --input 1,2,3 --expect 2,4,6\r\n"
                "// oplens: run --input 1,2,3 --expect 2,5,6\r\n"
                "func.func @twice(%t: tensor<3xi8>) -> tensor<3xi8> {\r\n"
                "  %r = arith.addi %t, %t : tensor<3xi8>\r\n"
                "  return %r : tensor<3xi8>\r\n}");
  const Finished done = project.oplens({"test"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("a.mlir:2:1: error: result differs in 1 of 3 elements"));
  EXPECT_THAT(done.err, HasSubstr("[1] is 4, expected 5"));
  EXPECT_EQ(done.out, "Ran 2 tests in 1 file: 1 failed.\n");
}

TEST(TestCommand, ACommentKeepsItsOwnVscale) {
  const Project project;
  project.write("a.mlir",
                "// oplens: run --vscale 1 --expect 1\n// oplens: run --vscale 4 --expect 4\n"
                "// oplens: run --expect 2\n"
                "func.func @f() -> index {\n  %r = vector.vscale\n  return %r : index\n}");
  EXPECT_EQ(project.oplens({"test", "--vscale", "2"}).out, "Ran 3 tests in 1 file: all passed.\n");
  EXPECT_THAT(project.oplens({"run", "a.mlir", "--vscale", "0"}).err, HasSubstr("from 1 to 1024"));
}

TEST(Run, GivesAVectorAndItsChainAsJson) {
  const Project project;
  project.write("a.mlir",
                "func.func @f(%v: vector<[1]xi8>) -> vector<[1]xi8> {\n"
                "  %r = math.absi %v : vector<[1]xi8>\n  return %r : vector<[1]xi8>\n}");
  const Finished done = project.oplens({"run", "a.mlir", "--vscale", "2", "--input", "1,-2",
                                        "--trace", "result[1]", "--format", "json"});
  EXPECT_THAT(done.out, HasSubstr(R"({"type": "vector<[1]xi8>", "shape": [2], "data": [1, 2]})"));
  EXPECT_THAT(
      done.out,
      HasSubstr(
          R"("chain":[{"element":"%r[1]","value":"2","op":"math.absi on line 2",)"
          R"("iteration":[],"sources":[{"element":"%v[1]","value":"-2","input":0,"index":[1]}]}])"));
}

TEST(TestCommand, AnOpIsTheOneThatTheFileWouldMean) {
  const Project project;
  project.write(".oplens.yaml", "specs:\n  - files: " + sourcePath("examples/run/window_sum.yaml") +
                                    "\n    dialect: dsp\n");
  project.write(
      "a.mlir",
      "// oplens: run --op dsp.window_sum --input 3xi8=1,2,3 --input 2xi8=1 --expect 3,5\n"
      "// -----\n"
      "// Only since LLVM 22 does a fill not convert.\n"
      "// oplens: run --op linalg.fill --input i8=-1 --input 2xf32 --expect -1\n"
      "%t = linalg.init_tensor [2] : tensor<2xf32>\n");
  const Finished done = project.oplens({"test", "a.mlir"});
  EXPECT_EQ(done.out, "Ran 2 tests in 1 file: all passed.\n") << done.err;
}

TEST(TestCommand, DoesNotSkipAMisspelledComment) {
  const Project project;
  project.write("a.mlir", "// oplens: rnu --op linalg.exp\n// oplens: ignore unused-result\n");
  const Finished done = project.oplens({"test"});
  EXPECT_THAT(done.err, HasSubstr("a.mlir:1:1: error: expected 'run' after 'oplens:', not 'rnu'"));
  EXPECT_EQ(done.out, "Ran 1 test in 1 file: 1 failed.\n");
}

TEST(Run, MadeUpValuesRepeatAfterSeven) {
  EXPECT_THAT(Project().oplens({"run", "--op", "copy", "--input", "16xi8"}).out,
              HasSubstr("  1  2  3  4  5  6  7  1  2  3  4  5  6  7  1  2\n"));
}

TEST(TestCommand, TheExamplesPassOnBothEngines) {
  for (const char* engine : {"exact", "fast"}) {
    const Finished done = Project().oplens({"test", "--engine", engine, sourcePath("examples")});
    EXPECT_THAT(done.out, HasSubstr("all passed")) << done.err;
  }
}

}  // namespace
}  // namespace oplens::test
