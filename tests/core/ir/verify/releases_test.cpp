// What only some releases accept. Each range is the verdict of their `mlir-opt`s.

#include <string>

#include <gtest/gtest.h>

#include "core/ir/verify/verify.h"
#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum Release;

/// `releases` is as in "13-15"; empty for none.
void expectAcceptedOnlyBy(StringRef releases, StringRef arguments, StringRef body) {
  const ReleaseSet accepting = releases.empty() ? ReleaseSet() : *ReleaseSet::parse(releases);
  for (const Release release : {V13, V14, V15, V16, V17, V19, V20, V21, V22}) {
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

}  // namespace
}  // namespace oplens::ir::test
