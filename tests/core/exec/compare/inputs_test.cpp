// Each rewrite here is wrong only on inputs of one kind, which the trials must find and shrink.
#include <gmock/gmock.h>

#include "tests/core/exec/compare/comparing.h"

namespace oplens::exec::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string verdictOnOps(StringRef type, StringRef before, StringRef after) {
  const auto applying = [&](StringRef op) {
    return scalarFunction(type, 2, formatted("%r = arith.{0} %x, %y : T", op));
  };
  return verdictOn(applying(before), applying(after), {.trials = 100});
}

TEST(CompareInputs, HaveBothSigns) {
  EXPECT_THAT(verdictOnOps("i32", "maxsi", "maxui"),
              testing::AnyOf("differs: i32=0 i32=-1", "differs: i32=-1 i32=0"));
}

TEST(CompareInputs, HaveNaNUnlessTheyMustBeFinite) {
  EXPECT_THAT(verdictOnOps("f32", "maximumf", "maxnumf"), HasSubstr("f32=nan"));
  const std::string strict = scalarFunction("f32", 2, "%r = arith.maximumf %x, %y : T");
  const std::string lenient = replacing(strict, "maximumf", "maxnumf");
  EXPECT_EQ(verdictOn(strict, lenient, {.trials = 100, .isFinite = true}), "same");
  EXPECT_EQ(verdictOn(replacing(strict, "%y : f32\n", "%y fastmath<nnan> : f32\n"), lenient),
            "same");
}

TEST(CompareInputs, ReachTheEndsOfRanges) {
  const std::string grows = scalarFunction("i32", 1, R"(%one = arith.constant 1 : T
    %next = arith.addi %x, %one : T
    %r = arith.cmpi sgt, %next, %x : T)",
                                           "i1");
  const std::string always = scalarFunction("i32", 1, "%r = arith.constant true", "i1");
  EXPECT_EQ(verdictOn(grows, always, {}), "differs: i32=2147483647");
  EXPECT_EQ(verdictOn(replacing(grows, "%one : i32", "%one overflow<nsw> : i32"), always,
                      {.trials = 200}),
            "same");
}

TEST(CompareInputs, MeetTheProgramsConstants) {
  const std::string below = scalarFunction("i64", 1, R"(%limit = arith.constant 987654321 : T
    %r = arith.cmpi slt, %x, %limit : T)",
                                           "i1");
  EXPECT_EQ(verdictOn(below, replacing(below, "slt", "sle"), {}), "differs: i64=987654321");
}

TEST(CompareInputs, HaveNeighbouringFloats) {
  const std::string wide = scalarFunction("f64", 2, "%r = arith.cmpf oeq, %x, %y : T", "i1");
  const std::string narrow = scalarFunction("f64", 2, R"(%a = arith.truncf %x : T to f32
    %b = arith.truncf %y : T to f32
    %r = arith.cmpf oeq, %a, %b : f32)",
                                            "i1");
  EXPECT_THAT(verdictOn(wide, narrow, {}), StartsWith("differs"));
}

TEST(CompareInputs, DoNotCountWhereBeforeIsUndefined) {
  const std::string plain = scalarFunction("i32", 1, "%r = arith.divsi %x, %x : T");
  const std::string folded = scalarFunction("i32", 1, "%r = arith.constant 1 : T");
  EXPECT_EQ(verdictOn(plain, folded), "same");
  EXPECT_EQ(verdictOn(folded, plain), "differs: i32=0");
  const std::string never =
      scalarFunction("i32", 1, "%zero = arith.constant 0 : T\n%r = arith.divsi %x, %zero : T");
  EXPECT_EQ(verdictOn(never, folded),
            "unknown: BEFORE stops on every input tried: division by zero");
}

TEST(CompareInputs, DoNotCountWhereBeforeBreaksWhatPassesAssume) {
  const std::string quotient =
      scalarFunction("index", 1, "%r, %rest = affine.delinearize_index %x into (1, 8) : T, T");
  const std::string zero = scalarFunction("index", 1, "%r = arith.constant 0 : T");
  EXPECT_EQ(verdictOn(quotient, zero), "same");
  EXPECT_THAT(verdictOn(replacing(quotient, "(1, 8)", "(8)"), zero), StartsWith("differs"));

  const std::string wide = R"(func.func @f(%m: memref<4xi32>, %i: index) -> i32 {
    %lanes = vector.load %m[%i] : memref<4xi32>, vector<2xi32>
    %r = vector.extract %lanes[0] : i32 from vector<2xi32>
    return %r : i32
  })";
  const std::string narrow = replacing(replacing(wide, "%lanes = ", "// "), "vector.extract",
                                       "memref.load %m[%i] : memref<4xi32> //");
  EXPECT_EQ(verdictOn(wide, narrow, {.trials = 100}), "same");

  const std::string inPlace = R"(func.func @f(%m: memref<2x2xi32>) {
    linalg.transpose ins(%m : memref<2x2xi32>) outs(%m : memref<2x2xi32>) permutation = [1, 0]
    return
  })";
  EXPECT_EQ(verdictOn(inPlace, replacing(inPlace, "linalg.", "// "), {.run = {.inputs = {"iota"}}}),
            "unknown: BEFORE stops on its input: the output '%m' overlaps '%m'");
}

