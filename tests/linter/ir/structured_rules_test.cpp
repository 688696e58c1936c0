// The messages, fixes and exceptions of the rules for structured ops.

#include <memory>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/ir/dialect/dialect_set.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "tests/linter/ir/ir_checks.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

/// `linalg.HEAD ins(%a, %b) outs(%c)` on buffers of these shapes.
std::string named(StringRef head, StringRef a, StringRef b, StringRef c) {
  return inFunction(
      formatted("%a: memref<{0}>, %b: memref<{1}>, %c: memref<{2}>", a, b, c),
      formatted("linalg.{0} ins(%a, %b : memref<{1}>, memref<{2}>) outs(%c : memref<{3}>)", head, a,
                b, c));
}
std::string matmul(StringRef rest, StringRef input = "2x2xi8") {
  return named(("matmul " + rest).str(), input, input, "2x2xi32");
}
std::string pool(StringRef attributes, StringRef input = "1x8x1xf32") {
  return named(("pooling_nwc_sum " + attributes).str(), input, "2xf32", "1x4x1xf32");
}
std::string rowSums(StringRef iterators, StringRef a, StringRef c, StringRef addend = "%old") {
  return "#cell = affine_map<(row, col) -> (row, col)>\n#row = affine_map<(row, col) -> (row)>\n" +
         inFunction(
             formatted("%a: memref<{0}>, %c: memref<{1}>", a, c),
             formatted(R"(linalg.generic {{indexing_maps = [#cell, #row], iterator_types = {0}}
      ins(%a : memref<{1}>) outs(%c : memref<{2}>) {{
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf {3}, %x : f32
    linalg.yield %sum : f32
  })",
                       iterators, a, c, addend));
}
std::string allFixed(StringRef text) { return linter::fixAll(text, {}, Safety::Unsafe).text; }

constexpr StringRef kUnsigned = "{cast = #linalg.type_fn<cast_unsigned>}";
constexpr StringRef kStride = "{strides = dense<2> : tensor<1xi64>}";

TEST(ShapeMismatch, NamesTheLoopAndBothOperandsWithANoteAtTheOther) {
  const std::string text = named("matmul", "4x8xf32", "6x5xf32", "4x5xf32");
  const std::vector<Diagnostic> found = lintIr(text);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].message, "`k` is 8 in A but 6 in B");
  EXPECT_EQ(found[0].range.in(text), "%b");
  ASSERT_EQ(found[0].notes.size(), 1U);
  EXPECT_EQ(found[0].notes[0].range.in(text), "%a");
}

TEST(ShapeMismatch, UsesTheAuthorsNamesForAGeneric) {
  EXPECT_THAT(findingsIn(rowSums(R"(["parallel", "reduction"])", "4x8xf32", "5xf32")),
              HasSubstr("`row` is 4 in %a but 5 in %c"));
}

TEST(ShapeMismatch, IsJudgedForEachOpThatReadsAlike) {
  std::string text;
  for (const char* a : {"4x8xf32", "4x7xf32", "?x7xf32", "4x8xf32", "?x8xf32"}) {
    text += "module {\n" + named("matmul", a, "8x5xf32", "4x5xf32") + "}\n";
  }
  EXPECT_THAT(findingsIn(text),
              testing::MatchesRegex("error: [^\n]*7 in A[^\n]*\nwarning: [^\n]*7 in A[^\n]*\n"));
}

TEST(BadFunctionAttribute, WrapsAStringAndRenamesAnOldValue) {
  expectIrFix("bad-function-attribute", matmul("{cast = «\"cast_unsigned\"»}"), matmul(kUnsigned));
  expectIrFix("bad-function-attribute", matmul("{cast = «#linalg.type_fn<cast>»}"),
              matmul("{cast = #linalg.type_fn<cast_signed>}"));
  expectIrFindings("bad-function-attribute", matmul("{cast = «#linalg.unary_fn<exp>»}"));
}

TEST(BadFunctionAttribute, TakesAValueInQuotes) {
  expectCleanIr(matmul(R"({cast = #linalg.type_fn<"cast_unsigned">})"));
}

TEST(BadIteratorType, FindsAMisspelledName) {
  const auto sums = [](StringRef name) {
    std::string text = rowSums(R"(["parallel", "reduction"])", "4x2xf32", "4xf32");
    return text.replace(text.find("iterator_types"), StringRef("iterator_types").size(), name);
  };
  expectIrFix("bad-iterator-type", sums("«iterator_type»"), sums("iterator_types"));
}

