// The forms of each fault beyond its rule's example, and that one fault gives one finding.
#include <gmock/gmock.h>

#include "core/source/text.h"
#include "linter/lint.h"
#include "tests/linter/spec/spec_testing.h"

namespace oplens::test {
namespace {

using Changes = std::initializer_list<std::pair<StringRef, StringRef>>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr StringRef kWiden = linter::kWidenExample;
constexpr StringRef kRowSum = linter::kRowSumExample;
constexpr StringRef kSample = linter::kSampleExample;
constexpr StringRef kRamp = linter::kRampExample;

constexpr StringRef kConv = R"(metadata:
  name: conv
  cpp_class_name: ConvOp
  implements: [LinalgConvolutionOpInterface]
structured_op:
  args:
  - {name: I, kind: input_tensor, type_var: T, shape_map: 'affine_map<()[A, B] -> (A + B)>'}
  - {name: K, kind: input_tensor, type_var: T, shape_map: 'affine_map<()[A, B] -> (B)>'}
  - {name: O, kind: output_tensor, type_var: T, shape_map: 'affine_map<()[A, B] -> (A)>'}
  indexing_maps:
    static_indexing_maps:
    - affine_map<(x, k)[A, B] -> (x * 2 + k)>
    - affine_map<(x, k)[A, B] -> (k)>
    - affine_map<(x, k)[A, B] -> (x)>
  iterator_types: [parallel, reduction]
  assignments:
  - arg: O
    value:
      scalar_fn:
        kind: binary
        fn_name: add
        operands:
        - scalar_fn: {kind: binary, fn_name: mul, operands: [scalar_arg: K, scalar_arg: I]}
        - scalar_arg: O
)";

void expect(StringRef rule, StringRef base, Changes changes, const FileSettings& settings = kYaml) {
  expectSpecFindings(rule, edited(base, changes), settings);
}
void expectClean(StringRef base, Changes changes, const FileSettings& settings = kYaml) {
  expectCleanSpec(edited(base, changes), settings);
}
FileSettings targeting(Release release) { return {.language = Language::Yaml, .target = release}; }

TEST(SpecStructure, ResumesAtTheNextDocument) {
  EXPECT_THAT(specRulesIn("--- !LinalgOpConfig\nmetadata: [\n" + edited(kRowSum, {{"add", "ad"}})),
              ElementsAre("yaml-syntax", "unknown-fn"));
}

TEST(SpecStructure, AnUnknownKeyExcusesWhatItsMappingLacks) {
  expect("unknown-key", kWiden, {{"default_fn", "«default»"}});
  expect("unknown-key", kWiden, {{"attr_name", "«attr»"}});
  expect("unknown-key", kWiden, {{"scalar_arg", "«arg»"}});
  expect("unknown-key", kRowSum, {{"name: grid", "«nmae»: grid"}});
  expect("unknown-key", kRowSum, {{"kind: output_tensor", "«usage»: output_tensor"}});
  expect("unknown-key", kSample, {{"index_attr_map", "«attribute_map»"}});
  expect("unknown-key", kSpecGenerations[2].op(), {{"TotalOp", "TotalOp, «defines»: []"}});
  expect("unknown-key", kSpecGenerations[3].op(), {{"arith_fn", "«scalar_fn»"}});
}

TEST(SpecStructure, FindsMissingKeys) {
  expect("missing-key", kRowSum, {{"name: row_sum, cpp_class_name", "«cpp_class_name»"}});
  expect("missing-key", kRowSum,
         {{"metadata: {name: row_sum, cpp_class_name: RowSumOp}", "«metadata»:"}});
  expect("missing-key", kWiden,
         {{"name: dst, kind: output_tensor, type_var: U", "«name»: dst, kind: output_tensor"}});
  expect("missing-key", kWiden, {{"name: convert, kind: type_fn_attr", "«name»: convert"}});
  expect("missing-key", kWiden,
         {{"{kind: type, attr_name: convert, type_var: U", "{«kind»: type, attr_name: convert"}});
  expect("missing-key", kSample,
         {{"name: hop", "«name»: hop"}, {"    default_indices: [2]\n", ""}});
}

TEST(SpecStructure, FindsInvalidValues) {
  expect("invalid-value", kSample, {{"[2]", "[«2.5»]"}});
  expect("invalid-value", kSample, {{"[2]", "«2»"}});
  expect("invalid-value", kSample, {{"name: hop", "name: «[hop]»"}});
  expect("invalid-value", kRowSum, {{"reduction]", "«window»]"}});
  expect("invalid-value", kRowSum, {{"kind: binary", "kind: «arith»"}});
  expect("invalid-value", kRowSum, {{"RowSumOp", "RowSumOp, defines: [«hasFold»]"}});
  expect("invalid-value", kRowSum, {{"RowSumOp", "RowSumOp, doc: 'a «}]» b'"}});
  expect("invalid-value", kConv, {{"  implements", "  «doc»:\n  implements"}});
  expect("invalid-value", kConv, {{"  implements", "  doc: «|2-»\n     a\n  implements"}});
  expect("invalid-value", kSpecGenerations[1].op(),
         {{"TotalOp", "TotalOp, implements: [«LinalgFillOpInterface»]"}});
  expect("invalid-value", kRowSum, {{"[parallel, reduction]", "\n  - «parallel\n   - reduction»"}});
  expectClean(kSample, {{"[2]", "[0x10]"}, {"SampleOp", "SampleOp, doc: null, implements: ~"}});
}

TEST(SpecStructure, RefusesAnEndlessListOnce) {
  std::string items;
  for (int i = 0; i < 1000; ++i) items += "1, ";
  expect("invalid-value", kSample, {{"default_indices: [", "«default_indices»: [" + items}});
}

TEST(SpecStructure, PointsIntoAFoldedMap) {
  expect("bad-affine-map", kRowSum, {{"-> (m, n)>", "-> (m,\r\n      «k»)>"}});
}

TEST(SpecStructure, FindsStrayTagsAndEntries) {
  expect("unknown-tag", kRamp, {{"  - arg: dst", "  - «!ScalarExpression»\n    arg: dst"}});
  expect("unknown-tag", kRamp, {{"scalar_fn:\n", "scalar_fn: «!ScalarFn»\n"}});
  expect("unknown-tag", kWiden, {{"kind: input_tensor", "kind: «!Kind» input_tensor"}});
  expect("unknown-tag", kWiden, {{"maps: ['", "maps: «!Maps» [«!Map» '"}});
  expectClean(kSpecGenerations[0].op(),
              {{"- {name: src", "- !<LinalgTensorDef> {name: !!str src"}});
  expect("ignored-entry", kWiden, {{"default_fn:", "«type_var»: T, default_fn:"}});
  expectSpecFindings("ignored-entry", "«---» !LinalgOpConfig\n" + kWiden.str() + "«---»");
  EXPECT_EQ(afterSpecFix("--- !LinalgOpConfig # why\n" + kWiden.str()), "# why\n" + kWiden.str());
}

TEST(SpecStructure, ALibraryThatIsReadInBatchesIsOneFile) {
  std::string library;
  for (int n = 0; n < 200; ++n) {
    const std::string name = n % 50 == 49 ? "«op0»" : formatted("op{0}", n);
    library += edited(kWiden, {{"widen", name}, {"WidenOp", formatted("Op{0}", n)}});
  }
  library += "# oplens: ignore duplicate-name\n" + edited(kWiden, {{"widen", "op1"}});
  expectSpecFindings("duplicate-name", library);
}

TEST(SpecNames, AreFitForCppAndIr) {
  expect("invalid-name", kSample, {{"name: sample", "name: «2sample»"}});
  expect("invalid-name", kSample, {{"name: hop", "name: «default»"}});
  expectClean(kSample, {{"name: hop", "name: hop_size"}}, targeting(Release::V15));
  expectClean(kSample, {{"name: hop", "name: hop_2"}, {"name: sample", "name: dsp.sample"}});
  expect("reserved-attr-name", kSample, {{"name: hop", "name: «result_tensors»"}});
  expect("reserved-attr-name", kSample, {{"name: hop", "name: «indexingMaps»"}});
  expectClean(kSample, {{"name: src", "name: inputs"}, {"arg: src", "arg: inputs"}});
}

TEST(SpecNames, AreUniqueInAFile) {
  expectSpecFindings("duplicate-name", kWiden.str() + edited(kWiden, {{"widen", "«widen»"}}));
  expectSpecFindings("duplicate-name", kWiden.str() + edited(kRamp, {{"RampOp", "«WidenOp»"}}));
}

TEST(SpecNames, GiveEachAttributeItsOwnAccessor) {
  expect("duplicate-name", kSample,
         {{"  indexing_maps:",
           "  - {name: «Hop», kind: type_fn_attr, default_fn: cast_signed}\n  indexing_maps:"}});
}

TEST(SpecNames, AnAttributeIsNoFunction) {
  const std::string text = edited(kWiden, {{"attr_name", "fn_name"}});
  EXPECT_THAT(linter::lint(text, kYaml).at(0).message, HasSubstr("name it with 'attr_name'"));
}

TEST(SpecArgs, SortingMovesMapsAndComments) {
  const auto op = [](StringRef args, StringRef maps) {
    return edited(kRowSum,
                  {{kRowSum.split("args:\n").second.split("  indexing_maps").first, args},
                   {kRowSum.split("static_indexing_maps:\n").second.split("  iter").first, maps}});
  };
  const std::string grid =
      "  # in\n  - name: grid\n    kind: input_tensor\n    type_var: T\n"
      "    shape_map: affine_map<()[M, N] -> (M, N)>  # MxN\n    # of grid\n";
  const std::string sums =
      "  - {name: sums, kind: output_tensor, type_var: T, shape_map: 'affine_map<()[M, N] -> "
      "(M)>'}\n";
  const std::string gridMap = "    - affine_map<(m, n)[M, N]\n      -> (m, n)>  # grid\n";
  const std::string sumsMap = "    # sums\n    - affine_map<(m, n)[M, N] -> (m)>\n";
  EXPECT_EQ(afterSpecFix(op(sums + grid, sumsMap + gridMap)), op(grid + sums, gridMap + sumsMap));
}

TEST(SpecArgs, SortingLeavesMapsThatWereRight) {
  for (const StringRef sound : {kRowSum, kConv}) {
    const Range output = wholeLines(sound, Range::at(sound.find("output_tensor")));
    const std::string line = output.in(sound).str();
    const std::string text = edited(sound, {{line, ""}, {"args:\n", "args:\n" + line}});
    const std::vector<Diagnostic> findings = linter::lint(text, kYaml);
    const auto order = llvm::find_if(
        findings, [](const Diagnostic& found) { return found.rule == "operand-order"; });
    ASSERT_NE(order, findings.end());
    EXPECT_EQ(applyEdits(text, order->fixes.at(0).edits), sound);
  }
}

/// Gives the titles of the fixes for the text's one finding. Each must leave nothing to find.
std::vector<std::string> soundFixesOf(StringRef text) {
  std::vector<std::string> titles;
  const std::vector<Diagnostic> findings = linter::lint(text, kYaml);
  EXPECT_EQ(findings.size(), 1) << text.str();
  for (const Fix& fix : findings.at(0).fixes) {
    expectCleanSpec(applyEdits(text, fix.edits));
    titles.push_back(fix.title + (fix.safety == Safety::Safe ? "" : "?"));
  }
  return titles;
}

TEST(SpecArgs, AnAttributeIsDeclaredOrGivenADefaultWithAnyOfItsFunctions) {
  const std::string declared = "  - {name: convert, kind: type_fn_attr, default_fn: cast_signed}\n";
  const std::string unary =
      edited(kWiden, {{"type_var: U, shape", "type_var: T, shape"},
                      {"kind: type, attr_name: convert, type_var: U", "kind: unary, attr_name: f"},
                      {declared, "  - {name: f, kind: unary_fn_attr}\n"}});
  for (const std::string& text : restyled(unary)) {
    EXPECT_THAT(soundFixesOf(text),
                testing::IsSupersetOf({"Add 'default_fn: exp'?", "Add 'default_fn: abs'?"}));
  }
  for (const std::string& text : restyled(edited(kWiden, {{declared, ""}}))) {
    EXPECT_THAT(soundFixesOf(text),
                ElementsAre("Declare 'convert', with the default cast_signed?",
                            "Declare 'convert', with the default cast_unsigned?"));
  }
  EXPECT_THAT(soundFixesOf(edited(kWiden, {{declared, ""}, {"convert", "class"}})), ElementsAre());
}

TEST(SpecArgs, IndexAttributesBindDistinctSymbols) {
  expect("bad-index-attr", kSample,
         {{"affine_map<()[N, S] -> (S)>", "«affine_map<()[N, S] -> (S * 2)>»"}});
  expect("bad-index-attr", kSample,
         {{"affine_map<()[N, S] -> (S)>", "«affine_map<()[N, S] -> (S, S)>»"}, {"[2]", "[2, 2]"}});
}

TEST(SpecArgs, AWindowCountsAsUsed) {
  expectClean(kConv, {{"scalar_arg: K", "scalar_arg: I"}});
  expect("unused-arg", kConv, {{"scalar_arg: I", "scalar_arg: K"}, {"name: I", "name: «I»"}});
  expect("unused-arg", kSample, {{"(n * S)", "(n * 2)"}, {"name: hop", "name: «hop»"}});
}

TEST(SpecMaps, HaveTheOpsDomain) {
  expect("map-domain", kRowSum,
         {{"affine_map<(m, n)[M, N] -> (m)>", "«affine_map<(m)[M, N] -> (m)>»"}});
  expect("map-domain", kRowSum,
         {{"affine_map<(m, n)[M, N] -> (m)>", "«affine_map<(m, n) -> (m)>»"}});
  expect("map-domain", kSample,
         {{"affine_map<()[N, S] -> (S)>", "«affine_map<(n)[N, S] -> (n)>»"}});
  expect("map-domain", kRamp, {{"iterator_types: [parallel]", "«iterator_types»: []"}});
  expect("rank-mismatch", kRowSum,
         {{"input_tensor, type_var: T, shape_map: 'affine_map<()[M, N] -> (M, N)>'",
           "scalar, type_var: T"},
          {"affine_map<(m, n)[M, N] -> (m, n)>", "«affine_map<(m, n)[M, N] -> (m, n)>»"}});
}

TEST(SpecMaps, AnOpWithNoLoopsGetsItsMapsCounted) {
  for (const StringRef maps :
       {"[]", "", "['affine_map<() -> ()>', 'affine_map<() -> ()>', 'affine_map<() -> ()>']"}) {
    for (const std::string& text :
         restyled(edited(kWiden, {{"['affine_map<() -> ()>', 'affine_map<() -> ()>']", maps}}))) {
      EXPECT_THAT(specRulesIn(text), ElementsAre("map-count")) << text;
      expectCleanSpec(afterSpecFix(text));
    }
  }
}

TEST(SpecMaps, ShapesAreWellFormedAndAgree) {
  expect("shape-conflict", kRowSum,
         {{"name: sums", "name: «sums»"}, {", shape_map: 'affine_map<()[M, N] -> (M)>'", ""}});
  expect("shape-conflict", kRowSum,
         {{"affine_map<()[M, N] -> (M)>", "«affine_map<()[M] -> (M)>»"}});
  expect("shape-conflict", kRowSum,
         {{"affine_map<()[M, N] -> (M)>", "«affine_map<(i)[M, N] -> (i)>»"}});
  expectClean(kRowSum, {{"(M, N)>", "(M + N, N)>"}, {"(M)>", "(N + M)>"}});
}

TEST(SpecBody, PairsOutputsWithAssignments) {
  const StringRef assignment = "  - {arg: dst, value: {scalar_arg: src}}\n";
  expectSpecFindings("assignment-mismatch", kSample.str() + edited(assignment, {{"dst", "«dst»"}}));
  expect("assignment-mismatch", kSample, {{assignment, ""}, {"name: dst", "name: «dst»"}});
  expect("assignment-mismatch", kSample,
         {{"output_tensor", "input_tensor"}, {"arg: dst", "arg: «dst»"}});
  expect("assignment-mismatch", kSample,
         {{"output_tensor", "input_tensor"}, {assignment, ""}, {"args", "«args»"}});
}

TEST(SpecBody, ExpressionsHaveOneForm) {
  expect("malformed-expression", kSample,
         {{"scalar_arg: src", "scalar_arg: src, «scalar_index»: 0"}});
  expect("malformed-expression", kRamp, {{"- scalar_const: '2.0 : f32'", "«- !ScalarExpression»"}});
  expect("malformed-expression", kRowSum, {{"kind: binary, fn_name: add", "«kind»: binary"}});
}

TEST(SpecBody, NamesResolve) {
  expect("unknown-scalar-arg", kWiden, {{"scalar_arg: src", "scalar_arg: «convert»"}});
  expect("unknown-attr-name", kWiden, {{"attr_name: convert", "attr_name: «src»"}});
  expect("unknown-attr-name", kWiden,
         {{"kind: type, attr_name: convert", "kind: unary, attr_name: «convert»"}});
  expect("unknown-fn", kWiden, {{"cast_signed", "«exp»"}});
  expect("unknown-fn", kRowSum, {{"kind: binary, fn_name: add", "kind: unary, fn_name: «add»"}});
  expect("unknown-fn", kRowSum, {{"add", "«powf»"}}, targeting(Release::V16));
  expect("unknown-fn", kSpecGenerations[0].op(), {{"add", "«min»"}});
  expectClean(kSpecGenerations[1].op(), {{"add", "min"}}, targeting(Release::V22));
  expect("unknown-type-var", kSpecGenerations[0].op(), {{"{type_var: U", "{type_var: «F32»"}});
  expect("index-out-of-range", kWiden, {{"scalar_arg: src", "scalar_index: «-1»"}});
  EXPECT_THAT(specRulesIn(edited(kWiden, {{"scalar_arg: src", "scalar_index: 7"}})),
              ElementsAre("unused-arg"));
}

TEST(SpecBody, ConstantsAreMlirs) {
  for (const StringRef bad : {"0.5 : i64", "1e3 : f32", "300 : i8", "1 : ui8", "one"}) {
    expect("invalid-const", kRamp, {{"2.0 : f32", "«" + bad.str() + "»"}});
  }
  EXPECT_THAT(afterSpecFix(edited(kRamp, {{"2.0", "-1e3"}})), HasSubstr("'-1.0e3 : f32'"));
  expectClean(kRamp, {{"2.0 : f32", "0x7F800000 : f32"}});
}

TEST(SpecBody, FixedTypesMustFit) {
  expect("type-mismatch", kRamp, {{"F32, shape", "F64, shape"}, {"arg: dst", "arg: «dst»"}});
  expect("type-mismatch", kRamp, {{"mul", "«div_unsigned»"}});
  expect("type-mismatch", kRowSum,
         {{"add", "«sub»"}, {"scalar_arg: grid", "scalar_const: 'true'"}});
  expect("type-mismatch", kRamp,
         {{"kind: binary", "kind: ternary"},
          {"mul", "«select»"},
          {"operands:\n", "operands:\n        - scalar_const: '1 : i32'\n"}});
  expect("missing-cast", kRamp, {{"F32, shape", "T, shape"}, {"arg: dst", "arg: «dst»"}});
}

TEST(SpecInterfaces, HaveTheirConditions) {
  const StringRef claim = "LinalgConvolutionOpInterface";
  const auto fails = [&](StringRef interface, Changes changes) {
    expect("interface-not-satisfied", edited(kConv, changes),
           {{claim, "«" + interface.str() + "»"}});
  };
  expectCleanSpec(kConv);
  fails(claim, {{"x * 2 + k", "x + k + 1"}});
  fails(claim, {{"x * 2 + k", "x"}});
  fails(claim, {{"-> (k)>", "-> (k, x)>"}, {"-> (B)>", "-> (B, A)>"}});
  fails("LinalgFillOpInterface", {});
  fails("LinalgContractionOpInterface", {});

  const std::string matvec = edited(kConv, {{"x * 2 + k", "x, k"}, {"A + B", "A, B"}});
  expectClean(matvec, {{"Convolution", "Contraction"}});
  expect("interface-not-satisfied", matvec,
         {{claim, "«LinalgContractionOpInterface»"}, {"mul", "sub"}});

  const std::string pasted = kConv.str() + "---\n" + edited(kConv, {{"x * 2 + k", "x"}});
  EXPECT_THAT(linter::lint(pasted, kYaml),
              testing::ElementsAre(testing::Field(&Diagnostic::rule, "duplicate-name")));
}

TEST(SpecComments, IgnoreALineAnEntryOrAnOp) {
  const std::string bad = edited(kRowSum, {{"add", "ad"}});
  expectClean(bad, {{"grid]}\n", "grid]}  # oplens: ignore unknown-fn\n"}});
  expectClean(bad, {{"  - arg", "  # oplens: ignore unknown-fn\n  - arg"}});
  expectCleanSpec("# oplens: ignore unknown-fn\n" + bad);
  expect("unknown-fn", bad,
         {{"  args", "  # oplens: ignore unknown-fn\n  args"}, {"ad,", "«ad»,"}});
  expectCleanSpec(bad, {.language = Language::Yaml,
                        .levelsByOp = {{"row_sum", {{"unknown-fn", RuleLevel::Off}}}}});
}

TEST(SpecSources, OpDslDrawsTheSameRulesAndNoYamlFix) {
  const std::vector<Diagnostic> found = linter::lint(R"(
@linalg_structured_op
def total(I=TensorDef(T, S.N), O=TensorDef(U, output=True), hop_size=IndexAttrDef(S.H, default=[1])):
    O[None] += I[D.n]

@linalg_structured_op
def copy(I=TensorDef(T), O=TensorDef(U, output=True), cast=TypeFnAttrDef(default=TypeFn.cast_signed)):
    O[None] = I[None]
)",
                                                     {.language = Language::OpDsl});
  std::vector<std::string> rules;
  for (const Diagnostic& finding : found) {
    rules.push_back(finding.rule.str());
    EXPECT_TRUE(finding.fixes.empty()) << finding.message;
  }
  EXPECT_THAT(rules, ElementsAre("invalid-name", "unused-arg", "missing-cast"));
}

}  // namespace
}  // namespace oplens::test
