#include "core/spec/formula/formula_file.h"

#include <gmock/gmock.h>

#include "core/source/text.h"
#include "core/spec/compare.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"
#include "core/spec/write/convert.h"
#include "tests/support/spec_samples.h"

namespace oplens::test {
namespace {

const FileSettings kFormulas{.language = Language::Formula};

/// Each fault as "«its text» message".
std::vector<std::string> formulaFaults(StringRef text) {
  std::vector<std::string> faults;
  const spec::File file = spec::File::read(text, kFormulas);
  for (const spec::Definition& definition : file.definitions()) {
    for (const spec::Fault& fault : definition.faults) {
      faults.push_back(formatted("«{0}» {1}", fault.range.in(text), fault.message));
    }
  }
  return faults;
}

TEST(FormulaFile, ReadsBackWhatConvertPrints) {
  const FileSettings yaml{.language = Language::Yaml};
  const spec::File before = spec::File::read(kPoolYaml, yaml);
  const std::string formulas = spec::convert(before, spec::Form::Formula, yaml).text;
  EXPECT_TRUE(spec::looksLikeFormulas(formulas));
  const std::string again =
      spec::convert(spec::File::read(formulas, kFormulas), spec::Form::Yaml, yaml).text;
  const spec::File after = spec::File::read(again, yaml);
  ASSERT_EQ(after.definitions().size(), 1U) << formulas;
  EXPECT_TRUE(
      spec::compare(**spec::lower(before.definitions()[0]), **spec::lower(after.definitions()[0]))
          .empty());
}

TEST(FormulaFile, ReadsMetadataAndCommentsAsPeopleSaveThem) {
  const std::string text = kByteOrderMark.str() + withLineBreaks(R"(## Sums.
##
## Größe first.
sum(a: T[N]) -> (s: T[])  # f(x: T)
  s[] += a[n]
  class Total
  defines hasVerifier
  # Not a doc.
  flip(a: T[*]) -> (b: T[*])
b =
negf(a))",
                                                                 "\r\n");
  EXPECT_TRUE(spec::looksLikeFormulas(text));
  EXPECT_THAT(formulaFaults(text), testing::IsEmpty());
  const spec::File file = spec::File::read(text, kFormulas);
  ASSERT_EQ(file.definitions().size(), 2U);
  const auto sum = *spec::lower(file.definitions()[0]);
  EXPECT_EQ(sum->doc, "Sums.\n\nGröße first.");
  EXPECT_THAT(spec::writeFormula(*sum),
              testing::EndsWith("  class Total\n  defines hasVerifier\n"));
  EXPECT_EQ(*file.definitions()[1].className, "FlipOp");
  EXPECT_FALSE(file.definitions()[1].doc);
}

TEST(FormulaFile, LocatesTheFaultsOfEachOp) {
  EXPECT_THAT(
      formulaFaults("f(a: T[*]) -> (b: T[*]) b = a +\n"
                    "g(a: T[*]) -> (b: T[*]) b = sqrtt(a)\n"
                    "h(a: T[*]) -> (b: T[*]) {fun: unray = exp} b = a\n"
                    "i(a: T[*]) -> (b: T[*]) b = a defines hasVerifer\n"
                    "j(a: T[*]) -> (b: T[*]) b = round{up}(a)\n"),
      testing::ElementsAre("«» expected an operand, a number or a call",
                           "«sqrtt» there is no unary function 'sqrtt'; did you mean 'sqrt'?",
                           "«unray» unknown kind of attribute 'unray'; did you mean 'unary'?",
                           "«hasVerifer» unknown flag 'hasVerifer'; did you mean 'hasVerifier'?",
                           "«round{up}(a)» there are no 'round' functions in this format"));
}

TEST(FormulaFile, IsNotMistakenForIr) {
  EXPECT_FALSE(spec::looksLikeFormulas("func.func @f(%a: f32) -> f32"));
  EXPECT_FALSE(spec::looksLikeFormulas("#map = affine_map<(i) -> (i)>\n"));
  EXPECT_FALSE(spec::looksLikeFormulas("test.op() : () -> ()"));
}

}  // namespace
}  // namespace oplens::test
