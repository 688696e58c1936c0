#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

std::string quoted(StringRef value) {
  std::string result = "'";
  for (const char c : value) result.append(c == '\'' ? 2 : 1, c);
  return result + "'";
}

void checkYamlSyntax(const SpecContext& context, Reporter& out) {
  for (const yaml::Document& document : context.file.yaml().documents) {
    if (!document.error) continue;
    const yaml::SyntaxError& error = *document.error;
    Diagnostic& reported = out.report(error.range, error.message);
    if (!error.firstUse.empty()) reported.note(error.firstUse, "first given here");
    if (error.unquoted.empty()) continue;
    // Elsewhere a ': ' more likely means that two entries have come to share a line.
    const yaml::Node* key = document.root->innermostAt(error.unquoted.begin)->key;
    if (!key || (key->value != "scalar_const" && key->value != "doc")) continue;
    reported.fix(Safety::Safe, "Put the value in quotes",
                 Edit::replace(error.unquoted, quoted(error.unquoted.in(context.file.text()))));
  }
}

constexpr Changed kWithYamlSyntax(kRampExample, "'2.0 : f32'", "2.0 : f32");

}  // namespace

extern const Rule kYamlSyntax{
    .name = "yaml-syntax",
    .summary = "The text is not well-formed YAML, repeats a key or uses an alias.",
    .why =
        "Upstream's generator stops at the first such place and builds none of the ops. oplens "
        "goes on at the next document.",
    .fix = "Puts quotes around a typed constant, or a doc that holds ': '.",
    .bad = kWithYamlSyntax.text(),
    .good = kRampExample,
    .checkSpec = checkYamlSyntax,
};

}  // namespace oplens::linter
