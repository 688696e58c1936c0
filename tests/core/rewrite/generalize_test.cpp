#include "core/rewrite/generalize.h"

#include <string>

#include <gmock/gmock.h>

#include "core/source/text.h"
#include "tests/support/marked_text.h"

namespace oplens::rewrite {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string generalized(StringRef text, Release release = kNewestRelease) {
  const Result<Rewritten> result = generalize(text, {release});
  if (!result) return "failed: " + result.error().message;
  return result->leftovers.empty() ? result->text : "left: " + result->leftovers[0].message;
}

std::string inFunction(StringRef ops) {
  return ("func.func @f(%x: tensor<4x2xf32>, %r: tensor<4xf32>, %v: f32) {\n  " + ops +
          "\n  return\n}\n")
      .str();
}

constexpr llvm::StringLiteral kMatmul = R"(!lhs = tensor<2x3xi8>
func.func @f(%a: !lhs, %y: tensor<3x2xi32>, %z: tensor<2x2xi32>) {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>, acme.tag = 1} // Unsigned!
    ins(%a, %y : !lhs,   tensor<3x2xi32>) outs(%z : tensor<2x2xi32>) -> tensor<2x2xi32> loc("m":1:2)
  return   // Untouched.
}
)";

TEST(Generalize, KeepsCommentsAliasesLocationsAndForeignAttributes) {
  EXPECT_EQ(generalized(kMatmul), R"(!lhs = tensor<2x3xi8>
func.func @f(%a: !lhs, %y: tensor<3x2xi32>, %z: tensor<2x2xi32>) {
  // Unsigned!
  %0 = linalg.generic {
    indexing_maps = [
      affine_map<(m, n, k) -> (m, k)>,
      affine_map<(m, n, k) -> (k, n)>,
      affine_map<(m, n, k) -> (m, n)>
    ],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%a, %y : !lhs, tensor<3x2xi32>) outs(%z : tensor<2x2xi32>) attrs = {acme.tag = 1} {
  ^bb0(%a_elem: i8, %b: i32, %c: i32):
    %a_elem_i32 = arith.extui %a_elem : i8 to i32
    %product = arith.muli %a_elem_i32, %b : i32
    %sum = arith.addi %c, %product : i32
    linalg.yield %sum : i32
  } -> tensor<2x2xi32> loc("m":1:2)
  return   // Untouched.
}
)");
}

TEST(Generalize, KeepsLineEnds) {
  EXPECT_EQ(generalized(withLineBreaks(kMatmul, "\r\n")),
            withLineBreaks(generalized(kMatmul), "\r\n"));
}

TEST(Generalize, WritesTheSyntaxOfTheRelease) {
  const std::string text = generalized(
      "func @f(%v: memref<4xf32>, %s: memref<f32>) {\n"
      "  linalg.dot ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%s : memref<f32>)\n  return\n}",
      Release::V13);
  EXPECT_THAT(text, HasSubstr("%product = mulf %a, %b : f32"));
}

TEST(Generalize, KeepsAWrittenBody) {
  EXPECT_THAT(
      generalized(inFunction("%0 = linalg.map ins(%r : tensor<4xf32>) outs(%r : tensor<4xf32>)\n"
                             "    (%e: f32) {\n      // Why.\n      linalg.yield %e : f32\n    }"),
                  Release::V19),
      HasSubstr("  ^bb0(%e: f32, %init: f32):\n    // Why.\n    linalg.yield %e : f32\n"
                "  } -> tensor<4xf32>\n"));
}

TEST(Generalize, SpellsOutAShortForm) {
  EXPECT_THAT(generalized(inFunction("%0 = linalg.reduce { arith.subf } ins(%x : tensor<4x2xf32>) "
                                     "outs(%r : tensor<4xf32>) dimensions = [1]")),
              HasSubstr("%difference = arith.subf %init, %input : f32"));
}

TEST(Generalize, LeavesAFaultyOpAndDoesTheRest) {
  const test::MarkedText input(inFunction(
      "%0 = «linalg.exp» ins(%x : tensor<4x2xf32>) outs(%r : tensor<4xf32>) -> tensor<4xf32>\n"
      "  %1 = linalg.fill ins(%v : f32) outs(%r : tensor<4xf32>) -> tensor<4xf32>"));
  const Result<Rewritten> result = generalize(input.text, {});
  ASSERT_TRUE(result);
  ASSERT_EQ(result->leftovers.size(), 1U);
  EXPECT_EQ(result->leftovers[0].range, input.ranges[0]);
  EXPECT_THAT(result->text, HasSubstr("linalg.exp ins"));
  EXPECT_THAT(result->text, Not(HasSubstr("linalg.fill")));
}

TEST(Generalize, OneOpLeavesTheOthers) {
  const test::MarkedText input(inFunction(
      "%0 = linalg.exp ins(%r : tensor<4xf32>) outs(%r : tensor<4xf32>) -> tensor<4xf32>\n"
      "  %1 = ‸linalg.log ins(%r : tensor<4xf32>) outs(%r : tensor<4xf32>) -> tensor<4xf32>"));
  const auto file = ir::File::parse(input.text);
  const auto edits = generalizeOp(*file, *file->opAt(input.points[0]));
  ASSERT_TRUE(edits);
  EXPECT_THAT(applyEdits(input.text, *edits),
              AllOf(HasSubstr("linalg.exp"), HasSubstr("math.log")));
}

}  // namespace
}  // namespace oplens::rewrite
