#include <gmock/gmock.h>

#include "core/exec/program.h"
#include "tests/core/exec/compare/comparing.h"

namespace oplens::exec::test {
namespace {

using testing::StartsWith;

constexpr StringRef kLeftToRight = "%s = arith.addf %x, %y : T\n%r = arith.addf %s, %z : T";
constexpr StringRef kRightToLeft = "%s = arith.addf %y, %z : T\n%r = arith.addf %x, %s : T";

std::string times(StringRef op, StringRef factor) {
  return scalarFunction(
      "f32", 1, formatted("%c = arith.constant {0} : T\n%r = arith.{1} %x, %c : T", factor, op));
}

TEST(CompareRounding, ANewOrderIsCloseInAnyTypeAndWithAnySeed) {
  const StringRef types[] = {"f64", "f32", "bf16", "f8E4M3FN"};
  for (const auto [seed, type] : llvm::enumerate(types)) {
    EXPECT_EQ(verdictOn(scalarFunction(type, 3, kLeftToRight),
                        scalarFunction(type, 3, kRightToLeft), {.trials = 200, .seed = seed}),
              "close")
        << type.str();
  }
}

TEST(CompareRounding, GoesByTheTermsAndNotByTheResult) {
  const Comparison result =
      compareTexts(scalarFunction("f32", 3, kLeftToRight), scalarFunction("f32", 3, kRightToLeft),
                   {.run = {.inputs = {"1e8", "-1e8", "1"}}});
  EXPECT_EQ(result.verdict, Verdict::Close);
  EXPECT_EQ(result.largestError, 1);
}

TEST(CompareRounding, MayTipAComparison) {
  const auto isPositive = [](StringRef sum) {
    return scalarFunction(
        "f32", 3,
        replacing(sum.str(), "%r", "%t") +
            "\n%zero = arith.constant 0.0 : T\n%r = arith.cmpf ogt, %t, %zero : T",
        "i1");
  };
  EXPECT_EQ(verdictOn(isPositive(kLeftToRight), isPositive(kRightToLeft),
                      {.run = {.inputs = {"1e8", "-1e8", "1"}}}),
            "close");
}

TEST(CompareRounding, MayOverflowInOneOrderOnly) {
  const auto asInteger = [](StringRef sum) {
    return scalarFunction(
        "f16", 3, replacing(sum.str(), "%r", "%t") + "\n%r = arith.fptosi %t : T to i32", "i32");
  };
  const CompareOptions large{.run = {.inputs = {"-60000", "60000", "60000"}}};
  EXPECT_EQ(verdictOn(asInteger(kLeftToRight), asInteger(kRightToLeft), large), "close");
}

TEST(CompareRounding, IsEstimatedFromTheInputsOfALargeProgram) {
  // An allocation counts as many steps, and takes no time.
  const auto large = [](StringRef sum) {
    return scalarFunction("f32", 3, "%m = memref.alloc() : memref<70000000xi8>\n" + sum.str());
  };
  const CompareOptions cancelling{.run = {.inputs = {"1e8", "-1e8", "1"}}};
  EXPECT_EQ(verdictOn(large(kLeftToRight), large(kRightToLeft), cancelling), "close");
  const CompareOptions plain{.run = {.inputs = {"1", "50", "50"}}};
  EXPECT_THAT(verdictOn(large(kLeftToRight),
                        replacing(large(kRightToLeft), "addf %x, %s", "subf %s, %x"), plain),
              StartsWith("differs"));
}

TEST(CompareRounding, IsUnknownIfTheTimeEndsBeforeADifferenceIsJudged) {
  const std::string floor = scalarFunction("f32", 1, "%r = math.floor %x : T");
  const std::string ceil = replacing(floor, "floor", "ceil");
  const FileSettings settings{.language = Language::Ir};
  const Program before(floor, settings);
  const Program after(ceil, settings);
  // The first trial is of whole numbers, on which the two agree.
  std::atomic<bool> isOver = false;
  const Host host{.progress = [&](StringRef, double) { isOver = true; }, .cancelled = &isOver};
  const Comparison result =
      compare(before.entries()[0].subject, after.entries()[0].subject, {}, host);
  EXPECT_EQ(result.verdict, Verdict::Unknown);
  EXPECT_THAT(result.reason, StartsWith("some elements differ"));
}

TEST(CompareRounding, OneUlpDiffersWhereAllIsExact) {
  EXPECT_EQ(verdictOn(times("mulf", "2.0"), times("mulf", "2.0000002")), "differs: f32=1");
  EXPECT_EQ(verdictOn(times("divf", "3.0"), times("mulf", "0.33333334"), {.trials = 100}), "close");
  EXPECT_THAT(verdictOn(times("divf", "3.0"), times("mulf", "0.33333")), StartsWith("differs"));
}

TEST(CompareRounding, ACastIsNoArithmetic) {
  const std::string cast =
      scalarFunction("f32", 0, "%c = arith.constant 0.1 : f64\n%r = arith.truncf %c : f64 to T");
  EXPECT_EQ(verdictOn(cast, scalarFunction("f32", 0, "%r = arith.constant 0x3DCCCCCD : T")),
            "same");
  EXPECT_EQ(verdictOn(cast, scalarFunction("f32", 0, "%r = arith.constant 0x3DCCCCCC : T")),
            "differs: ");
}

TEST(CompareRounding, ANarrowerTypeIsNoExcuse) {
  const std::string wide = scalarFunction("f16", 2, R"(%a = arith.extf %x : T to f32
    %b = arith.extf %y : T to f32
    %r = arith.mulf %a, %b : f32)",
                                          "f32");
  const std::string narrow =
      scalarFunction("f16", 2, "%p = arith.mulf %x, %y : T\n%r = arith.extf %p : T to f32", "f32");
  EXPECT_THAT(verdictOn(wide, narrow), StartsWith("differs"));
  EXPECT_EQ(verdictOn(narrow, wide), "close");
}

TEST(CompareRounding, ExplainsNothingIfTheArithmeticIsTheSame) {
  const std::string even = scalarFunction("f32", 1, R"(%c = arith.constant 0.1 : T
    %scaled = arith.mulf %x, %c : T
    %r = math.roundeven %scaled : T)");
  EXPECT_EQ(verdictOn(even, replacing(even, "roundeven", "round"), {.run = {.inputs = {"25"}}}),
            "differs: f32=25");
}

TEST(CompareRounding, TheSignOfAZeroIsClose) {
  EXPECT_EQ(verdictOn(times("addf", "0.0"), times("addf", "-0.0"), {.trials = 200}), "close");
  EXPECT_EQ(verdictOn(times("subf", "0.0"), times("addf", "-0.0"), {.trials = 200}), "same");
}

TEST(CompareRounding, AToleranceOverrides) {
  EXPECT_EQ(verdictOn(times("mulf", "2.0"), times("mulf", "2.001"),
                      {.run = {.inputs = {"7"}}, .tolerance = 1e-3}),
            "close");
  EXPECT_THAT(verdictOn(scalarFunction("f32", 3, kLeftToRight),
                        scalarFunction("f32", 3, kRightToLeft), {.tolerance = 0}),
              StartsWith("differs"));
}

}  // namespace
}  // namespace oplens::exec::test
