#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// `!Name` and `!<Name>` both give `Name`.
StringRef bareName(StringRef tag) { return tag.ltrim("!<").rtrim('>'); }

void refuseTag(Range tag, StringRef text, Reporter& out) {
  const Offset blanks = text.substr(tag.end).take_while([](char c) { return c == ' '; }).size();
  const bool endsLine = blanks == 0 && text.take_front(tag.begin).ends_with(" ");
  out.report(tag, "no tag belongs here, but this has '{0}'", tag.in(text))
      .fix(Safety::Safe, "Remove the tag",
           Edit::erase({tag.begin - (endsLine ? 1 : 0), tag.end + blanks}));
}

void checkTag(const spec::OddTag& odd, const spec::Schema& schema, StringRef text, Reporter& out) {
  const StringRef tag = odd.range.in(text);
  const bool isYamlsOwn = tag == "!" || tag.starts_with("!!");
  if (isYamlsOwn) return;
  if (!odd.place || schema.tag(*odd.place).empty()) {
    refuseTag(odd.range, text, out);
    return;
  }
  const std::string& expected = schema.tag(*odd.place);
  if (bareName(tag) == bareName(expected)) return;
  out.report(odd.range, "the tag of {0} is '{1}', not '{2}'", describe(*odd.place), expected, tag)
      .fix(Safety::Safe, formatted("Change to '{0}'", expected),
           Edit::replace(odd.range, expected));
}

void checkUnknownTag(const SpecContext& context, Reporter& out) {
  if (context.fork && context.fork->hasOwnTags) {
    if (!context.fork->differsOnlyInTags()) return;
    const Note& prefix = context.fork->declarations.front();
    out.report(prefix.range,
               "these tags are a fork's; add '{0}' to this file's item of 'specs' in .oplens.yaml",
               prefix.message);
    return;
  }
  context.forEachYamlOp([&](const spec::Definition& op) {
    for (const spec::OddTag& odd : op.oddTags) checkTag(odd, *op.schema, context.file.text(), out);
  });
}

constexpr Changed kWithUnknownTag(kRowSumExample, "!LinalgOpConfig", "!LinalgOpConfg");

}  // namespace

extern const Rule kUnknownTag{
    .name = "unknown-tag",
    .severity = Severity::Warning,
    .summary = "A tag is not the one for its place.",
    .why =
        "The generator ignores tags, so a wrong one only misleads readers and other tools. Leaving "
        "tags out is fine.",
    .fix = "Writes the right tag, or removes one where none belongs.",
    .bad = kWithUnknownTag.text(),
    .good = kRowSumExample,
    .checkSpec = checkUnknownTag,
};

}  // namespace oplens::linter
