#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// `!Name` and `!<Name>` both give `Name`.
StringRef bareName(StringRef tag) { return tag.ltrim("!<").rtrim('>'); }

void checkTag(const yaml::Node& node, const spec::Schema& schema, StringRef text, Reporter& out) {
  const StringRef tag = node.tag.in(text);
  const bool isYamlsOwn = tag == "!" || tag.starts_with("!!");
  const std::optional<spec::Place> place = schema.placeOf(node);
  // What stands under an unknown key, or has the wrong form, is not judged.
  if (isYamlsOwn || (place ? !node.isMapping() : node.isMapping() || !schema.keyOf(node))) return;
  if (!place && schema.keyOf(node)->type == spec::ValueType::Anything) return;

  const std::string expected = place ? schema.tag(*place) : "";
  if (expected.empty()) {
    const Offset blanks =
        text.substr(node.tag.end).take_while([](char c) { return c == ' '; }).size();
    const bool endsLine = blanks == 0 && text[node.tag.begin - 1] == ' ';
    out.report(node.tag, "no tag belongs here, but this has '{0}'", tag)
        .fix(Safety::Safe, "Remove the tag",
             Edit::erase({node.tag.begin - (endsLine ? 1 : 0), node.tag.end + blanks}));
  } else if (bareName(tag) != bareName(expected)) {
    out.report(node.tag, "the tag of {0} is '{1}', not '{2}'", describe(*place), expected, tag)
        .fix(Safety::Safe, formatted("Change to '{0}'", expected),
             Edit::replace(node.tag, expected));
  }
}

void check(const SpecContext& context, Reporter& out) {
  context.forEachYamlOp([&](const spec::Definition& op) {
    op.node->walk([&](const yaml::Node& node) {
      if (!node.tag.empty()) checkTag(node, *op.schema, context.file.text(), out);
    });
  });
}

const std::string kBad = changed(kRowSumExample, "!LinalgOpConfig", "!LinalgOpConfg");

}  // namespace

extern const Rule kUnknownTag{
    .name = "unknown-tag",
    .severity = Severity::Warning,
    .summary = "A tag is not the one for its place.",
    .why =
        "The generator ignores tags, so a wrong one only misleads readers and other tools. Leaving "
        "tags out is fine.",
    .fix = "Writes the right tag, or removes one where none belongs.",
    .bad = kBad,
    .good = kRowSumExample,
    .checkSpec = check,
};

}  // namespace oplens::linter
