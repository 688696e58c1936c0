// Hovers, hints, refactorings and the outline.
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string kGeneric = R"(#rows = affine_map<(i, j) -> (i)>
func.func @f(%x: tensor<2x3xi8>, %sum: tensor<2xf32>, %scale: f32) -> tensor<2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, #rows],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x3xi8>) outs(%sum : tensor<2xf32>) {
  ^bb0(%in: i8, %out: f32):
    %real = arith.sitofp %in : i8 to f32
    %scaled = arith.mulf %real, %scale : f32
    %next = arith.addf %out, %scaled : f32
    linalg.yield %next : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}
)";

std::string hoverOn(const std::string& text, StringRef needle) {
  const std::optional<lsp::Hover> hover = MarkedIr(text).analysis->hover(text.find(needle));
  return hover ? hover->text.plain() : "none";
}

std::string withHints(StringRef body) {
  const MarkedIr ir(inFunction(body));
  std::vector<Edit> edits;
  for (const lsp::InlayHint& hint : ir.analysis->hints(ir.whole())) {
    edits.push_back(Edit::insert(hint.at, "«" + hint.label + "»"));
  }
  return applyEdits(ir.text, edits);
}

std::string refactored(StringRef body, StringRef title) {
  const MarkedIr ir(inFunction(body));
  for (const lsp::Refactoring& found : ir.analysis->refactorings(Range::at(ir.cursor()))) {
    if (found.title == title) return applyEdits(ir.text, found.edits);
  }
  return "none";
}

TEST(IrHover, ShowsANamedOpForTheseVeryTypes) {
  EXPECT_THAT(hoverOn(inFunction("%r = linalg.matmul" + kMatmulOperands), "matmul"),
              AllOf(HasSubstr("C[m, n] +="), HasSubstr("k = 3"),
                    HasSubstr("cast = cast_signed (default)"), HasSubstr("arith.extsi")));
  const std::string cast = "%r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}";
  EXPECT_THAT(hoverOn(inFunction(cast + kMatmulOperands), "matmul"),
              AllOf(HasSubstr("cast = cast_unsigned\n"), HasSubstr("arith.extui")));
}

TEST(IrHover, ShowsTheHiddenBodyBesideErrorsAndUnknownOps) {
  const std::string broken = "acme.op %a, %gone\n  %n = arith.addf %gone : (\n  %r = linalg.matmul";
  EXPECT_THAT(hoverOn(inFunction(broken + kMatmulOperands), "matmul"), HasSubstr("arith.extsi"));
}

TEST(IrHover, ShowsTheDefinitionOfAnOpThatIsUnfinished) {
  EXPECT_THAT(hoverOn(inFunction("linalg.matmul ins(%a"), "matmul"), HasSubstr("A: T1[M, K]"));
  EXPECT_EQ(hoverOn(inFunction("acme.matmul %a"), "matmul"), "none");
}

TEST(IrHover, ShowsAGenericAsAFormula) {
  EXPECT_THAT(hoverOn(kGeneric, "generic"), HasSubstr("%sum[i] += sitofp<f32>(%x[i, j]) * %scale"));
}

TEST(IrHover, ExplainsValuesAndMaps) {
  EXPECT_EQ(hoverOn(kGeneric, "%in :"), "%in : i8\n\nThe element %x[i, j].");
  EXPECT_EQ(hoverOn(kGeneric, "%scale :"), "%scale : f32\n\nArgument 2 of @f.");
  EXPECT_THAT(hoverOn(kGeneric, "#rows]"),
              AllOf(HasSubstr("(i, j) -> (i)>"), HasSubstr("a projection"), HasSubstr("%sum[i]")));
  EXPECT_THAT(hoverOn(kGeneric, "(i, j)>"), AllOf(HasSubstr("identity"), HasSubstr("%x[i, j]")));
}