TEST(BadPack, JudgesBuffersAfterLlvm22) {
  const auto pack = [](StringRef packed) {
    return inFunction(formatted("%a: memref<8xf32>, %b: memref<{0}>", packed),
                      formatted("linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : "
                                "memref<8xf32> -> memref<{0}>",
                                packed));
  };
  expectCleanIr(pack("4x2xf32"), std::nullopt);
  EXPECT_THAT(findingsIn(pack("3x2xf32"), std::nullopt), HasSubstr("8 packs into 4x2"));
}

TEST(UseTypeMismatch, TakesAnInferredTypeForTheWrittenOne) {
  expectCleanIr(inFunction("%t: tensor<4xf32>", R"(%less = arith.cmpf olt, %t, %t : tensor<4xf32>
      %least = arith.select %less, %t, %t : tensor<4xi1>, tensor<4xf32>)"));
}

TEST(BadIndexAttribute, RetypesWhatIsClear) {
  for (const char* value : {"2", "[2]", "array<i64: 2>", "dense<2> : tensor<1xi32>",
                            "dense<2> : tensor<99999999999xi64>"}) {
    expectIrFix("bad-index-attribute", pool(formatted("{{strides = «{0}»}", value)), pool(kStride));
  }
  expectIrFindings("bad-index-attribute", pool("{strides = «dense<0> : tensor<1xi64>»}"));
  expectCleanIr(pool("{strides = dense<2> : vector<1xi64>}"));
}

TEST(BadIteratorType, RespellsTheList) {
  expectIrFix("bad-iterator-type",
              rowSums(R"(«[#linalg.iterator_type<parallel>, "reduce"]»)", "4x8xf32", "4xf32"),
              rowSums(R"(["parallel", "reduction"])", "4x8xf32", "4xf32"));
}

TEST(MisspelledAttribute, IsTheOnlyFindingForItsConsequences) {
  expectIrFix("misspelled-attribute", pool("{«stride» = dense<2> : tensor<1xi64>}"), pool(kStride));
  expectCleanIr(matmul("{my.casts = 1, note = 2}"));
  expectCleanIr(matmul("{cast = #linalg.type_fn<cast_signed>, casts = 1}"));
}

TEST(MisspelledAttribute, KnowsThoseOfLearnedOps) {
  const FileSettings settings{
      .dialects = ir::DialectSet::builtin()->with(
          std::make_shared<ir::Catalog>("op d.scale\nattributes factor?\nformat attr-dict\n"))};
  const auto found = linter::lint("d.scale {factr = 2, note = 1}", settings);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].severity, Severity::Warning);
  EXPECT_EQ(found[0].message, "'d.scale' has no attribute 'factr'; did you mean 'factor'?");
  EXPECT_THAT(linter::lint("d.scale {factor = 2, factors = 1}", settings), testing::IsEmpty());
}

TEST(IgnoredAttribute, LeavesNeutralValuesAlone) {
  expectIrFindings("ignored-attribute",
                   named("dot {«cast» = #linalg.type_fn<cast_unsigned>}", "2xi8", "2xi8", "i32"));
  expectIrFindings("ignored-attribute",
                   named("batch_reduce_matmul {«cast» = #linalg.type_fn<cast_unsigned>}",
                         "1x2x2xi8", "1x2x2xi8", "2x2xi32"));
  expectCleanIr(named("dot {cast = #linalg.type_fn<cast_signed>}", "2xi8", "2xi8", "i32"));
  expectCleanIr(named("conv_1d {strides = dense<1> : tensor<1xi64>}", "3xf32", "2xf32", "2xf32"));
}

TEST(IgnoredAttribute, MergesPropertiesIntoTheDictionary) {
  expectIrFix("ignored-attribute", matmul("<{«cast» = #linalg.type_fn<cast_unsigned>}> {my.x}"),
              matmul("{cast = #linalg.type_fn<cast_unsigned>, my.x}"));
}

TEST(UninitializedAccumulator, FillsABufferWhereItIsMade) {
  const auto text = [](StringRef fill) {
    return inFunction("%a: memref<2xi8>, %zero: index",
                      formatted(R"(%c = memref.alloc() : memref<i32> // sum{0}
  scf.for %i = %zero to %zero step %zero {{
    linalg.dot ins(%a, %a : memref<2xi8>, memref<2xi8>) outs(%c : memref<i32>)
  })",
                                fill));
  };
  const std::string filled = text(R"(
  %zero_1 = arith.constant 0 : i32
  linalg.fill ins(%zero_1 : i32) outs(%c : memref<i32>))");
  EXPECT_EQ(allFixed(text("")), filled);
  expectCleanIr(filled);
}

