// What must hold for every rule's record, in every style and generation.
#include <memory>
#include <random>

#include <gmock/gmock.h>

#include "core/source/text.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "linter/rule.h"
#include "tests/linter/spec/spec_testing.h"

namespace oplens::test {
namespace {

using linter::Rule;
using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

std::vector<std::string> commentsOf(StringRef text) {
  std::vector<std::string> comments;
  for (const Range comment : yaml::parse(text).comments) comments.push_back(comment.in(text).str());
  return comments;
}

void expectFindsAndMends(StringRef rule, StringRef text, bool hasFix,
                         const FileSettings& settings = kYaml) {
  SCOPED_TRACE(text.str());
  EXPECT_THAT(specRulesIn(text, settings), ElementsAre(rule.str()));
  const std::string fixed = afterSpecFix(text, settings);
  ASSERT_EQ(fixed != text, hasFix);
  if (!hasFix) return;
  expectCleanSpec(fixed, settings);
  EXPECT_THAT(commentsOf(fixed), UnorderedElementsAreArray(commentsOf(text))) << fixed;
  EXPECT_EQ(withLineBreaks(fixed, lineBreakOf(text)), fixed);
}

FileSettings exampleSettings(const Rule& rule) {
  FileSettings settings{.language = rule.exampleLanguage.value_or(Language::Yaml)};
  if (rule.exampleSource.empty()) return settings;
  const spec::File source = spec::File::read(rule.exampleSource, {.language = Language::OpDsl});
  settings.source = std::make_shared<const SpecSource>(
      SpecSource{.path = "ops.py", .ops = {*spec::lower(source.definitions().front())}});
  return settings;
}

TEST(SpecExamples, HoldInEveryStyle) {
  for (const Rule* rule : linter::specRules()) {
    const FileSettings settings = exampleSettings(*rule);
    expectCleanSpec(rule->good, settings);
    expectFindsAndMends(rule->name, rule->bad, !rule->fix.empty(), settings);
    if (rule->name == "yaml-syntax" || settings.language != Language::Yaml) continue;
    for (const std::string& text : restyled(rule->bad)) {
      expectFindsAndMends(rule->name, text, !rule->fix.empty(), settings);
    }
  }
}

TEST(SpecExamples, FixesSpeakEachGeneration) {
  for (const SpecGeneration& generation : kSpecGenerations) {
    const std::string op = generation.op();
    const SpecGeneration& other = kSpecGenerations[generation.name == "2021" ? 4 : 0];
    const std::string output = StringRef(op).split("- {name: dst").second.split('\n').first.str();
    const std::pair<StringRef, std::string> cases[] = {
        {"missing-cast", edited(op, {{generation.conversion(), "scalar_arg: src"}})},
        {"unknown-key", edited(op, {{generation.classKey, other.classKey}})},
        {"unknown-key", edited(op, {{generation.shapeKey, other.shapeKey}})},
        {"invalid-value",
         edited(op, {{generation.input.split(' ').second, other.input.split(' ').second}})},
        {"unknown-fn",
         edited(op, {{"fn_name: add",
                      generation.name == "llvm15" ? "fn_name: max" : "fn_name: max_signed"}})},
        {"operand-order", edited(op, {{"  - {name: dst" + output + "\n", ""},
                                      {"args:\n", "args:\n  - {name: dst" + output + "\n"},
                                      {"(d0)>', 'affine_map<(d0)[s0] -> ()",
                                       "()>', 'affine_map<(d0)[s0] -> (d0)"}})},
    };
    for (const auto& [rule, text] : cases) {
      const std::vector<std::string> styles = restyled(text);
      for (const std::string& styled : {styles[3], styles[4]})
        expectFindsAndMends(rule, styled, true);
    }
  }
}

// Whatever is left after lines are lost, doubled or cut, reading, fixing and lowering get through
// it, and no fix breaks the syntax.
TEST(SpecExamples, SurviveRandomDamage) {
  std::mt19937 random(7);
  for (const StringRef example : {linter::kWidenExample, linter::kRowSumExample,
                                  linter::kSampleExample, linter::kRampExample}) {
    const std::string block = restyled(example).front();
    for (int round = 0; round < 100; ++round) {
      std::string text = block;
      for (unsigned count = 1 + random() % 2; count > 0; --count) {
        const Range line = wholeLines(text, Range::at(random() % text.size()));
        const std::string other =
            wholeLines(block, Range::at(random() % block.size())).in(block).str();
        const std::string choices[] = {
            "", other, other + line.in(text).str(),
            line.in(text).take_front(random() % line.size()).str() + "\n"};
        text.replace(line.begin, line.size(), choices[random() % std::size(choices)]);
      }
      for (const spec::File file = spec::File::read(text, kYaml);
           const auto& op : file.definitions()) {
        EXPECT_TRUE(spec::lower(op) || !op.faults.empty()) << text;
      }
      EXPECT_EQ(linter::fixAll(text, kYaml, Safety::Unsafe).trouble, "") << text;
    }
  }
}

}  // namespace
}  // namespace oplens::test