TEST(IrHints, ShowRolesCastsAndDefaults) {
  EXPECT_THAT(
      withHints("%r = linalg.fill ins(%s : f32) outs(%c : tensor<2x4xi32>) -> tensor<2x4xi32>"),
      AllOf(HasSubstr("ins(«value:»%s"), HasSubstr("outs(«O:»%c")));
  EXPECT_THAT(withHints("%r = linalg.matmul" + kMatmulOperands),
              HasSubstr("%r = linalg.matmul«{cast = cast_signed}» ins(%a«cast_signed to i32», "
                        "%b«cast_signed to i32» :"));
}

TEST(IrHints, ShowOnlyTheResultTypesThatAreNotWritten) {
  EXPECT_THAT(withHints("%less = arith.cmpf olt, %s, %s : f32"), HasSubstr("%less«: i1» ="));
  EXPECT_THAT(withHints("%sum = arith.addf %s, %s : f32"), HasSubstr("%sum ="));
}

TEST(IrRefactorings, SwitchTheCast) {
  const auto matmul = [](const std::string& attributes) {
    return "%r = linalg.matmul" + attributes + kMatmulOperands;
  };
  const std::string title = "Switch cast to cast_unsigned";
  const std::string cast = "cast = #linalg.type_fn<cast_unsigned>";
  EXPECT_EQ(refactored("‸" + matmul(""), title), inFunction(matmul(" {" + cast + "}")));
  EXPECT_EQ(refactored("‸" + matmul(" {a.b}"), title), inFunction(matmul(" {" + cast + ", a.b}")));
  EXPECT_EQ(refactored("‸" + matmul(" {" + cast + "}"), "Switch cast to cast_signed"),
            inFunction(matmul(" {cast = #linalg.type_fn<cast_signed>}")));
}

TEST(IrRefactorings, Generalize) {
  EXPECT_THAT(refactored("%r = linalg.mat‸mul" + kMatmulOperands, "Generalize to linalg.generic"),
              HasSubstr("%r = linalg.generic"));
}

TEST(IrOutline, NestsStructuredOpsInTheirFunctions) {
  const std::vector<lsp::Symbol> symbols = MarkedIr(kGeneric).analysis->symbols();
  ASSERT_EQ(symbols.size(), 2);
  EXPECT_EQ(symbols[0].name, "#rows");
  EXPECT_EQ(symbols[1].name, "@f");
  EXPECT_EQ(symbols[1].children.at(0).name, "linalg.generic");
}

TEST(IrFeatures, StayInsideAnyHalfWrittenText) {
  std::mt19937 random(1);
  const std::string sound = kGeneric + inFunction("%r = linalg.matmul" + kMatmulOperands);
  for (int round = 0; round < 150; ++round) {
    const Offset cut = random() % sound.size();
    const MarkedIr ir(std::string(sound).erase(cut, round % 3 == 0 ? sound.size() : random() % 12));
    const auto expectInside = [&](Range range) {
      EXPECT_TRUE(range.begin <= range.end && ir.whole().contains(range)) << ir.text;
    };
    for (const Offset at : {cut, static_cast<Offset>(random() % (ir.text.size() + 1))}) {
      EXPECT_TRUE(ir.analysis->complete(at).replaced.touches(at)) << ir.text;
      if (const auto hover = ir.analysis->hover(at)) expectInside(hover->range);
      if (const auto name = ir.analysis->nameAt(at)) llvm::for_each(name->uses, expectInside);
      if (const auto signature = ir.analysis->signature(at)) {
        EXPECT_LT(signature->active, signature->parameters.size());
      }
      llvm::for_each(ir.analysis->enclosing(at), expectInside);
    }
    for (const auto& token : ir.analysis->tokens(ir.whole())) expectInside(token.range);
    for (const auto& hint : ir.analysis->hints(ir.whole())) expectInside(Range::at(hint.at));
    for (const auto& symbol : ir.analysis->symbols()) expectInside(symbol.range);
  }
}

}  // namespace
}  // namespace oplens::test
