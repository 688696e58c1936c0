// What only some releases accept. Each range is the verdict of their `mlir-opt`s, and past LLVM 22
// that of upstream's tests and pull requests.

#include <string>

#include <gtest/gtest.h>

#include "core/ir/verify/verify.h"
#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum Release;

/// `releases` is as in "13-15"; empty for none.
void expectAcceptedOnlyBy(StringRef releases, StringRef arguments, StringRef body,
                          Release oldest = V13) {
  const ReleaseSet accepting = releases.empty() ? ReleaseSet() : *ReleaseSet::parse(releases);
  for (const Release release : {V13, V14, V15, V16, V17, V19, V20, V21, V22, V23, Main}) {
    if (release < oldest) continue;
    const std::string text = formatted("{0} @f({1}) {2}\n{3}\nreturn\n}",
                                       release < V15 ? "func" : "func.func", arguments, '{', body);
    EXPECT_EQ(verify(*Parsed(text, release)).empty(), accepting.contains(release))
        << describe(release) << "\n"
        << text;
  }
}

TEST(VerifyByRelease, AWindowLoopMayIndexAnOutput) {
  expectAcceptedOnlyBy("13-15", "%m: memref<4xf32>", R"(
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]}
        outs(%m : memref<4xf32>) {
    ^bb0(%x: f32):
      linalg.yield %x : f32
    })");
}

TEST(VerifyByRelease, ATensorMayKnowLessThanItsBuffer) {
  expectAcceptedOnlyBy("20", "%m: memref<4xf32>",
                       "%t = bufferization.to_tensor %m : memref<4xf32> to tensor<?xf32>");
}

TEST(VerifyByRelease, TheOneTypeOfABufferCastIsAMemRef) {
  expectAcceptedOnlyBy("", "%t: tensor<4xf32>", "%m = bufferization.to_memref %t : tensor<4xf32>");
}

TEST(VerifyByRelease, ACastMayChangeTheStrideOfAUnitDim) {
  const auto cast = [](StringRef releases, StringRef from) {
    expectAcceptedOnlyBy(
        releases, formatted("%m: {0}", from),
        formatted("%r = memref.cast %m : {0} to memref<?x2xf32, strided<[8, 1]>>", from));
  };
  cast("23+", "memref<1x2xf32>");
  cast("", "memref<3x2xf32>");
}

TEST(VerifyByRelease, ACastMayKeepAnUnrankedType) {
  expectAcceptedOnlyBy("23+", "%m: memref<*xf32>",
                       "%r = memref.cast %m : memref<*xf32> to memref<*xf32>");
}

