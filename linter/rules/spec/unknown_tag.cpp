#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// `!Name` and `!<Name>` both give `Name`.
StringRef bareName(StringRef tag) { return tag.ltrim("!<").rtrim('>'); }

/// What stands under an unknown key, or has the wrong form, is not judged.
class TagChecker {
 public:
  TagChecker(const spec::Schema& schema, StringRef text, Reporter& out)
      : schema_(schema), text_(text), out_(out) {}

  void checkMapping(const yaml::Node& node, spec::Place place) {
    if (!node.isMapping()) return;
    if (!node.tag.empty()) checkTag(node, place);
    for (const yaml::Node* value : node.children) {
      const spec::Key* key = schema_.findKey(place, value->key->value);
      if (!key || key->type == spec::ValueType::Anything) continue;
      if (!key->isList) {
        checkValue(*value, *key);
      } else if (value->isSequence()) {
        refuseTag(*value);
        for (const yaml::Node* item : value->children) checkValue(*item, *key);
      }
    }
  }

 private:
  bool hasOwnTag(const yaml::Node& node) const {
    const StringRef tag = node.tag.in(text_);
    return tag.size() > 1 && !tag.starts_with("!!");
  }

  void checkValue(const yaml::Node& node, const spec::Key& key) {
    if (key.type == spec::ValueType::Mapping) {
      checkMapping(node, key.inner);
    } else if (node.isScalar()) {
      refuseTag(node);
    }
  }

  void checkTag(const yaml::Node& node, spec::Place place) {
    const StringRef tag = node.tag.in(text_);
    const std::string& expected = schema_.tag(place);
    if (expected.empty()) {
      refuseTag(node);
    } else if (tag != expected && hasOwnTag(node) && bareName(tag) != bareName(expected)) {
      out_.report(node.tag, "the tag of {0} is '{1}', not '{2}'", describe(place), expected, tag)
          .fix(Safety::Safe, formatted("Change to '{0}'", expected),
               Edit::replace(node.tag, expected));
    }
  }

  void refuseTag(const yaml::Node& node) {
    if (!hasOwnTag(node)) return;
    const Offset blanks =
        text_.substr(node.tag.end).take_while([](char c) { return c == ' '; }).size();
    const bool endsLine = blanks == 0 && text_[node.tag.begin - 1] == ' ';
    out_.report(node.tag, "no tag belongs here, but this has '{0}'", node.tag.in(text_))
        .fix(Safety::Safe, "Remove the tag",
             Edit::erase({node.tag.begin - (endsLine ? 1 : 0), node.tag.end + blanks}));
  }

  const spec::Schema& schema_;
  StringRef text_;
  Reporter& out_;
};

void check(const SpecContext& context, Reporter& out) {
  context.forEachYamlOp([&](const spec::Definition& op) {
    TagChecker(*op.schema, context.file.text(), out).checkMapping(*op.node, spec::Place::Document);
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
