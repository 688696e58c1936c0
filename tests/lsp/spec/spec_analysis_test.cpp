#include <gmock/gmock.h>

#include "core/source/text.h"
#include "linter/lint.h"
#include "lsp/features/analysis.h"
#include "lsp/features/markup.h"
#include "lsp/features/ranking.h"
#include "tests/support/marked_text.h"
#include "tests/support/spec_examples.h"

namespace oplens::lsp {
namespace {

using test::edited;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;
using Changes = std::initializer_list<std::pair<StringRef, StringRef>>;

constexpr StringRef kOp = R"(--- !LinalgOpConfig
metadata:
  name: total
  cpp_class_name: TotalOp
  doc: Adds up a *vector*.
structured_op:
  args:
  - name: src
    kind: input_tensor
    type_var: T
    shape_map: affine_map<()[s0] -> (s0)>
  - {name: dst, kind: output_tensor, type_var: U, shape_map: 'affine_map<()[s0] -> ()>'}
  - name: widen
    kind: type_fn_attr
    default_fn: cast_signed
  indexing_maps:
    static_indexing_maps:
    - affine_map<(d0)[s0] -> (d0)>
    - affine_map<(d0)[s0] -> ()>
  iterator_types: [reduction]
  assignments:
  - arg: dst
    value:
      scalar_fn:
        kind: binary
        fn_name: add
        operands:
        - scalar_arg: dst
        - scalar_fn:
            kind: type
            attr_name: widen
            type_var: U
            operands: [scalar_arg: "src"]
)";

constexpr std::pair<StringRef, StringRef> kSyntaxError{"Adds up", "Adds: up"};

/// An analysis of the op above, changed, or of any marked text.
struct Opened {
  explicit Opened(Changes changes) : Opened(edited(kOp, changes)) {}
  explicit Opened(StringRef marked, Language language = Language::Yaml)
      : input(marked),
        settings{.language = language, .dialect = "dsp"},
        analysis(analyzeSpec(input.text, settings)) {}

  Offset cursor() const { return input.points.at(0); }
  Range all() const { return Range::at(0, input.text.size()); }
  std::string at(Range range) const { return range.in(input.text).str(); }

  std::string hover() const {
    const std::optional<Hover> found = analysis->hover(cursor());
    return found ? found->text.plain() : "";
  }
  std::vector<std::string> completions() const {
    std::vector<std::string> labels;
    for (const Completion& item : analysis->complete(cursor()).items) labels.push_back(item.label);
    return labels;
  }
  /// The text after accepting a completion, as an editor would insert it.
  std::string accepted(StringRef label) const {
    const Completions found = analysis->complete(cursor());
    for (const Completion& item : found.items) {
      if (item.label != label) continue;
      const std::string inserted = item.snippet.empty() ? item.label : snippetAsText(item.snippet);
      const std::string lineBreak = "\n" + indentAt(input.text, cursor()).str();
      return applyEdits(input.text, {{found.replaced, withLineBreaks(inserted, lineBreak)}});
    }
    return "not offered";
  }
  /// The new text, or why the name is refused.
  std::string renamed(StringRef name) const {
    const Result<std::vector<Edit>> edits = analysis->rename(cursor(), name);
    return edits ? applyEdits(input.text, *edits) : edits.error().message;
  }
  /// The first marked range is the definition, and the others are the uses.
  void expectName() const {
    const std::optional<Name> name = analysis->nameAt(cursor());
    ASSERT_TRUE(name);
    EXPECT_EQ(name->definition, input.ranges.at(0));
    EXPECT_EQ(name->uses, std::vector(input.ranges.begin() + 1, input.ranges.end()));
  }