TEST(VerifyByRelease, LinearizingTakesVectorsOfIndices) {
  expectAcceptedOnlyBy("23+", "%v: vector<4xindex>", R"(
    %p:2 = affine.delinearize_index %v into (2, 8) : vector<4xindex>, vector<4xindex>
    %r = affine.linearize_index [%p#0, %p#1] by (2, 8) : vector<4xindex>)");
  expectAcceptedOnlyBy("", "%v: vector<4xindex>",
                       "%p:2 = affine.delinearize_index %v into (2, 8) : vector<4xindex>, index");
  expectAcceptedOnlyBy("", "%v: vector<4xi32>",
                       "%r = affine.linearize_index [%v, %v] by (2, 8) : vector<4xi32>");
}

TEST(VerifyByRelease, AWinogradTransformMaySkipADimOfAnySize) {
  expectAcceptedOnlyBy("21+", "%x: tensor<1x6x2x5xf32>, %o: tensor<6x1x1x2x1x5xf32>", R"(
    %r = linalg.winograd_input_transform fmr(F_4_3) ins(%x : tensor<1x6x2x5xf32>)
        outs(%o : tensor<6x1x1x2x1x5xf32>) -> tensor<6x1x1x2x1x5xf32>)");
}

TEST(VerifyByRelease, ATokenPassesOnlyBetweenOtherDialects) {
  const std::string produce = "%t = \"a.b\"() : () -> token\n";
  expectAcceptedOnlyBy("23+", "", produce + "\"a.c\"(%t) : (token) -> ()");
  expectAcceptedOnlyBy("", "%c: i1", produce + "%r = arith.select %c, %t, %t : token");
  expectAcceptedOnlyBy("", "%t: token", "");
}

TEST(VerifyByRelease, ConvertingAFloatKeepsItsWidth) {
  expectAcceptedOnlyBy("23+", "%x: f16", "%r = arith.convertf %x : f16 to bf16");
  expectAcceptedOnlyBy("", "%x: f16", "%r = arith.convertf %x : f16 to f32");
  expectAcceptedOnlyBy("", "%x: f16", "%r = arith.convertf %x : f16 to f16");
}

TEST(VerifyByRelease, AScaleCoversABlockOfAContraction) {
  const auto contract = [](StringRef releases, StringRef scale) {
    expectAcceptedOnlyBy(releases, formatted("%x: memref<64xi8>, %s: {0}, %o: memref<f32>", scale),
                         formatted(R"(
      linalg.scaled_contract indexing_maps = [
          affine_map<(k) -> (k)>, affine_map<(k) -> (k floordiv 32)>,
          affine_map<(k) -> (k)>, affine_map<(k) -> (k floordiv 32)>, affine_map<(k) -> ()>]
        ins(%x, %s, %x, %s : memref<64xi8>, {0}, memref<64xi8>, {0}) outs(%o : memref<f32>))",
                                   scale));
  };
  contract("main", "memref<2xf8E8M0FNU>");
  contract("", "memref<1xf8E8M0FNU>");
}

TEST(VerifyByRelease, ASubviewHasAnExactOffset) {
  expectAcceptedOnlyBy(
      "", "%m: memref<8x4xf32>, %i: index",
      "%r = memref.subview %m[%i, 0] [3, 4] [1, 1] : memref<8x4xf32> to memref<3x4xf32>");
  expectAcceptedOnlyBy("16-17", "%m: memref<8x?xf32>", R"(
    %r = memref.subview %m[0, 0] [2, 4] [1, 1]
        : memref<8x?xf32> to memref<2x4xf32, strided<[?, 1], offset: ?>>)");
}

TEST(VerifyByRelease, APureOpOfSymbolsIsASymbol) {
  expectAcceptedOnlyBy("20+", "%n: index, %m: memref<8xf32>", R"(
    affine.for %i = 0 to 4 {
      %k = affine.min affine_map<(d) -> (d, 4)>(%n)
      %x = affine.load %m[%k] : memref<8xf32>
    })");
}

TEST(VerifyByRelease, ABasisMayLackItsOutermostSize) {
  expectAcceptedOnlyBy("20+", "%n: index",
                       "%k:2 = affine.delinearize_index %n into (%n) : index, index");
}

TEST(VerifyByRelease, AStrideMayBeZero) {
  expectAcceptedOnlyBy("20+", "%m: memref<4xf32, strided<[0]>>", "");
}

TEST(VerifyByRelease, VectorOpsGrowLooser) {
  const auto expect = [](StringRef releases, StringRef body) {
    expectAcceptedOnlyBy(
        releases, "%v: vector<2x3x2xf32>, %m: memref<4xf32, strided<[2]>>, %i: index, %p: f32",
        body, V19);
  };
  expect("20+", "%r = vector.extract %v[-1] : vector<3x2xf32> from vector<2x3x2xf32>");
  expect("21+", "%r = vector.shape_cast %v : vector<2x3x2xf32> to vector<3x4xf32>");
  expect("21+", "%r:12 = vector.to_elements %v : vector<2x3x2xf32>");
  expect("20+", "%r = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<1xf32>");
  expect("20+", R"(%r = vector.transfer_read %m[%i], %p {permutation_map = affine_map<(d) -> (0)>}
                     : memref<4xf32, strided<[2]>>, vector<2xf32>)");
  expect("23+", "%r = vector.step : vector<4xi32>");
}

TEST(VerifyByRelease, AScalableConstantHasOneValue) {
  expectAcceptedOnlyBy("20+", "", "%r = arith.constant dense<[1, 1]> : vector<[2]xi8>", V20);
  expectAcceptedOnlyBy("", "", "%r = arith.constant dense<[1, 2]> : vector<[2]xi8>", V20);
}

TEST(VerifyByRelease, AnElementOfAFlatVectorHasAPosition) {
  const auto expect = [](StringRef releases, StringRef position) {
    expectAcceptedOnlyBy(releases, "%v: vector<4xf32>, %i: index",
                         formatted("%r = vector.extractelement %v[{0}] : vector<4xf32>", position),
                         V19);
  };
  expect("19-21", "%i : index");
  expect("", "");
}

TEST(VerifyByRelease, AVectorOpOfAnOldReleaseIsNotSurelyWrong) {
  const auto faultsOf = [](StringRef body) {
    return verify(
        *Parsed(formatted("func.func @f(%v: vector<4xf32>) {{\n{0}\nreturn\n}", body), V17));
  };
  EXPECT_TRUE(faultsOf("%r = vector.broadcast %v as is : vector<4xf32>").empty());
  const std::vector<Fault> faults =
      faultsOf("%r = vector.broadcast %v : vector<4xf32> to vector<5xf32>");
  ASSERT_EQ(faults.size(), 1U);
  EXPECT_EQ(faults.front().doubt, Doubt::Unconfirmed);
}

}  // namespace
}  // namespace oplens::ir::test
