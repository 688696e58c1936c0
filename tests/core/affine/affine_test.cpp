#include <random>

#include <gmock/gmock.h>

#include "core/affine/affine_parser.h"
#include "tests/support/marked_text.h"

namespace oplens {
namespace {

std::string reprinted(const std::string& results) {
  const Result<AffineMap> map =
      parseAffineMapAttribute("affine_map<(i, j)[n] -> (" + results + ")>");
  if (!map) return map.error().message;
  return StringRef(map->str()).split("-> (").second.drop_back().str();
}

void expectProblem(StringRef marked, const std::string& message) {
  const test::MarkedText source(marked);
  const Result<AffineMap> map = parseAffineMapAttribute(source.text);
  ASSERT_FALSE(map) << source.text;
  EXPECT_EQ(test::withMarks(source.text, {map.error().range}), marked.str());
  EXPECT_THAT(map.error().message, testing::HasSubstr(message));
}

TEST(Affine, SimplifiesAndPrintsAsMlirDoes) {
  EXPECT_EQ(reprinted("i + 0, 1 * j, 0 * i, 2 + 3"), "d0, d1, 0, 5");
  EXPECT_EQ(reprinted("n * i, 2 * (i + 1), 1 + i + j"), "d0 * s0, (d0 + 1) * 2, d0 + d1 + 1");
  EXPECT_EQ(reprinted("i - j * 2 - n floordiv 2"), "d0 - d1 * 2 - s0 floordiv 2");
  EXPECT_EQ(reprinted("-i floordiv 2, i-1, i + i"), "(-d0) floordiv 2, d0 - 1, d0 * 2");
  EXPECT_EQ(reprinted("(i * 4 + j) mod 4, -7 mod 4, -7 ceildiv 0x2"), "d1 mod 4, 1, -3");
}

TEST(Affine, KeywordsCanNameDims) {
  EXPECT_EQ(parseAffineMapAttribute("affine_map<(mod) // note\n -> (mod mod 2)>")->str(),
            "(d0) -> (d0 mod 2)");
}

TEST(Affine, PointsAtTheFault) {
  expectProblem("affine_map<(i) -> («k»)>", "'k' is not declared");
  expectProblem("affine_map<(i, «i») -> (i)>", "declared twice");
  expectProblem("affine_map<(i, j) -> (1 + «i * j»)>", "not affine");
  expectProblem("affine_map<(i) -> («4 mod i»)>", "not affine");
  expectProblem("affine_map<(i) -> (i «é»)>", "expected ',' or ')'");
  expectProblem("affine_map<(i) -> (i)«»", "expected '>'");
  expectProblem("affine_map<() -> («99999999999999999999»)>", "64 bits");
}

TEST(Affine, RefusesDeepAndLongExpressions) {
  EXPECT_THAT(reprinted(std::string(100000, '(')), testing::HasSubstr("nests deeper"));
  std::string chain = "i";
  for (int term = 0; term < 5000; ++term) chain += " + j + i";
  EXPECT_THAT(reprinted(chain), testing::HasSubstr("nests deeper"));
}

TEST(Affine, ReadsSets) {
  Offset position = 0;
  const Result<AffineSet> set = parseAffineSet("(i)[n] : (i <= n, i = = 2)>", position);
  EXPECT_EQ(set->constraints.str(), "(d0)[s0] -> (-d0 + s0, d0 - 2)");
  EXPECT_EQ(set->isEquality, (std::vector{false, true}));
  EXPECT_EQ(position, 26U);
}

TEST(Affine, LinearizesOnlySumsOfScaledDims) {
  const AffineExpr i = AffineExpr::dim(0);
  const auto form = linearize((i + AffineExpr::constant(1)) * AffineExpr::constant(3), 2);
  EXPECT_THAT(form->coefficients, testing::ElementsAre(3, 0));
  EXPECT_EQ(form->offset, 3);
  EXPECT_FALSE(linearize(i * AffineExpr::symbol(0), 1));
}

struct Sample {
  AffineExpr expr;
  int64_t value;
};

/// Works the value out on plain numbers, so that no simplification has a part in it.
Sample randomSample(std::mt19937& random, ArrayRef<int64_t> dims, int depth) {
  const auto constant = [](int64_t value) { return Sample{AffineExpr::constant(value), value}; };
  if (depth == 0) {
    const unsigned dim = random() % 3;
    return dim < 2 ? Sample{AffineExpr::dim(dim), dims[dim]}
                   : constant(static_cast<int64_t>(random() % 9) - 4);
  }
  const auto kind = static_cast<AffineKind>(random() % 5);
  const Sample lhs = randomSample(random, dims, depth - 1);
  const Sample rhs = kind == AffineKind::Add
                         ? randomSample(random, dims, static_cast<int>(random() % depth))
                         : constant(static_cast<int64_t>(random() % 4) + 1);
  const AffineExpr plain = AffineExpr::binary(kind, AffineExpr::dim(0), AffineExpr::symbol(0));
  return {AffineExpr::binary(kind, lhs.expr, rhs.expr), *plain.evaluate(lhs.value, rhs.value)};
}

TEST(Affine, SimplifyingAndPrintingKeepTheValue) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::vector<int64_t> dims{round % 23 - 11, round % 7};
    const Sample sample = randomSample(random, dims, 4);
    const std::string text = AffineMap{2, 0, {sample.expr}}.attributeText();
    ASSERT_EQ(sample.expr.evaluate(dims), sample.value) << text;
    ASSERT_EQ(parseAffineMapAttribute(text)->results[0].evaluate(dims), sample.value) << text;
  }
}

}  // namespace
}  // namespace oplens