  test::MarkedText input;
  FileSettings settings;
  std::unique_ptr<Analysis> analysis;
};

Opened open(Changes changes) { return Opened(changes); }

TEST(SpecHover, ExplainsOpsArgsKeysAndFunctions) {
  EXPECT_THAT(open({{"total", "to‸tal"}}).hover(),
              AllOf(HasSubstr("dst[] += widen<U>(src[k])"), HasSubstr("Adds up a *vector*.")));
  EXPECT_THAT(open({{"\"src", "\"s‸rc"}}).hover(),
              AllOf(HasSubstr("src: T[K]"), HasSubstr("src[k]")));
  EXPECT_THAT(open({{"attr_name: w", "attr_name: w‸"}}).hover(), HasSubstr("'cast_unsigned'"));
  EXPECT_THAT(open({{"fn_name: a", "fn_name: a‸"}}).hover(), HasSubstr("add(a, b)\n\nThe sum"));
  EXPECT_THAT(open({{"iterator_types", "iter‸ator_types"}}).hover(), HasSubstr("each loop"));
  EXPECT_THAT(open({{"[reduction", "[red‸uction"}}).hover(), HasSubstr("combined"));
  EXPECT_THAT(open({{"- scalar_fn", "- scalar‸_fn"}}).hover(), HasSubstr("widen<U>(src[k])"));
  EXPECT_THAT(open({{"-> (d0)", "-> (d‸0)"}}).hover(), HasSubstr("a reduction loop"));
  EXPECT_THAT(open({{"- affine_map", "- aff‸ine_map"}}).hover(), HasSubstr("src[k]"));
  EXPECT_THAT(open({{"type_var: T", "type_var: ‸T"}}).hover(), HasSubstr("element type of 'src'"));
  EXPECT_EQ(open({{"Adds", "Ad‸ds"}}).hover(), "");
}

TEST(SpecHover, KeepsTheUsersTextAsText) {
  const Opened op = open({{"total", "to‸tal"}});
  EXPECT_THAT(op.analysis->hover(op.cursor())->text.markdown(), HasSubstr("\\*vector\\*"));
}

TEST(SpecHover, WorksInAnOpWithErrors) {
  EXPECT_THAT(open({{"total", "to‸tal"}, {"add", "plus"}}).hover(), HasSubstr("errors"));
  EXPECT_THAT(open({kSyntaxError, {"\"src", "\"s‸rc"}}).hover(), HasSubstr("src: T"));
}

TEST(SpecNavigation, FindsDefinitionsAndUses) {
  open(
      {{"name: dst", "name: «dst»"}, {"- arg: dst", "- arg: «d‸st»"}, {"_arg: dst", "_arg: «dst»"}})
      .expectName();
  open({kSyntaxError,
        {"- name: widen", "- name: «widen»"},
        {"attr_name: widen", "attr_name: «widen‸»"}})
      .expectName();
  open({{"type_var: U,", "type_var: «U»,"}, {"type_var: U\n", "type_var: «‸U»\n"}}).expectName();
  open(
      {{"(d0)[s0] -> (d0)", "(«d0»)[s0]\n      -> («d0»)"}, {"(d0)[s0] -> ()", "(«‸i»)[s0] -> ()"}})
      .expectName();
  const Opened op = open({{"total", "to‸tal"}});
  EXPECT_EQ(op.analysis->nameAt(op.cursor())->opName, "dsp.total");
}

TEST(SpecNavigation, WorksInOpDsl) {
  Opened(
      "@linalg_structured_op\ndef total(I=TensorDef(T, S.N), «O»=TensorDef(T, output=True)):\n"
      "    «‸O»[None] += I[D.n]\n",
      Language::OpDsl)
      .expectName();
}

TEST(SpecRename, ChangesOneOpOnly) {
  const std::string other = edited(kOp, {{"total", "other"}, {"TotalOp", "OtherOp"}});
  EXPECT_EQ(Opened(edited(kOp, {{"name: src", "name: ‸src"}}) + other).renamed("in"),
            edited(kOp, {{"name: src", "name: in"}, {"\"src\"", "\"in\""}}) + other);
  EXPECT_THAT(open({kSyntaxError, {"type_var: U,", "type_var: ‸U,"}}).renamed("Acc"),
              HasSubstr("type_var: Acc\n"));
  EXPECT_THAT(open({{"-> (d0)", "-> (‸d0)"}}).renamed("k"),
              HasSubstr("(k)[s0] -> (k)>\n    - affine_map<(k)"));
}

TEST(SpecRename, ReachesTheRunCommentsOfThatOp) {
  const std::string run = "# oplens: run --entry total --attr widen=cast_unsigned\n";
  const std::string other = "# oplens: run --entry other --attr widen=cast_unsigned\n" +
                            edited(kOp, {{"total", "other"}, {"TotalOp", "OtherOp"}});
  const auto renamed = [&](StringRef from, StringRef to) {
    return Opened(run + edited(kOp, {{from, to}}) + other).renamed("x");
  };
  EXPECT_THAT(renamed("name: total", "name: ‸total"),
              AllOf(StartsWith("# oplens: run --entry x --attr widen="), EndsWith(other)));
  EXPECT_THAT(renamed("name: widen", "name: ‸widen"),
              AllOf(StartsWith("# oplens: run --entry total --attr x="), EndsWith(other)));
}

TEST(SpecRename, RefusesWhatWouldBreakTheOp) {
  const Opened attribute = open({{"name: widen", "name: ‸widen"}});
  EXPECT_THAT(attribute.renamed("src"), HasSubstr("already uses"));
  EXPECT_THAT(attribute.renamed("a b"), HasSubstr("not a name"));
  EXPECT_THAT(attribute.renamed("class"), HasSubstr("keyword"));
  EXPECT_THAT(attribute.renamed("region"), HasSubstr("clashes"));
  EXPECT_THAT(open({{"type_var: T", "type_var: ‸T"}}).renamed("F32"), HasSubstr("predefined"));
  EXPECT_THAT(open({{"add", "‸add"}}).renamed("sum"), HasSubstr("not the op's"));
  EXPECT_THAT(open({{"name: widen", "name: ‸widen"}, {"attr_name: widen", "attr_name: widen: x"}})
                  .renamed("w"),
              HasSubstr("syntax error"));
}

TEST(SpecCompletion, OffersTheKeysThatFit) {
  EXPECT_THAT(open({{"  doc: Adds up a *vector*.", "  d‸"}}).completions(),
              ElementsAre("doc", "implements", "defines"));
  EXPECT_THAT(open({{"default_fn: cast_signed", "‸"}}).completions(), ElementsAre("default_fn"));
  EXPECT_THAT(open({{"fn_name: add", "‸"}}).completions(), ElementsAre("fn_name", "attr_name"));
  EXPECT_THAT(open({{"type_var: U, ", "ty‸, "}}).completions(), ElementsAre("type_var"));
  EXPECT_THAT(open({kSyntaxError, {"scalar_arg: dst", "sc‸: dst"}}).completions(),
              ElementsAre("scalar_arg", "scalar_const", "scalar_index", "scalar_fn"));
  EXPECT_THAT(
      Opened(edited(test::kSpecGenerations[1].op(), {{"scalar_arg: dst", "‸"}})).completions(),
      AllOf(Contains("symbolic_cast"), Not(Contains("scalar_fn"))));
  EXPECT_THAT(open({{"TotalOp", "TotalOp  # ‸"}}).completions(), IsEmpty());
}

TEST(SpecCompletion, OffersValuesAndDeclaredNames) {
  EXPECT_THAT(open({{"attr_name: widen", "attr_name: w‸"}}).completions(), ElementsAre("widen"));
  EXPECT_THAT(open({{"\"src\"", "\"‸\""}}).completions(), ElementsAre("src", "dst"));
  EXPECT_THAT(open({{"- arg: dst", "- arg: ‸"}}).completions(), ElementsAre("dst"));
  EXPECT_THAT(open({{"type_var: U\n", "type_var: ‸\n"}}).completions(),
              ElementsAre("U", "T", "I32", "I64", "F32", "F64"));
  EXPECT_THAT(open({{"cast_signed", "‸"}}).completions(),
              ElementsAre("cast_signed", "cast_unsigned"));
  EXPECT_THAT(open({{"add", "m‸"}}).completions(), AllOf(Contains("mul"), Not(Contains("exp"))));
  EXPECT_THAT(open({{"[reduction]", "[reduction, ‸]"}}).completions(),
              ElementsAre("parallel", "reduction"));
  EXPECT_THAT(open({{"[reduction]", "\n  - ‸"}}).completions(),
              ElementsAre("parallel", "reduction"));
  EXPECT_THAT(open({{"input_tensor", "‸"}}).completions(), IsSupersetOf({"scalar", "index_attr"}));
  EXPECT_THAT(open({{"-> (d0)", "-> (‸)"}}).completions(), ElementsAre("d0", "s0"));
  EXPECT_EQ(open({{"- arg: dst", "- arg:‸"}}).accepted("dst"), kOp);
}

TEST(SpecCompletion, SnippetsGiveSoundOps) {
  const FileSettings settings{.language = Language::Yaml};
  for (const StringRef label : {"new elementwise op", "new reduction op"}) {
    for (const std::string& before : {std::string(), kOp.str(), std::string("---\n")}) {
      const std::string text = Opened(before + "ne‸").accepted(label);
      EXPECT_THAT(text, HasSubstr("name: my_op"));
      EXPECT_THAT(linter::lint(text, settings), IsEmpty()) << text;
    }
  }
  EXPECT_THAT(
      open({{"  indexing_maps", "  - ‸\n  indexing_maps"}}).accepted("index_attr"),
      HasSubstr("  - !LinalgOperandDefConfig\n    name: name\n    kind: index_attr\n"
                "    index_attr_map: affine_map<()[s0] -> ()>\n    default_indices:\n    - 1\n"));
  EXPECT_THAT(open({{"scalar_arg: dst", "‸"}}).accepted("scalar_fn"),
              HasSubstr("- scalar_fn:\n            \n"));
}

TEST(SpecCompletion, OffersANewOpOnlyWhereItCutsNoOther) {
  EXPECT_THAT(open({{"structured_op", "‸\nstructured_op"}}).completions(),
              Not(Contains("new reduction op")));
  EXPECT_THAT(Opened("‸\n# next\n" + kOp.str()).completions(), Contains("new reduction op"));
}

TEST(SpecCompletion, TheTopSuggestionKeepsASoundOpSoundAnywhere) {
  const Opened op(edited(kOp, {{"metadata:", "metadata: !LinalgOpMetadata"}}));
  const std::string& text = op.input.text;
  size_t accepted = 0;
  for (Offset cursor = 0; cursor <= text.size(); ++cursor) {
    const Completions found = ranked(op.analysis->complete(cursor), text, cursor);
    // A new key has no value yet, and a first result changes a map's rank.
    if (cursor > 0 && text.substr(cursor - 1, 2) == "()") continue;
    if (found.items.empty() || StringRef(found.items[0].snippet).contains("$0")) continue;
    const Completion& top = found.items[0];
    const std::string after = applyEdits(
        text, {{found.replaced, top.snippet.empty() ? top.label : snippetAsText(top.snippet)}});
    for (const Diagnostic& finding : linter::lint(after, op.settings)) {
      EXPECT_NE(finding.severity, Severity::Error)
          << finding.message << " after " << top.label << " at " << text.substr(cursor, 30);
    }
    ++accepted;
  }
  EXPECT_GT(accepted, 300);
}

TEST(SpecActions, SwitchTheCast) {
  const auto switched = [](const Opened& op) {
    const std::vector<Refactoring> found = op.analysis->refactorings(Range::at(op.cursor()));
    return found.size() == 1 ? applyEdits(op.input.text, found[0].edits) : "";
  };
  const std::string expected = edited(kOp, {{"cast_signed", "cast_unsigned"}});
  EXPECT_EQ(switched(open({{"cast_signed", "cast‸_signed"}})), expected);
  EXPECT_EQ(switched(open({{"\"src", "\"‸src"}})), expected);
  EXPECT_EQ(switched(open({{"add", "‸add"}})), "");
  EXPECT_THAT(
      switched(Opened(edited(test::kSpecGenerations[2].op(), {{"cast,", "‸cast_unsigned,"}}))),
      HasSubstr("fn_name: cast,"));
}

TEST(SpecOutline, ListsOpsArgsAndLenses) {
  const Opened op = open({kSyntaxError});
  const std::vector<Symbol> symbols = op.analysis->symbols();
  ASSERT_EQ(symbols.size(), 1);
  EXPECT_EQ(op.at(symbols[0].nameRange), "total");
  ASSERT_EQ(symbols[0].children.size(), 3);
  EXPECT_EQ(symbols[0].children[2].detail, "type_fn_attr = cast_signed");
  EXPECT_EQ(op.analysis->entries().at(0).name, "total");
}

TEST(SpecOutline, FoldsAndSelectsAlongTheTree) {
  const Opened op = open({{"- name: widen", "«- name: widen"},
                          {"default_fn: cast_signed", "«default_fn: «cast‸_signed»»»"}});
  EXPECT_THAT(op.analysis->folds(), Contains(op.input.ranges[0]));
  EXPECT_THAT(op.analysis->enclosing(op.cursor()), IsSupersetOf(op.input.ranges));
}

TEST(SpecDecorations, ColourNamesByWhatTheyAre) {
  const Opened op(kOp);
  std::vector<std::pair<std::string, TokenKind>> found;
  for (const SemanticToken& token : op.analysis->tokens(op.all()))
    found.emplace_back(op.at(token.range), token.kind);
  EXPECT_THAT(found, IsSupersetOf<decltype(found)>({{"src", TokenKind::Parameter},
                                                    {"widen", TokenKind::Property},
                                                    {"U", TokenKind::TypeParameter},
                                                    {"add", TokenKind::Function},
                                                    {"reduction", TokenKind::EnumMember},
                                                    {"d0", TokenKind::Variable}}));
}

TEST(SpecDecorations, HintAtWhatYamlLeavesToPosition) {
  const Opened op(kOp);
  std::vector<Edit> edits;
  for (const InlayHint& hint : op.analysis->hints(op.all()))
    edits.push_back(Edit::insert(hint.at, "<" + hint.label + ">"));
  EXPECT_THAT(
      applyEdits(kOp, edits),
      AllOf(HasSubstr("- <src:>affine_map"), HasSubstr("- <dst:>affine_map"),
            HasSubstr("[<d0:>reduction]"), HasSubstr("arg: dst<= dst[] + widen<U>(src[k])>"),
            HasSubstr("widen<= cast_signed>"), HasSubstr("\"src\"<: T>")));
}

TEST(SpecAnalysis, AnswersWithinTheTextWhereverItIsCut) {
  for (size_t size = 0; size <= kOp.size(); size += 7) {
    const Opened op(kOp.take_front(size));
    const Offset end = op.all().end;
    EXPECT_TRUE(op.analysis->complete(end).replaced.touches(end));
    EXPECT_TRUE(op.all().contains(op.analysis->hover(end).value_or(Hover()).range));
    for (const Range range : op.analysis->enclosing(end)) EXPECT_TRUE(op.all().contains(range));
    for (const Range range : op.analysis->folds()) EXPECT_TRUE(op.all().contains(range));
    for (const auto& token : op.analysis->tokens(op.all()))
      EXPECT_TRUE(op.all().contains(token.range));
    for (const auto& hint : op.analysis->hints(op.all())) EXPECT_LE(hint.at, end);
    for (const auto& symbol : op.analysis->symbols())
      EXPECT_TRUE(symbol.range.contains(symbol.nameRange));
  }
}

}  // namespace
}  // namespace oplens::lsp
