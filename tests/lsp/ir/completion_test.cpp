#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> labels(StringRef marked, std::optional<Release> target = std::nullopt) {
  const MarkedIr ir(marked, target);
  const lsp::Completions found = ir.analysis->complete(ir.cursor());
  if (!ir.ranges.empty()) {
    EXPECT_EQ(found.replaced, ir.ranges[0]);
  }
  std::vector<std::string> result;
  for (const lsp::Completion& item : found.items) result.push_back(item.label);
  return result;
}

std::string best(StringRef body) { return labels(inFunction(body)).at(0); }

std::string activeParameter(StringRef body) {
  const MarkedIr ir(inFunction(body));
  const std::optional<lsp::Signature> found = ir.analysis->signature(ir.cursor());
  return found ? found->parameters.at(found->active).in(found->label).str() : "none";
}

TEST(IrCompletion, OffersTheOpsOfTheTargetRelease) {
  const std::string text = inFunction("%r = «linalg.‸»");
  EXPECT_THAT(labels(text), Contains("linalg.elementwise"));
  EXPECT_THAT(labels(text), Not(Contains("linalg.init_tensor")));
  EXPECT_THAT(labels(text, Release::V15), Contains("linalg.init_tensor"));
  EXPECT_THAT(labels(inFunction("%n = arith.negf %s : f32\n  «ari‸»")), Contains("arith.addf"));
}

TEST(IrCompletion, OffersTheValuesInScopeNearestFirst) {
  EXPECT_THAT(labels(R"(func.func @other(%no: f32) { return }
func.func @f(%c: i1) {
  %pair:2 = "a.b"() : () -> (f32, f32)
  scf.if %c {
    %closed = arith.constant 1 : i8
  }
  %outer = scf.execute_region -> f32 {
    %near = arith.constant 1.0 : f32
    %self = arith.addf «%‸»
  }
  %later = arith.constant 1 : i8
})"),
              ElementsAre("%near", "%pair#1", "%pair#0", "%c"));
}

TEST(IrCompletion, OffersTheKindsOfAVectorReduction) {
  EXPECT_THAT(labels(inFunction("%r = vector.reduction <‸")), Contains("maximumf"));
  EXPECT_THAT(labels(inFunction("%r = vector.multi_reduction ‸")), Contains("<add>"));
}

TEST(IrCompletion, SeesIntoAFunctionThatIsNotClosed) {
  EXPECT_THAT(labels("func.func @f(%x: f32) {\n  %y = arith.negf %x : f32\n  return %‸"),
              ElementsAre("%y", "%x"));
}

TEST(IrCompletion, OffersAttributesAndTheirValues) {
  EXPECT_THAT(labels(inFunction("linalg.matmul {‸")), ElementsAre("cast"));
  EXPECT_THAT(
      labels(inFunction("linalg.conv_2d_nhwc_hwcf {strides = dense<1> : tensor<2xi64>, ‸}")),
      ElementsAre("dilations"));
  EXPECT_EQ(best("linalg.matmul {cast = ‸}"), "#linalg.type_fn<cast_signed>");
  EXPECT_THAT(labels(inFunction("linalg.matmul {cast = #linalg.type_fn<«ca‸st_unsigned»>}")),
              ElementsAre("cast_signed", "cast_unsigned"));
  EXPECT_THAT(labels(inFunction("linalg.generic {iterator_types = [\"parallel\", «\"‸\"»]}")),
              ElementsAre("\"parallel\"", "\"reduction\""));
  EXPECT_THAT(labels(inFunction("%t = arith.cmpi ‸")), Contains("ult"));
}

TEST(IrCompletion, OffersAliasesSymbolsAndBlocks) {
  const std::string aliases = "#map = affine_map<(i) -> (i)>\n!real = f32\n";
  EXPECT_THAT(labels(aliases + inFunction("linalg.generic {indexing_maps = [#‸")),
              ElementsAre("#map"));
  EXPECT_THAT(labels(aliases + inFunction("%n = arith.negf %s : !‸")), ElementsAre("!real"));
  EXPECT_THAT(labels("func.func private @g()\n" + inFunction("call @‸")), ElementsAre("@g", "@f"));
  EXPECT_THAT(labels(inFunction("cf.br ^‸\n^exit:")), ElementsAre("^exit"));
}

