#include <random>
#include <string>

#include "core/spec/compare.h"
#include "core/spec/lower.h"
#include "core/spec/write/draft.h"
#include "tests/core/spec/source_checks.h"
#include "tests/support/spec_samples.h"

namespace oplens::spec {
namespace {

using test::kPoolPython;
using test::kPoolYaml;
using test::replaced;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string docEntry(StringRef text) {
  Draft root = Draft::mapping("");
  root.add("doc", Draft::string(text));
  return writeDocument(root).substr(StringRef("---\n").size());
}

TEST(YamlWriter, QuotesAsPyYamlDoes) {
  EXPECT_EQ(docEntry("a, b (it's [so])"), "doc: a, b (it's [so])\n");
  EXPECT_EQ(docEntry("it's: so"), "doc: 'it''s: so'\n");
  for (const std::string text :
       {"", "no", "0x1F", "1.5", "1:30", "2022-02-01", "- a", "a #b", " a"}) {
    EXPECT_EQ(docEntry(text), "doc: '" + text + "'\n");
  }
  EXPECT_EQ(docEntry("1e3"), "doc: 1e3\n");
  EXPECT_EQ(docEntry("é\t😀"), "doc: \"\\xE9\\t\\U0001F600\"\n");
  EXPECT_EQ(docEntry("a \nb"), "doc: \"a \\nb\"\n");
  EXPECT_EQ(docEntry("a\n\n b"), "doc: |-\n  a\n\n   b\n");
  EXPECT_EQ(docEntry(" a\nb\n"), "doc: |2\n   a\n  b\n");
}

TEST(YamlWriter, FoldsAtTheFirstSpacePastColumn80) {
  const std::string word(75, 'x');
  EXPECT_EQ(docEntry(word + " y z"), "doc: " + word + " y\n  z\n");
  EXPECT_EQ(docEntry(word + "x  y"), "doc: " + word + "x  y\n");
  EXPECT_EQ(docEntry("é" + word + " y"), "doc: \"\\xE9" + word + "\\\n  \\ y\"\n");
}

TEST(YamlWriter, WritesAnyStringSoThatItReadsBack) {
  const std::vector<std::string> pieces = {
      " ",  " ", "\n", "word", std::string(30, 'x'), ":", "#", "'", "\"", "\\", "-", "é",
      "\t", "1", "[",  "|"};
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    const size_t choices = 5 + random() % (pieces.size() - 4);
    for (size_t count = random() % 20; count > 0; --count) text += pieces[random() % choices];
    const std::string entry = docEntry(text);
    const yaml::Stream stream = yaml::parse(entry);
    const yaml::Node* doc = stream.documents.at(0).root->find("doc");
    ASSERT_NE(doc, nullptr) << entry;
    ASSERT_EQ(doc->value.str(), text) << entry;
  }
}

TEST(Convert, BringsAnOldGenerationUpToDateAndSaysWhatItMadeUp) {
  const Conversion conversion = converted(test::poolYamlOfLlvm13(), Language::Yaml, Form::Yaml);
  EXPECT_EQ(conversion.text, kPoolYaml.str() + "\n");
  ASSERT_EQ(conversion.warnings.size(), 1U);
  EXPECT_EQ(conversion.warnings[0].message, "'hop' has no default, so it gets [1]");
}

TEST(Convert, PrintsNothingIfAnOpWouldLoseAnEntry) {
  const std::string broken = replaced(replaced(kPoolYaml, "  doc:", "  dock:"), "1d", "2d");
  const Conversion conversion = converted(kPoolYaml.str() + broken, Language::Yaml, Form::Yaml);
  EXPECT_EQ(conversion.text, "");
  EXPECT_THAT(conversion.errors.at(0).message, HasSubstr("dock"));
}

TEST(Convert, WritesOpDslAsAPersonWould) {
  EXPECT_EQ(convertedText(kPoolPython, Language::OpDsl, Form::OpDsl), kPoolPython.str());
}

TEST(Convert, KeepsAnOpThroughOpDsl) {
  const std::pair<StringRef, StringRef> changes[] = {
      {"name: peak_1d", "name: index"},
      {"Peak1DOp", "Other"},
      {": bias", ": D"},
      {"max_signed", "sub"},
      {"(d0 * s1 + d1)", "((d0 * s1 - d1 + 3) mod 4 + d1 ceildiv 2)"},
      {"(s0 * s1 + s2)", "(s0 * s1 + s2 - 1)"},
      {"(d0 * s1 + d1)", "(d1 floordiv (s1 * 2))"},
      {"The bias is", "\"\"\"The \\n bias\" is"},
      {"    The bias", "      The bias"},
      {"structured_op:", "  defines:\n  - hasVerifier\nstructured_op:"},
  };
  for (const auto& [from, to] : changes) {
    const std::string yaml = replaced(kPoolYaml, from, to);
    const std::string python = convertedText(yaml, Language::Yaml, Form::OpDsl);
    EXPECT_EQ(convertedText(python, Language::OpDsl, Form::Yaml),
              convertedText(yaml, Language::Yaml, Form::Yaml))
        << python;
  }
}

TEST(Convert, WritesAConstantSizeAsOpDslTakesIt) {
  const std::string yaml = replaced(kPoolYaml, "-> (s2)", "-> (16)");
  const std::string python = convertedText(yaml, Language::Yaml, Form::OpDsl);
  EXPECT_THAT(python, HasSubstr("TensorDef(V, AffineExprDef.coerce_from(16), "));
  EXPECT_EQ(convertedText(python, Language::OpDsl, Form::Yaml), yaml + "\n");
}

TEST(Convert, SaysWhatOpDslCannotSpell) {
  EXPECT_THAT(
      convertedText(replaced(kPoolYaml, "name: hop", "name: lambda"), Language::Yaml, Form::OpDsl),
      HasSubstr("'lambda' cannot be a parameter"));
  EXPECT_THAT(convertedText(replaced(kPoolYaml, "scalar_arg: O", "scalar_arg: bias"),
                            Language::Yaml, Form::OpDsl),
              HasSubstr("can only reduce"));
}

/// How the sample differs from itself with these changes: each part, then its new formula.
std::vector<std::string> differences(ArrayRef<std::pair<StringRef, StringRef>> changes) {
  std::string text = kPoolYaml.str();
  for (const auto& [from, to] : changes) text = replaced(text, from, to);
  const auto before =
      lower(File::read(kPoolPython, {.language = Language::OpDsl}).definitions()[0]);
  const auto after = lower(File::read(text, {.language = Language::Yaml}).definitions()[0]);
  if (!after) return {after.error().message};
  std::vector<std::string> found;
  for (const Difference& each : compare(**before, **after))
    found.push_back(each.part + ": " + each.after);
  return found;
}

TEST(Compare, IgnoresNumberingAndNames) {
  EXPECT_THAT(differences({}), IsEmpty());
  EXPECT_THAT(differences({{"[s0, s1, s2]", "[s2, unused, s0, s1]"}}), IsEmpty());
  EXPECT_THAT(differences({{"d0 * s1 + d1", "d1 + s1 * d0"}, {"s0 * s1 + s2", "s2 + s1 * s0"}}),
              IsEmpty());
  EXPECT_THAT(
      differences({{": bias", ": shift"}, {"type_var: U", "type_var: Acc"}, {"Finds", "Gets"}}),
      IsEmpty());
}

TEST(Compare, GathersLikeTerms) {
  EXPECT_THAT(differences({{"d0 * s1 + d1", "d1 * 2 + d0 * s1 + 3 - d1 - 3"}}), IsEmpty());
}

TEST(Compare, ShowsEachDifferenceAsAFormula) {
  EXPECT_THAT(differences({{"    - 1\n", "    - 2\n"}}),
              ElementsAre("attribute 'hop': hop[SW] = [2]"));
  EXPECT_THAT(differences({{"d0 * s1 + d1", "d0 + d1 * s1"}}),
              ElementsAre("the indexing of 'I': I[w + k * SW]"));
  EXPECT_THAT(differences({{"(s0 * s1 + s2)", "(s0 + s2)"}}),
              ElementsAre("the shape of 'I': I: T[OW + KW]"));
  EXPECT_THAT(differences({{"type_var: V", "type_var: T"}}),
              ElementsAre("the type of 'K': K: T[KW]"));
  EXPECT_THAT(differences({{"cast_signed", "cast_unsigned"}}),
              ElementsAre(HasSubstr("the body: O[w] = max_signed(O[w], cast_unsigned<U>(")));
  EXPECT_THAT(differences({{"Peak1DOp", "PeakOp"}}), ElementsAre("the class name: PeakOp"));
}

}  // namespace
}  // namespace oplens::spec