TEST(UninitializedAccumulator, SparesWindowsAndOutputsThatAreOnlyWritten) {
  expectCleanIr(inFunction("%a: memref<1x2x1xf32>, %c: memref<1x1x1xf32>", R"(
    %w = memref.alloc() : memref<2xf32>
    linalg.pooling_nwc_max ins(%a, %w : memref<1x2x1xf32>, memref<2xf32>) outs(%c : memref<1x1x1xf32>)
    %e = memref.alloc() : memref<1x2x1xf32>
    linalg.exp ins(%a : memref<1x2x1xf32>) outs(%e : memref<1x2x1xf32>))"));
}

TEST(UninitializedAccumulator, OffersNoZeroForAMaximum) {
  const std::string text = inFunction("%a: memref<2xf32>", R"(%c = memref.alloca() : memref<f32>
    linalg.reduce { arith.maximumf } ins(%a : memref<2xf32>) outs(%c : memref<f32>) dimensions = [0])");
  EXPECT_THAT(findingsIn(text), HasSubstr("[uninitialized-accumulator]"));
  EXPECT_EQ(allFixed(text), text);
}

TEST(UnusedResult, SparesABodyThatMayHaveEffects) {
  const auto map = [](StringRef name, StringRef extra) {
    return inFunction("%t: tensor<2xf32>",
                      formatted(R"(%r = {0} outs(%t : tensor<2xf32>) (%x: f32) {{
      {1}
      linalg.yield %x : f32
    })",
                                name, extra));
  };
  expectIrFindings("unused-result", map("«linalg.map»", ""));
  expectCleanIr(map("linalg.map", "acme.log %x"));
}

TEST(UnusedResult, IsNotAddedToAMisspelledUse) {
  expectIrFindings("undefined-value", R"(func.func @f(%v: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
    %filled = linalg.fill ins(%v : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
    return «%filed» : tensor<2xf32>
  })");
}

TEST(NarrowingCast, SparesConversionsThatAreThePoint) {
  expectCleanIr(inFunction("%a: memref<2x2xi8>, %f: memref<2x2xf32>, %zp: i32", R"(
    linalg.copy ins(%f : memref<2x2xf32>) outs(%a : memref<2x2xi8>)
    linalg.matmul ins(%a, %a : memref<2x2xi8>, memref<2x2xi8>) outs(%f : memref<2x2xf32>)
    linalg.quantized_matmul ins(%a, %a, %zp, %zp : memref<2x2xi8>, memref<2x2xi8>, i32, i32)
        outs(%a : memref<2x2xi8>))"));
  EXPECT_THAT(findingsIn(matmul("", "2x2xf32")), HasSubstr("from f32 to i32"));
}

TEST(BoolSignExtension, IsFixedOnlyIfEveryCastInputIsBool) {
  EXPECT_EQ(allFixed(matmul("{my.x}", "2x2xi1")),
            matmul("{cast = #linalg.type_fn<cast_unsigned>, my.x}", "2x2xi1"));
  const std::string mixed = named("matmul", "2x2xi1", "2x2xi8", "2x2xi32");
  EXPECT_THAT(findingsIn(mixed), HasSubstr("[bool-sign-extension]"));
  EXPECT_EQ(allFixed(mixed), mixed);
}

TEST(LiteralChangesSign, ReadsOnlyLargeDecimalLiterals) {
  const auto copy = [](StringRef literals, StringRef element = "i32") {
    return inFunction("%c: memref<i32>, %d: memref<i8>",
                      formatted(R"(%a = arith.constant {0} : i8
      linalg.copy ins(%a : i8) outs({1} : memref<{2}>))",
                                literals, element == "i8" ? "%d" : "%c", element));
  };
  EXPECT_THAT(findingsIn(copy("200")), HasSubstr("200 becomes -56"));
  for (const char* fine : {"127", "-128", "0xC8"}) expectCleanIr(copy(fine));
  expectCleanIr(copy("200", "i8"));
}

TEST(UnreadInput, AllowsARemainderBelowOneStride) {
  expectCleanIr(pool(kStride, "1x9x1xf32"));
  expectCleanIr(pool(kStride, "1x?x1xf32"));
  EXPECT_THAT(findingsIn(pool(kStride, "1x10x1xf32")), HasSubstr("read only the first 8"));
}

TEST(LoopRules, SpareLoopsOfOneIteration) {
  expectCleanIr(rowSums(R"(["parallel", "parallel"])", "4x1xf32", "4xf32"));
  expectCleanIr(rowSums(R"(["parallel", "reduction"])", "4x1xf32", "4xf32", "%x"));
  EXPECT_THAT(findingsIn(rowSums(R"(["parallel", "parallel"])", "4x?xf32", "4xf32")),
              HasSubstr("loop `col` is parallel"));
}

}  // namespace
}  // namespace oplens::test
