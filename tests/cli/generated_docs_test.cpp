// The pages that are made from the records of rules and commands. `./dev docs` writes them.
#include <cstdlib>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/help.h"
#include "core/source/diff.h"
#include "linter/rule.h"
#include "tests/support/project.h"
#include "workspace/config.h"
#include "workspace/file_io.h"

namespace oplens::test {
namespace {

using Json = nlohmann::ordered_json;
using linter::Rule;

constexpr const char* kSchema = "docs/oplens.schema.json";
constexpr const char* kNotice = "<!-- Made by `./dev docs`: edit the records, not this page. -->\n";

void expectCurrent(const char* name, const std::string& text) {
  if (std::getenv("OPLENS_UPDATE_DOCS") != nullptr) {
    ASSERT_FALSE(workspace::writeFile(sourcePath(name), text));
  }
  const std::string diff = unifiedDiff(name, readWholeFile(sourcePath(name)), text);
  EXPECT_TRUE(diff.empty()) << "stale; run ./dev docs\n" << diff;
}

/// Outside code spans, `<` would open a tag and `|` end a cell.
std::string prose(StringRef text) {
  std::string escaped;
  bool inCode = false;
  for (const char c : text) {
    inCode ^= c == '`';
    if (!inCode && StringRef("<|*").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string ruleTable(StringRef title, ArrayRef<const Rule*> rules) {
  std::string text =
      formatted("\n## {0}\n\n| Rule | Severity | Fix | Reports |\n|---|---|---|---|\n", title);
  for (const Rule* rule : rules) {
    text += formatted("| [`{0}`](#{0}) | {1} | {2} | {3} |\n", rule->name, nameOf(rule->severity),
                      rule->fix.empty() ? "" : "yes", prose(rule->summary));
  }
  return text;
}

/// A spec's example is long and its fault is small, so the page shows only the mending.
std::string ruleExample(const Rule& rule) {
  const std::string diff = unifiedDiff("", rule.bad, rule.good);
  std::string text = "\n";
  if (rule.exampleRelease)
    text += formatted("With `--llvm {0}`:\n\n", nameOf(*rule.exampleRelease));
  if (!rule.exampleSource.empty()) {
    text += formatted("With this source:\n\n```python\n{0}```\n\n", rule.exampleSource);
  }
  text += "```diff\n";
  for (const StringRef line : llvm::drop_begin(llvm::split(StringRef(diff).rtrim('\n'), '\n'), 3)) {
    text += line.starts_with("@@") ? " ...\n" : line.rtrim().str() + "\n";
  }
  return text + "```\n";
}

TEST(GeneratedDocs, Rules) {
  std::string page = kNotice;
  page +=
      "# Rules\n\nAn **error** is what upstream refuses, crashes on or turns into a wrong op. A "
      "**warning** is legal, and\nprobably not what was meant. [The "
      "configuration](configuration.md) "
      "sets levels and silences findings.\nEach example goes from bad (`-`) to good (`+`); `oplens "
      "explain RULE` prints both whole.\n";
  page += ruleTable("Op specs", linter::specRules()) + ruleTable("IR", linter::irRules());
  page += "\n## The rules one by one\n";
  for (const Rule* rule : linter::allRules()) {
    page +=
        formatted("\n### {0}\n\n{1}\n\n{2}\n", rule->name, prose(rule->summary), prose(rule->why));
    if (!rule->fix.empty()) page += "\nQuick fix: " + prose(rule->fix) + "\n";
    page += ruleExample(*rule);
  }
  expectCurrent("docs/rules.md", page);
}

TEST(GeneratedDocs, Commands) {
  const std::vector<cli::Command> commands = cli::allCommands();
  std::string page = kNotice;
  page +=
      "# Commands\n\nResults go to standard output. Colour is used only on a terminal, and never "
      "with `NO_COLOR`.\nOf the exit statuses, 2 wins over 1.\n";
  page += "\n```text\n" + cli::overview(commands) + "```\n";
  for (const cli::Command& command : commands) {
    page += formatted("\n## {0}\n\n```text\n{1}```\n", command.name, cli::helpFor(command));
  }
  expectCurrent("docs/commands.md", page);
}

TEST(GeneratedDocs, SchemaListsTheRulesAndReleases) {
  Json schema = Json::parse(readWholeFile(sourcePath(kSchema)));
  Json& rules = schema["definitions"]["rules"]["propertyNames"]["enum"] = Json::array();
  for (const StringRef name : linter::ruleNames()) rules.push_back(name.str());
  Json& releases = schema["definitions"]["release"]["anyOf"][0]["enum"] = Json::array();
  for (const StringRef name : workspace::targetNames()) {
    if (unsigned number = 0; !name.getAsInteger(10, number)) releases.push_back(number);
    releases.push_back(name.str());
  }
  expectCurrent(kSchema, schema.dump(2) + "\n");
}

/// Asks the reader for its keys at each fixed mapping of the schema. `yaml` has a `@` there.
void expectSameKeys(const Json& node, const std::string& yaml) {
  const auto [before, after] = StringRef(yaml).split('@');
  const auto with = [before, after](const std::string& inner) {
    return before.str() + inner + after.str();
  };
  if (node.contains("items")) expectSameKeys(node["items"], with("[@]"));
  if (node.value("additionalProperties", Json()).is_object()) {
    expectSameKeys(node["additionalProperties"], with("{name: @}"));
  }
  if (!node.contains("properties")) return;

  const auto config = workspace::parseConfig("/.oplens.yaml", with("{zzzzzzzzzz: 0}"), {});
  ASSERT_FALSE(config) << yaml;
  const StringRef expected = StringRef(config.error().message).split("expected").second;
  EXPECT_EQ(expected.count('\'') / 2, node["properties"].size()) << yaml << expected.str();
  for (const auto& [key, value] : node["properties"].items()) {
    EXPECT_TRUE(expected.contains("'" + key + "'")) << key << " in " << yaml;
    expectSameKeys(value, with("{" + key + ": @}"));
  }
}

TEST(Schema, HasTheKeysThatTheReaderHas) {
  expectSameKeys(Json::parse(readWholeFile(sourcePath(kSchema))), "@");
}

}  // namespace
}  // namespace oplens::test