TEST(CompareInputs, AreAllTriedIfTheyAreFew) {
  const std::string doubled = scalarFunction("i8", 1, "%r = arith.addi %x, %x : T");
  const std::string shifted =
      scalarFunction("i8", 1, "%one = arith.constant 1 : T\n%r = arith.shli %x, %one : T");
  const Comparison result = compareTexts(doubled, shifted, {});
  EXPECT_TRUE(result.isProved);
  EXPECT_EQ(result.reason, "proved: the same bits on all 256 inputs");
  EXPECT_FALSE(
      compareTexts(replacing(doubled, "i8", "i32"), replacing(shifted, "i8", "i32")).isProved);
}

constexpr StringRef kCopyInTiles = R"(
  func.func @copy(%from: memref<?xi32>, %to: memref<?xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %tile = arith.constant 24 : index
    %size = memref.dim %from, %c0 : memref<?xi32>
    %end = arith.minui %size, %tile : index
    scf.for %i = %c0 to %end step %c1 {
      %v = memref.load %from[%i] : memref<?xi32>
      memref.store %v, %to[%i] : memref<?xi32>
    }
    return
  })";

TEST(CompareSizes, GoBeyondATileAndShrinkBackToIt) {
  const std::string whole = R"(func.func @copy(%from: memref<?xi32>, %to: memref<?xi32>) {
    memref.copy %from, %to : memref<?xi32> to memref<?xi32>
    return
  })";
  EXPECT_THAT(verdictOn(whole, kCopyInTiles, {.trials = 60}), StartsWith("differs: 25xi32="));
  EXPECT_EQ(verdictOn(whole, replacing(kCopyInTiles.str(), "to %end", "to %size")), "same");
}

TEST(CompareSizes, FitTheConstraintsOfOps) {
  const StringRef text = R"(
    func.func @f(%image: tensor<?x?x?xi32>, %filter: tensor<?x?x?xi32>, %out: tensor<?x?x?xi32>,
                 %packed: tensor<?x?x?x2xi32>) -> tensor<?x?x?x2xi32> {
      %sums = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>}
          ins(%image, %filter : tensor<?x?x?xi32>, tensor<?x?x?xi32>)
          outs(%out : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
      %r = linalg.pack %sums inner_dims_pos = [0] inner_tiles = [2] into %packed
          : tensor<?x?x?xi32> -> tensor<?x?x?x2xi32>
      return %r : tensor<?x?x?x2xi32>
    })";
  const Comparison result = compareTexts(text, text, {.trials = 8});
  EXPECT_EQ(result.verdict, Verdict::Same) << result.reason;
  EXPECT_EQ(result.trials, 8U);
}

TEST(CompareSizes, IncludeOtherVectorLengths) {
  const std::string scale = scalarFunction("index", 0, "%r = vector.vscale");
  const std::string one = scalarFunction("index", 0, "%r = arith.constant 1 : T");
  EXPECT_EQ(compareTexts(scale, one).reason, "result is 2 before and 1 after, with a vscale of 2");
  EXPECT_EQ(verdictOn(scale, one, {.variesVscale = false}), "same");
}

TEST(CompareSizes, HaveALimit) {
  const StringRef text = "func.func @f(%m: memref<20000x20000xi8>) {\nreturn\n}";
  EXPECT_EQ(verdictOn(text, text), "unknown: its inputs are too large to make up");
}

TEST(CompareInputs, KeepSubscriptsInRange) {
  const std::string text = R"(
    func.func @f(%table: tensor<4xf32>, %rows: tensor<16xi32>, %out: tensor<16xf32>) -> tensor<16xf32> {
      %r = linalg.map ins(%rows : tensor<16xi32>) outs(%out : tensor<16xf32>) (%row: i32, %o: f32) {
        %i = arith.index_cast %row : i32 to index
        %v = tensor.extract %table[%i] : tensor<4xf32>
        %w = math.absf %v : f32
        linalg.yield %v : f32
      }
      return %r : tensor<16xf32>
    })";
  EXPECT_GE(compareTexts(text, text).trials, 26U);
  EXPECT_THAT(verdictOn(text, replacing(text, "yield %v", "yield %w")), StartsWith("differs"));
}

TEST(CompareInputs, FollowTheSeedAndWhatIsGiven) {
  const std::string sum = scalarFunction("i32", 2, "%r = arith.addi %x, %y : T");
  const std::string bits = replacing(sum, "addi", "ori");
  const auto found = [&](uint64_t seed) {
    return verdictOn(sum, bits, {.seed = seed, .explains = false});
  };
  EXPECT_EQ(found(1), found(1));
  EXPECT_NE(found(1), found(2));
  EXPECT_EQ(verdictOn(sum, bits, {.run = {.inputs = {"", "0"}}, .trials = 26}), "same");
  EXPECT_EQ(verdictOn(sum, bits, {.run = {.inputs = {"41"}}}), "differs: i32=41 i32=1");
  EXPECT_TRUE(compareTexts(sum, bits, {.run = {.inputs = {"f32=1"}}}).isBadRequest);
}

}  // namespace
}  // namespace oplens::exec::test
