#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void checkUnconfiguredFork(const SpecContext& context, Reporter& out) {
  if (!context.fork || context.fork->differsOnlyInTags()) return;
  const std::vector<Note>& declarations = context.fork->declarations;
  Diagnostic& found = out.report(
      declarations.front().range,
      "this file is in a fork of the op format, and is not checked until .oplens.yaml declares the "
      "fork; list the file under 'specs: [{files: ...}]' and give that item the keys in these "
      "notes");
  found.notes = declarations;
}

constexpr Changed kWithAttributeList(kWidenExample, "kind: type, attr_name: convert",
                                     "kind: round, attr_names: [convert]");

}  // namespace

extern const Rule kUnconfiguredFork{
    .name = "unconfigured-fork",
    .summary = "A spec is written in a fork of the format that the configuration does not declare.",
    .why =
        "The fork's own tags, keys and kinds would each be reported as a mistake, and their fixes "
        "would "
        "break the file for its own generator. This one finding takes their place, and its notes "
        "are the keys to add to the file's item of `specs`.",
    .bad = kWithAttributeList.text(),
    .good = kWidenExample,
    .checkSpec = checkUnconfiguredFork,
};

}  // namespace oplens::linter
