#include <gtest/gtest.h>

#include "core/ir/verify/verify.h"
#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum FaultKind;

/// The kind of the op's fault, on memrefs of these shapes and element types.
std::optional<FaultKind> judged(StringRef op, StringRef a, StringRef b, StringRef c,
                                StringRef attributes = "") {
  const Parsed file(formatted("func @f(%a: memref<{1}>, %b: memref<{2}>, %c: memref<{3}>) {{\n"
                              "linalg.{0}(%a, %b, %c) {4} : memref<{1}>, memref<{2}>, memref<{3}>\n"
                              "return\n}",
                              op, a, b, c, attributes),
                    Release::V13);
  const std::vector<Fault> faults = verify(*file);
  return faults.empty() ? std::nullopt : std::optional(faults.front().kind);
}

TEST(WindowOps, AConvolutionHasOneRankAndOneType) {
  EXPECT_EQ(judged("conv", "2x1x1xf32", "1x4x1xf32", "1x3x1xf32"), std::nullopt);
  EXPECT_EQ(judged("conv", "2x1x1xf32", "1x4xf32", "1x3x1xf32"), OperandRank);
  EXPECT_EQ(judged("conv", "2x1x1xi8", "1x4x1xi8", "1x3x1xi32"), UnsupportedElementType);
  EXPECT_EQ(judged("conv", "2x1x1xf32", "1x4x1xf32", "1x3x1xf32", "{strides = [1, 1]}"),
            BadIndexAttribute);
}

TEST(WindowOps, OnlyTheRankOfAPoolingWindowCounts) {
  EXPECT_EQ(judged("pooling_max", "4xf32", "2xi32", "3xf32", "{dilations = [1]}"), std::nullopt);
  EXPECT_EQ(judged("pooling_max", "4xf32", "2x2xf32", "3xf32"), OperandRank);
  EXPECT_EQ(judged("pooling_sum", "4xf32", "2xf32", "3xf64"), UnsupportedElementType);
}

}  // namespace
}  // namespace oplens::ir::test
