// What a lit test says about itself: where it is split, and which errors it expects.

#include <string>

#include <gtest/gtest.h>

#include "core/ir/file.h"
#include "tests/linter/ir/ir_checks.h"

namespace oplens::test {
namespace {

const std::string kDeclaration = "func.func private @f()\n";
const std::string kBadFunction = inFunction("%x: f32", "%r = arith.extf %x : f32 to f16");

void expectSplits(const std::string& header, const std::string& marker) {
  const std::string text = header + kDeclaration + marker + kDeclaration;
  expectCleanIr(text);
  EXPECT_EQ(ir::print(*ir::File::parse(text)), text);
}

TEST(SplitMarkers, MayShareTheirLineWithComments) {
  expectSplits("", "// ----- // second case\n");
  expectSplits("", "// CHECK: // -----\r\n");
  expectIrFindings("redefinition", kDeclaration + "// --------\nfunc.func private «@f»()\n");
}

TEST(SplitMarkers, ComeFromRunLines) {
  expectSplits("// RUN: acme-opt %s --split-input-file=\"// \"\"=====\"\n", "// =====\n");
  expectSplits("// RUN: acme-opt %s \\\n// RUN:   '-split-input-file=// next' | cat\n",
               "// next\n");
  expectSplits("// RUN: acme-opt %s --split-input-file=#=#=\n", "#=#=\n");
  expectIrFindings("redefinition", kDeclaration + "// =====\nfunc.func private «@f»()\n");
}

TEST(SplitFile, CutsOnlyAFileThatAsksForIt) {
  expectSplits("// RUN: split-file %s %t\n//--- a.mlir\n", "//--- b.mlir\n");
  expectSplits("// RUN: split-file %s %t\n#--- a.mlir\n", "#--- b.mlir\n");
  expectIrFindings("redefinition", kDeclaration + "//--- b.mlir\nfunc.func private «@f»()\n");
}

TEST(SplitFile, ReadsOnlyThePartsThatAreIr) {
  expectSplits("// RUN: split-file %s %t\n//--- a.mlir\n", "//--- a.py\nx = {'\n//--- b.mlir\n");
  expectIrFindings("undefined-alias", R"(// RUN: split-file %s %t && acme-opt %t/input
//--- expected
!missing
//--- input
func.func private @f(«!missing»)
// -----
func.func private @f())");
}

TEST(FailingCommands, AreFoundAnywhereInARunLine) {
  for (const std::string run :
       {"cat %s | not acme-opt", "cat %s 2>&1|not acme-opt",
        "true && env A=1 not --crash acme-opt %s", "cat %s | \\\n// RUN: not acme-opt"}) {
    expectCleanIr("// RUN: " + run + "\n" + kBadFunction);
  }
  for (const std::string run : {"acme-opt %s | not grep extf", "acme-opt %s --title='a | not b'",
                                "acme-opt %s | FileCheck %s --implicit-check-not extf"}) {
    EXPECT_NE(findingsIn("// RUN: " + run + "\n" + kBadFunction), "") << run;
  }
}

TEST(FailingCommands, CoverOnlyThePartThatTheyName) {
  expectIrFindings("undefined-alias", R"(// RUN: split-file %s %t
// RUN: not acme-opt %t/bad.mlir
//--- bad.mlir
func.func private @f(!missing)
//--- good.mlir
func.func private @f(«!missing»))");
}

TEST(ExpectedErrors, EndTheirUnitIfTheParserMayStopThere) {
  expectIrFindings("undefined-alias", R"(func.func private @before(«!missing»)
func.func @f() {
  // expected-error @below {{expected '->'}}
  acme.bench (1)
  memref.dealloc %gone : memref<4xf32>
}
func.func private @after(!missing)
// -----
func.func private @next(«!missing»))");
}

TEST(ExpectedErrors, OfTheParserKeepTheVerifierFromRunning) {
  expectCleanIr(kBadFunction + "func.func private @g(f32 f32) // expected-error {{x}}\n");
}

TEST(ExpectedErrors, OfTheVerifierEndOnlyTheirFunction) {
  expectIrFindings("invalid-cast", R"(func.func @f(%x: f32) {
  %a = arith.extf %x : f32 to f16 // expected-error {{x}}
  %b = arith.extf %x : f32 to f16
  return
}
func.func @g(%x: f32) {
  // expected-remark @+1 {{x}}
  %a = «arith.extf» %x : f32 to f16
  return
})");
  expectIrFindings("undefined-value", inFunction("%x: f32", R"(// expected-error @+1 {{x}}
    %a = arith.extf %x : f32 to f16
    %b = arith.negf «%gone» : f32)"));
}

TEST(ExpectedErrors, EndNothingIfAnotherFollows) {
  expectIrFindings("undefined-alias", R"(acme.first // expected-error {{x}}
func.func private @f(«!missing»)
func.func private @g()
acme.second // expected-error {{x}})");
}

TEST(UnknownOps, EndBeforeAGenericOpWithNoDialect) {
  expectCleanIr(inFunction("%x: f32", R"(%v = acme.spread %x : f32
  %a, %b = "work"(%v) : (f32) -> (f32, f32)
  %c = arith.addf %a, %b : f32)"));
  expectIrFindings("undefined-value",
                   inFunction("", "acme.wait\n  \"work\"(«%gone») : (f32) -> ()"));
}

TEST(UnknownOps, MayTakeTheLastOpOfARegionAsAValue) {
  expectIrFindings("unused-result", R"(acme.match {
^bb0(%a: tensor<4xf32>):
  %x = «linalg.exp» ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %y = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
})");
}

}  // namespace
}  // namespace oplens::test
