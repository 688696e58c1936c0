// Names that oplens does not know, and the fixes that guess at what was meant.

#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/op/formula.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "tests/linter/ir/ir_checks.h"
#include "tests/support/marked_text.h"

namespace oplens::test {
namespace {

using testing::MatchesRegex;
using testing::StartsWith;

std::string withValues(StringRef body) {
  return inFunction("%i: i32, %x: f32, %m: memref<4xf32>", body);
}

std::string fixedIn(StringRef text, Target target, Safety allowed = Safety::Unsafe) {
  return linter::fixAll(text, {.target = target}, allowed).text;
}

std::string elementwise(StringRef kind) {
  return formatted(
      "linalg.elementwise kind=#linalg.elementwise_kind<{0}> "
      "ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
      kind);
}

TEST(LaterReleases, MayHaveANameThatIsNoTypo) {
  for (const std::string& body : std::vector<std::string>{
           "%d, %b = arith.modsi_extended %i, %i : i32, i1", "%s = arith.negs %x : f32 to f16",
           "linalg.fourier ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
           "linalg.expo ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)",
           "%r = arith.extf %x : f32 to f96E15M80",
           "%r = arith.constant dense<1.0> : tensor<4xf7E3M3>\n  acme.use %r",
           "%r = \"acme.make\"() {of = f7E3M3} : () -> ragged<4x?xf32, tuple<i8>>",
           "%r = arith.cmpi divides, %i, %i : i32",
           "%r = \"arith.cmpi\"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1",
           "%r = arith.addf %x, %x fastmath<nnan, flush> : f32",
           "%r = arith.addf %x, %x {flags = #arith.fastmath<flush>} : f32",
           "%r = arith.truncf %x stochastic : f32 to f16",
           "%c = arith.constant 0 : index\n"
           "  %r = memref.atomic_rmw average %x, %m[%c] : (f32, memref<4xf32>) -> f32",
           "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"scan\"]}"
           " outs(%m : memref<4xf32>) {\n  ^bb0(%o: f32):\n    linalg.yield %o : f32\n  }",
           elementwise("gamma"), elementwise("subs")}) {
    const std::string text = withValues(body);
    EXPECT_THAT(findingsIn(text, std::nullopt), MatchesRegex("warning: [^\n]*may be newer[^\n]*\n"))
        << body;
    EXPECT_EQ(fixedIn(text, std::nullopt), text);
    EXPECT_THAT(findingsIn(text, Release::V22), StartsWith("error: ")) << body;
    EXPECT_EQ(fixedIn(text, Release::V22), text);
  }
}

TEST(LaterReleases, IncludeMain) {
  for (const StringRef body :
       {"linalg.fourier %m", "%r = arith.extf %x : f32 to f96E15M80",
        "linalg.elementwise <gamma> ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)"}) {
    EXPECT_THAT(findingsIn(withValues(body), Release::Main), StartsWith("warning: ")) << body.str();
  }
}

TEST(LaterReleases, ExcuseNoTypoThatTheOpFits) {
  const auto expectTypo = [](StringRef rule, StringRef marked, StringRef fixed) {
    expectIrFix(rule, withValues(marked), withValues(fixed), std::nullopt);
    EXPECT_THAT(findingsIn(MarkedText(withValues(marked)).text, std::nullopt),
                StartsWith("error: "));
  };
  expectTypo("unknown-op", "%r = «arith.mulff» %x, %x : f32", "%r = arith.mulf %x, %x : f32");
  expectTypo("syntax-error", "%r = tensor.empty() : «tensr»<4xf32>",
             "%r = tensor.empty() : tensor<4xf32>");
  expectTypo("syntax-error", "%r = arith.negf %x : «f23»", "%r = arith.negf %x : f32");
  expectTypo("syntax-error", "%r = arith.cmpi «eqq», %i, %i : i32",
             "%r = arith.cmpi eq, %i, %i : i32");
}

TEST(LaterReleases, ExcuseNoOtherSlip) {
  for (const StringRef body :
       {"%r = arith.cmpi lt, %i, %i : i32", "%r = tensor.empty() : tensor<Nxf32>",
        "%r = tensor.empty() : tensor<4xnxf32>", "%r = arith.extf %x : to f64",
        "%r = arith.negf %x :", "%r = arith.extsi %i : i32 to i99999999999",
        "%r = arith.extf %gone : f32 to f96E15M80", "\"linalg.fourier\"(%gone) : (f32) -> ()"}) {
    EXPECT_THAT(findingsIn(withValues(body), std::nullopt), StartsWith("error: ")) << body.str();
  }
}

TEST(LaterReleases, ANewTypeLeavesTheRestOfItsFunctionChecked) {
  EXPECT_THAT(findingsIn(inFunction("%t: ticket, %x: f32", "%r = arith.extf %x : f32 to f16"),
                         std::nullopt),
              MatchesRegex("warning: .*'ticket'.*\nerror: .*invalid-cast.\n"));
}

TEST(Fixes, ThatPickAnotherFunctionAreUnsafe) {
  const std::string text = withValues(elementwise("expp"));
  EXPECT_EQ(fixedIn(text, std::nullopt, Safety::Safe), text);
  EXPECT_EQ(fixedIn(text, std::nullopt), withValues(elementwise("exp")));
}

TEST(Fixes, AreNotOfferedIfTheOpWouldHaveAnError) {
  for (const std::string& text :
       {inFunction("%left: f32, %right: i32", "%r = arith.addf %left, %rihgt : f32"),
        "func.func private @scale(f32)\n" + inFunction("", "func.call @scales() : () -> ()"),
        "!pixel = i8\n" + inFunction("%x: f32", "%r = arith.negf %x : !pixle"),
        withValues("%r = arith.extui %i twice : i32 to i64"),
        inFunction("%a: memref<1x4x1xf32>, %k: memref<1x1x1xf32>",
                   "linalg.conv_1d_nwc_wcf {stride = dense<2> : tensor<1xi64>} ins(%a, %k : "
                   "memref<1x4x1xf32>, memref<1x1x1xf32>) outs(%a : memref<1x4x1xf32>)")}) {
    const std::vector<Diagnostic> findings = lintIr(text);
    ASSERT_FALSE(findings.empty()) << text;
    EXPECT_TRUE(findings.front().fixes.empty()) << text;
  }
}

TEST(Fixes, MendAnOpWithSeveralFaults) {
  const auto sum = [](StringRef op) { return inFunction("%left: f32, %right: f32", op); };
  EXPECT_EQ(fixedIn(sum("%r = arith.addff %lfet, %rihgt : f32"), std::nullopt),
            sum("%r = arith.addf %left, %right : f32"));
}

TEST(Fixes, AreJudgedByTheirOwnOpAndNotByItsBody) {
  EXPECT_THAT(findingsIn(inFunction("%c: i1, %x: f32",
                                    "scf.iff %c {\n    %r = arith.extf %x : f32 to f16\n  }"),
                         std::nullopt),
              MatchesRegex("error: .*'scf.if'.*\nerror: .*invalid-cast.\n"));
}

std::string findingsWithSpecs(StringRef body) {
  const auto definition = op::parseFormula("window_sum(X: T[N]) -> (Y: T[N])\n  Y[n] += X[n]");
  const FileSettings settings{
      .target = Release::V22,
      .dialects = ir::DialectSet::builtin()->with(
          {{"my.window_sum", std::make_shared<op::StructuredOp>(*definition)},
           {"my.broken", nullptr, "ops.yaml"}})};
  std::string lines;
  for (const Diagnostic& found : linter::lint(withValues(body), settings)) {
    lines += formatted("{0}: {1}\n", nameOf(found.severity), found.message);
  }
  return lines;
}

TEST(RegisteredDialects, AnOpThatTheSpecsLackIsReported) {
  const std::string operands = " ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)";
  EXPECT_EQ(
      findingsWithSpecs("my.window_summ" + operands),
      "error: no registered spec has an op 'my.window_summ'; did you mean 'my.window_sum'?\n");
  EXPECT_THAT(findingsWithSpecs("my.blur {k = {a}}" + operands),
              StartsWith("warning: no registered"));
  EXPECT_THAT(findingsWithSpecs("my.window_sums %x : f32"), StartsWith("warning: no registered"));
  EXPECT_EQ(findingsWithSpecs("my.barrier %x : f32"), "");
  EXPECT_EQ(findingsWithSpecs("my.gather" + operands + " axis = 1"), "");
  EXPECT_EQ(findingsWithSpecs("mye.window_summ" + operands), "");
}

TEST(RegisteredDialects, AnOpWhoseSpecHasAnErrorSaysOnceThatItIsNotChecked) {
  const std::string op = "my.broken ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)\n";
  EXPECT_EQ(findingsWithSpecs(op + op),
            "warning: 'my.broken' is not checked, because its definition in ops.yaml has an error; "
            "'oplens check' on that file shows it\n");
}

}  // namespace
}  // namespace oplens::test