TEST(IrCompletion, InfersTheTypeAfterAColonOrAnArrow) {
  EXPECT_EQ(best("linalg.matmul ins(%a, %b : ‸"), "tensor<2x3xi8>, tensor<3x4xi8>");
  EXPECT_EQ(best("linalg.matmul ins(%a, %b : tensor<2x3xi8>, ‸)"), "tensor<3x4xi8>");
  EXPECT_EQ(best("%r = linalg.fill ins(%s : f32)\n    outs(%c : tensor<2x4xi32>) -> ‸"),
            "tensor<2x4xi32>");
  EXPECT_EQ(best("%r = arith.addf %s, %s : ‸"), "f32");
  EXPECT_EQ(best("%r = linalg.generic {doc = \"\"} outs(%c : tensor<2x4xi32>) {\n"
                 "  ^bb0(%o: i32):\n    linalg.yield %o : i32\n  } -> ‸"),
            "tensor<2x4xi32>");
  EXPECT_EQ(labels("func.func private @g(f32) -> i8\n" + inFunction("%r = call @g(%s) : ‸")).at(0),
            "(f32) -> i8");
}

TEST(IrCompletion, OffersTheNextClauseOfAStructuredOp) {
  EXPECT_THAT(labels(inFunction("linalg.add ‸")), ElementsAre("ins", "outs"));
  EXPECT_THAT(labels(inFunction("linalg.add ins(%s, %s : f32, f32) «o‸»")), ElementsAre("outs"));
  EXPECT_EQ(best("linalg.add ins(%s, %s : f32, f32)\n    ‸"), "outs");
  EXPECT_EQ(best("linalg.matmul {cast = #linalg.type_fn<cast_signed>} ‸"), "ins");
  EXPECT_EQ(best("linalg.transpose ins(%a : tensor<2x3xi8>) outs(%a : tensor<2x3xi8>) ‸"),
            "permutation");
  EXPECT_EQ(best("linalg.elementwise ‸"), "kind");
  EXPECT_EQ(best("%r = linalg.matmul" + kMatmulOperands + "\n  ‸"), "arith.constant");
}

TEST(IrCompletion, OffersKindsStridesAndPayloads) {
  EXPECT_THAT(labels(inFunction("linalg.elementwise kind=‸")),
              Contains("#linalg.elementwise_kind<add>"));
  EXPECT_EQ(best("linalg.conv_2d_nhwc_hwcf {strides = ‸}"), "dense<1> : tensor<2xi64>");
  EXPECT_THAT(labels(inFunction("linalg.map { «arith.‸» }")), Contains("arith.addf"));
}

TEST(IrCompletion, InfersTheArgumentsOfABody) {
  const std::string head =
      "%r = linalg.generic {doc = \"\"} ins(%a, %s : tensor<2x3xi8>, f32) outs(%c : "
      "tensor<2x4xi32>) {\n  ^bb0(";
  EXPECT_THAT(labels(inFunction(head + "‸)\n  }")), ElementsAre("%in: i8, %in_1: f32, %out: i32"));
  EXPECT_EQ(best(head + "%x: i8, %y: ‸)\n  }"), "f32");
  EXPECT_THAT(labels(inFunction(head + "%‸)\n  }")), IsEmpty());
}

TEST(IrCompletion, TellsALoopsBoundFromAConversionsType) {
  EXPECT_EQ(best("%r:2 = scf.for %i = %s to ‸"), "%s");
  EXPECT_EQ(best("%r = arith.extf %s : f32 to ‸"), "f64");
  EXPECT_THAT(labels(inFunction("%r = arith.negf %s : ‸")), Contains("f32").Times(1));
}

TEST(IrCompletion, IsSilentInAComment) {
  EXPECT_THAT(labels(inFunction("// linalg.‸")), IsEmpty());
}

TEST(IrSignature, FollowsTheCursorThroughValuesAndTypes) {
  EXPECT_EQ(activeParameter("linalg.matmul ins(‸"), "A: T1[M, K]");
  EXPECT_EQ(activeParameter("linalg.matmul ins(%a, ‸)"), "B: T2[K, N]");
  EXPECT_EQ(activeParameter("linalg.matmul ins(%a, %b : memref<2xi8, 1>‸, i8)"), "A: T1[M, K]");
  EXPECT_EQ(activeParameter("linalg.matmul ins(%a, %b : i8, i8)\n  outs(‸"), "C: U[M, N]");
  EXPECT_EQ(activeParameter("linalg.matmul ins(%a, %b : i8, i8) ‸"), "none");
}

}  // namespace
}  // namespace oplens::test
