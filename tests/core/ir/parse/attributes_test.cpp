#include <gmock/gmock.h>

#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using testing::ElementsAre;

std::string normalised(StringRef attribute) {
  return Parsed("#a = " + attribute.str(), std::nullopt).unit().aliases[0].attribute.str();
}

std::vector<uint64_t> elements(StringRef attribute) {
  const Parsed parsed("#a = " + attribute.str());
  EXPECT_EQ(parsed.messages(), "");
  std::vector<uint64_t> all;
  EXPECT_TRUE(parsed.unit().aliases[0].attribute.forEachElement(
      [&](const llvm::APInt& bits) { all.push_back(bits.getZExtValue()); }));
  return all;
}

TEST(Attributes, EqualOnesPrintAlike) {
  EXPECT_EQ(normalised("0x1"), "1 : i64");
  EXPECT_EQ(normalised("- 340282366920938463463 : i128"), "-340282366920938463463 : i128");
  EXPECT_EQ(normalised("{b = unit, \"a\" = [@x :: @\"y z\"]}"), "{a = [@x::@\"y z\"], b}");
  EXPECT_EQ(normalised("#d<a<x>>"), "#d.a<x>");
  EXPECT_EQ(normalised("#linalg<\"type_fn cast\">"), "#linalg.type_fn<cast_signed>");
  EXPECT_EQ(normalised("tensor<04 x // c\n ?x0xf32>"), "tensor<4x?x0xf32>");
  EXPECT_EQ(normalised("memref<4xf32, offset: ?, strides: [2]>"),
            "memref<4xf32, affine_map<(d0)[s0] -> (d0 * 2 + s0)>>");
}

TEST(Attributes, EqualElementsPrintAlike) {
  EXPECT_EQ(normalised("dense<[1, 0x1]> : tensor<2xi8>"), "dense<1> : tensor<2xi8>");
  EXPECT_EQ(normalised("dense<\"0x01FF\"> : tensor<2x1xi8>"),
            "dense<[[1], [-1]]> : tensor<2x1xi8>");
  EXPECT_EQ(normalised("dense<[(1, 2), (1,2)]> : tensor<2xcomplex<i8>>"),
            "dense<(1,2)> : tensor<2xcomplex<i8>>");
  EXPECT_EQ(normalised("sparse<[[0,1],[1,0]], [0x7, 7]> : tensor<2x2xi8>"),
            "sparse<[[0, 1], [1, 0]], 7> : tensor<2x2xi8>");
  EXPECT_EQ(normalised("array<f32:0.50>"), "array<f32: 5.000000e-01>");
  EXPECT_EQ(normalised("strided<[ ?,1 ], offset: 0>"), "strided<[?, 1]>");
  EXPECT_EQ(normalised("loc( callsite(\"a\"  at \"b\") )"), "loc(callsite(\"a\" at \"b\"))");
}

TEST(Attributes, DecodeTheirElements) {
  EXPECT_THAT(elements("dense<[[1, -2], [3, 0x4]]> : tensor<2x2xi8>"), ElementsAre(1, 254, 3, 4));
  EXPECT_THAT(elements("dense<true> : tensor<9xi1>"), ElementsAre(1));
  EXPECT_THAT(elements("dense<(1.0, -2.0)> : tensor<3xcomplex<f16>>"), ElementsAre(0x3C00, 0xC000));
  EXPECT_THAT(elements("dense<\"0x01020304\"> : tensor<2xi16>"), ElementsAre(0x201, 0x403));
  EXPECT_THAT(elements("dense<\"0x05\"> : tensor<3xi1>"), ElementsAre(1, 0, 1));
  EXPECT_THAT(elements("sparse<[[1, 0]], [7]> : tensor<2x2xi8>"), ElementsAre(0, 0, 7, 0));
  EXPECT_THAT(elements("dense_resource<r> : tensor<2xi8>\n"
                       "{-# dialect_resources: {builtin: {r: \"0x010000000709\"}} #-}"),
              ElementsAre(7, 9));
}

TEST(Attributes, GiveIntegersInEverySpelling) {
  for (const StringRef text : {"[2, 2]", "array<i32: 2, 2>", "dense<2> : vector<2xi64>"}) {
    const Parsed parsed("#a = " + text.str());
    EXPECT_THAT(*parsed.unit().aliases[0].attribute.asIntegers(), ElementsAre(2, 2));
  }
}

TEST(Attributes, OnlySomeAreParametersOfAType) {
  expectSound("!t = tensor<2xf32, strided<[1]>>", Release::V17);
  expectFault(FaultKind::SyntaxNotInRelease, "!t = tensor<2xf32, «strided<[1]>»>", "encoding");
  expectFault(FaultKind::SyntaxError, "!t = memref<2xf32, «[1]»>", "memory space");
}

TEST(Attributes, AliasesCannotBlowUpTheirText) {
  std::string text = "#a0 = 1\n";
  for (int i = 1; i < 64; ++i) text += formatted("#a{0} = [#a{1}, #a{1}]\n", i, i - 1);
  EXPECT_LT(Parsed(text).unit().aliases.back().attribute.str().size(), 10'000U);
}

}  // namespace
}  // namespace oplens::ir::test
