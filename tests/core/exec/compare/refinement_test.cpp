// What counts as the same behaviour, across signatures and kinds of subject.
#include <gmock/gmock.h>

#include "tests/core/exec/compare/comparing.h"

namespace oplens::exec::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string kOnTensors = R"(
  func.func @f(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
    %r = linalg.sub ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
    return %r : tensor<?xi32>
  })";
const std::string kInPlace = R"(
  func.func @f(%a: memref<?xi32, strided<[2], offset: 3>>, %b: memref<?xi32>) {
    linalg.sub ins(%a, %b : memref<?xi32, strided<[2], offset: 3>>, memref<?xi32>) outs(%b : memref<?xi32>)
    return
  })";
const std::string kWithOutParameter = R"(
  func.func @f(%a: memref<?xi32>, %b: memref<?xi32>, %out: memref<?xi32>) {
    linalg.sub ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%a : memref<?xi32>)
    memref.copy %a, %out : memref<?xi32> to memref<?xi32>
    return
  })";

TEST(CompareSignatures, MatchAcrossBufferization) {
  for (const std::string& buffers : {kInPlace, kWithOutParameter}) {
    EXPECT_EQ(verdictOn(kOnTensors, buffers), "same");
    EXPECT_EQ(verdictOn(kOnTensors, replacing(buffers, "linalg.sub", "linalg.add")),
              "differs: 1xi32=0 1xi32=1");
  }
  EXPECT_EQ(verdictOn(kInPlace, kOnTensors), "same");
  EXPECT_THAT(verdictOn(kInPlace, replacing(kOnTensors, "linalg.sub", "linalg.mul")),
              StartsWith("differs"));
}

TEST(CompareSignatures, KeepABufferThatBeforeOnlyReads) {
  const std::string sparing = replacing(replacing(kWithOutParameter, "outs(%a", "outs(%out"),
                                        "copy %a, %out", "copy %out, %out");
  EXPECT_EQ(compareTexts(sparing, kWithOutParameter).reason, "%a[0] is 0 before and -1 after");
  EXPECT_EQ(compareTexts(sparing,
                         replacing(sparing, "return", "memref.dealloc %b : memref<?xi32>\nreturn"))
                .reason,
            "AFTER frees %b, which belongs to its caller");
}

TEST(CompareSignatures, ThatCannotMatchAreUnknown) {
  EXPECT_THAT(verdictOn(kOnTensors, replacing(kOnTensors, "i32", "i64")),
              StartsWith("unknown: the signatures do not match: (tensor<?xi32>, "));
}

TEST(CompareRefinement, AnUndefinedElementMayBecomeAnythingButNotTheReverse) {
  const std::string partial = R"(func.func @f(%x: f32) -> tensor<2xf32> {
    %c0 = arith.constant 0 : index
    %blank = tensor.empty() : tensor<2xf32>
    %r = tensor.insert %x into %blank[%c0] : tensor<2xf32>
    return %r : tensor<2xf32>
  })";
  const std::string whole = replacing(partial, "empty()", "splat %x");
  EXPECT_EQ(verdictOn(partial, whole), "same");
  const Comparison lost = compareTexts(whole, partial);
  EXPECT_EQ(lost.reason, "result[1] is 0 before and uninitialised after");
  ASSERT_EQ(lost.notes.size(), 1U);
  EXPECT_EQ(lost.notes[0].range.in(partial), "tensor.empty");
}

TEST(CompareRefinement, NamesTheOpThatWroteTheElement) {
  const std::string wrong = replacing(kWithOutParameter, "linalg.sub", "linalg.max");
  const Comparison result = compareTexts(kOnTensors, wrong);
  EXPECT_THAT(result.reason, HasSubstr("after, in %out"));
  ASSERT_EQ(result.notes.size(), 1U);
  EXPECT_EQ(result.notes[0].range.in(wrong), "linalg.max");
  EXPECT_EQ(result.counterexample->after.trace, "%out[0]");
  EXPECT_EQ(result.counterexample->after.inputs.size(), 3U);
}

TEST(CompareRefinement, CoversWhatIsPrinted) {
  const std::string prints =
      scalarFunction("i32", 2, "vector.print %x : T\n%r = arith.constant 0 : T");
  EXPECT_EQ(verdictOn(prints, prints), "same");
  EXPECT_THAT(compareTexts(prints, replacing(prints, "print %x", "print %y")).reason,
              StartsWith("line 1 of what is printed is '0' before and '"));
  EXPECT_EQ(compareTexts(prints, replacing(prints, "vector.print", "// ")).reason,
            "line 1 of what is printed is '0' before and missing after");
}

TEST(CompareRefinement, SaysWhichSideCannotRun) {
  const std::string plain = scalarFunction("i32", 1, "%r = arith.addi %x, %x : T");
  const std::string foreign = scalarFunction("i32", 1, "%r = \"acme.twice\"(%x) : (T) -> T");
  EXPECT_EQ(verdictOn(plain, foreign), "unknown: AFTER does not run: cannot evaluate 'acme.twice'");
  EXPECT_EQ(compareTexts(foreign, plain).side, Side::Before);
  EXPECT_THAT(verdictOn(plain, replacing(plain, "%x, %x", "%x, %w")),
              StartsWith("unknown: AFTER has an error: "));
}

const std::string kProduct =
    R"(product(A: T1[M, K], B: T2[K, N]) -> (C: U[M, N]) {cast = cast_signed}
  C[m, n] += cast<U>(A[m, k]) * cast<U>(B[k, n])
)";

TEST(CompareOps, WithEachOtherForSeveralTypesAndAttributes) {
  EXPECT_EQ(verdictOn(kProduct, kProduct, {.trials = 2}), "same");
  const Comparison result =
      compareTexts(kProduct, replacing(kProduct, "cast<U>(B", "cast_signed<U>(B"), {.trials = 3});
  ASSERT_EQ(result.verdict, Verdict::Differs) << result.reason;
  EXPECT_THAT(result.counterexample->before.attributes, testing::ElementsAre("cast=cast_unsigned"));
}

TEST(CompareOps, WithAFunctionThatMakesItsOwnOutput) {
  const std::string function = R"(
    func.func @f(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>) -> tensor<2x4xi32> {
      %zeros = arith.constant dense<0> : tensor<2x4xi32>
      %r = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x4xi8>) outs(%zeros : tensor<2x4xi32>) -> tensor<2x4xi32>
      return %r : tensor<2x4xi32>
    })";
  EXPECT_EQ(verdictOn(kProduct, function), "same");
  EXPECT_EQ(verdictOn(function, kProduct), "same");
  const CompareOptions asUnsigned{.run = {.attributes = {"cast=cast_unsigned"}}};
  EXPECT_THAT(verdictOn(kProduct, function, asUnsigned), StartsWith("differs"));
  EXPECT_THAT(verdictOn(function, kProduct, asUnsigned), StartsWith("differs"));
}

}  // namespace
}  // namespace oplens::exec::test
