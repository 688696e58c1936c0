// What holds for all IR rules: releases, announcements, comments and registered ops.

#include <memory>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/op/formula.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "tests/linter/ir/ir_checks.h"
#include "tests/support/marked_text.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

const std::string kCastingFill =
    inFunction("%v: i32, %m: memref<2xf32>", "linalg.fill ins(%v : i32) outs(%m : memref<2xf32>)");
constexpr StringRef kBadCast = "%r = arith.extf %x : f32 to f16";

TEST(NoTarget, AFaultThatOlderReleasesAcceptIsAWarningThatNamesThem) {
  expectCleanIr(kCastingFill, Release::V19);
  EXPECT_THAT(findingsIn(kCastingFill, Release::V22), testing::StartsWith("error: "));
  EXPECT_THAT(findingsIn(kCastingFill, std::nullopt),
              testing::AllOf(testing::StartsWith("warning: "), HasSubstr("LLVM 15 to 21")));
}

TEST(NoTarget, AReleaseThatTheRestOfTheUnitRulesOutIsNoExcuse) {
  const std::string only22 =
      "func.func @g(%n: i32) {\n  scf.for unsigned %i = %n to %n step %n : i32 {\n  }\n  "
      "return\n}\n";
  EXPECT_THAT(findingsIn(kCastingFill + only22, std::nullopt), testing::StartsWith("error: "));
  EXPECT_THAT(findingsIn(kCastingFill + "// -----\n" + only22, std::nullopt),
              testing::StartsWith("warning: "));
}

TEST(NoTarget, ADroppedLinalgOpIsAWarningWhoseFixIsUnsafe) {
  const std::string text = inFunction("%a: memref<2x2xf32>",
                                      "linalg.matmul_transpose_b ins(%a, %a : memref<2x2xf32>, "
                                      "memref<2x2xf32>) outs(%a : memref<2x2xf32>)");
  EXPECT_THAT(findingsIn(text, std::nullopt),
              testing::MatchesRegex("warning: .*LLVM 16 to 21.* .op-not-in-release.\n"));
  EXPECT_EQ(linter::fixAll(text, {}, Safety::Safe).text, text);
  EXPECT_THAT(linter::fixAll(text, {}, Safety::Unsafe).text, HasSubstr("indexing_maps"));
  expectCleanIr(text, Release::V21);
}

TEST(Llvm18, TakesWhatEitherNeighbourTakes) {
  const std::string mixed =
      inFunction("%a: tensor<2xf32>, %m: memref<2xf32>",
                 "linalg.exp ins(%a : tensor<2xf32>) outs(«%m» : memref<2xf32>)");
  expectIrFindings("mixed-tensor-memref", mixed, Release::V19);
  expectCleanIr(MarkedText(mixed).text, Release::V18);
}

TEST(Announcements, CoverTheLineThatTheyName) {
  for (const char* body :
       {"// expected-error @+1 {{x}}\n{0}", "{0} // expected-error {{x}}",
        "{0}\n// expected-error@-1 {{x}}", "{0}\n// expected-error-re @above {{x}}",
        "// expected-error @below {{x}}\n// expected-note @below {{x}}\n{0}"}) {
    expectCleanIr(inFunction("%x: f32", formatted(body, kBadCast)));
  }
}

TEST(Announcements, CoverAYieldThatMlirBlamesOnItsParent) {
  expectCleanIr(inFunction("%c: i1, %x: f32", R"(// expected-error @+1 {{x}}
    scf.if %c {
      scf.yield %x : f32
    })"));
}

TEST(Announcements, ARunLineThatMustFailCoversTheFile) {
  expectCleanIr("// RUN: not mlir-opt %s\n" + inFunction("%x: f32", kBadCast));
  EXPECT_NE(findingsIn("// RUN: notify %s\n" + inFunction("%x: f32", kBadCast)), "");
}

TEST(IgnoreComments, AloneOnALineCoverTheWholeNextOp) {
  expectIrFindings("invalid-cast", inFunction("%c: i1, %x: f32", R"(// oplens: ignore invalid-cast
    // Another comment.
    scf.if %c {
      %a = arith.extf %x : f32 to f16
    }
    %b = «arith.extf» %x : f32 to f16)"));
}

TEST(RegisteredOps, AreCheckedLikeBuiltInOnes) {
  const auto definition = op::parseFormula(R"(
    hop(X: T[N * S], W: T[K]) -> (Y: U[N]) {step[S] = [2], widen = cast_signed}
      Y[n] += widen<U>(X[n * S + k]) * widen<U>(W[k]))");
  ASSERT_TRUE(definition) << definition.error().message;
  const FileSettings settings{.dialects = ir::DialectSet::builtin()->with(
                                  {{"dsp.hop", std::make_shared<op::StructuredOp>(*definition)}})};
  const auto rulesFor = [&](StringRef attributes) {
    std::string rules;
    const std::string text = inFunction(
        "%x: memref<4xi8>, %w: memref<2xi8>, %y: memref<3xi32>",
        formatted("dsp.hop {0} ins(%x, %w : memref<4xi8>, memref<2xi8>) outs(%y : memref<3xi32>)",
                  attributes));
    for (const Diagnostic& found : linter::lint(text, settings)) rules += found.rule;
    return rules;
  };
  EXPECT_EQ(rulesFor(""), "shape-mismatch");
  EXPECT_EQ(rulesFor("{step = dense<1> : tensor<1xi64>}"), "");
  EXPECT_EQ(rulesFor("{step = 1}"), "bad-index-attribute");
  EXPECT_EQ(rulesFor("{step = dense<1> : tensor<1xi64>, widen = #linalg.type_fn<wide>}"),
            "bad-function-attribute");
  EXPECT_EQ(rulesFor("{step = dense<1> : tensor<1xi64>, wide = #linalg.type_fn<cast_unsigned>}"),
            "misspelled-attribute");
}

TEST(IrLint, NamesTheEncodingOfAByteThatIsNotUtf8) {
  EXPECT_NE(findingsIn("\xA0module {}").find("not UTF-8"), std::string::npos);
  EXPECT_EQ(findingsIn("\u00A0module {}").find("not UTF-8"), std::string::npos);
}

}  // namespace
}  // namespace oplens::test
