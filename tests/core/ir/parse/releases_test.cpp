#include <gtest/gtest.h>

#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

using enum Release;

std::string inferred(const std::string& text) {
  return nameOf(Parsed(text, std::nullopt).unit().release).str();
}

TEST(Releases, TheNewestThatFitsIsInferred) {
  EXPECT_EQ(inferred(""), "23");
  EXPECT_EQ(inferred(inFunction("addf %f, %f : f32", V13)), "13");
  EXPECT_EQ(inferred(inFunction("math.abs %f : f32")), "15");
  EXPECT_EQ(inferred(inFunction("arith.maxf %f, %f : f32")), "17");
  EXPECT_EQ(inferred("!t = f8E5M3FNU"), "main");
  EXPECT_EQ(inferred(inFunction("bufferization.to_tensor %m : memref<4xf32>")), "19");
  EXPECT_EQ(inferred("#cast = #linalg<\"type_fn cast\">"), "2022-02");
  EXPECT_EQ(inferred(inFunction(
                "linalg.elementwise <exp> ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)")),
            "main");
  EXPECT_EQ(inferred(inFunction("arith.index_castui %i nneg : index to i8")), "23");
}

TEST(Releases, EachUnitHasItsOwn) {
  const Parsed parsed("!t = type f32\n// -----\n!t = f32\n", std::nullopt);
  EXPECT_EQ(parsed->units()[0].release, Feb2022);
  EXPECT_EQ(parsed->units()[1].release, V23);
}

TEST(Releases, EachOpHasItsOwnIfNoneFitsAll) {
  const Parsed parsed(inFunction("math.abs %f : f32  math.erfc %f : f32"), std::nullopt);
  EXPECT_EQ(parsed.messages(), "");
  EXPECT_EQ(parsed.op("math.abs").release, V15);
  EXPECT_EQ(parsed.op("math.erfc").release, V23);
}

TEST(Releases, ADroppedLinalgOpIsReportedButStillChecked) {
  const Parsed parsed(inFunction("linalg.init_tensor [4] : tensor<4xf32>"), std::nullopt);
  ASSERT_EQ(parsed->faults().size(), 1U);
  EXPECT_TRUE(parsed->faults()[0].acceptedBy.contains(parsed.unit().release));
  EXPECT_FALSE(parsed.op("linalg.init_tensor").isBroken);
}

TEST(Releases, ATargetRefusesOtherNamesAndSpellings) {
  expectFault(FaultKind::OpNotInRelease, inFunction("«arith.maxf» %f, %f : f32"),
              "use 'arith.maximumf'");
  expectFault(FaultKind::OpNotInRelease, "«func» @f() { return }", "use 'func.func'");
  expectFault(FaultKind::OpNotInRelease, inFunction("«math.erfc» %f, : f32"), "not in LLVM 19",
              V19);
  expectFault(FaultKind::SyntaxNotInRelease,
              inFunction("linalg.fill«(%f, %m) : f32, memref<4xf32>»"), "call-style");
  expectFault(FaultKind::SyntaxNotInRelease, "!t = memref<4xf32, «strided<[2]>»>",
              "LLVM 16 and later", V15);
}

TEST(Releases, AFaultSaysWhichSpellingAndWhoReadsIt) {
  const Parsed parsed("!t = type f32");
  const Fault& fault = parsed->faults().front();
  EXPECT_EQ(fault.spelling->kind, SpellingKind::TypeKeyword);
  EXPECT_EQ(parsed.at(fault.spelling->range), "type");
  EXPECT_EQ(fault.acceptedBy, ReleaseSet::until(Feb2022));
}

}  // namespace
}  // namespace oplens::ir::test
