#include "formatter/spec/format_spec.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "core/spec/write/arrange.h"
#include "core/spec/yaml/tree.h"
#include "formatter/spec/same_data.h"
#include "tests/support/spec_samples.h"

namespace oplens::formatter {
namespace {

using test::kPoolYaml;
using test::replaced;

std::string formattedSpec(StringRef text) {
  const Result<std::string> result = formatSpec(text, {});
  return result ? *result : "refused: " + result.error().message;
}

void expectFormat(StringRef before, StringRef after) {
  EXPECT_EQ(formattedSpec(before), after.str());
  EXPECT_EQ(formattedSpec(after), after.str());
}

void expectKept(StringRef text) { EXPECT_EQ(formattedSpec(text), text.str()); }

TEST(FormatSpec, LeavesOpDslsDumpAloneButForTheBlankLastLine) {
  expectFormat(kPoolYaml.str() + "\n", kPoolYaml);
}

TEST(FormatSpec, OrdersKeysAndKeepsUnknownOnesInPlace) {
  expectFormat("metadata: {doc: \"d\", owner: [me], name: 'n'}\n",
               "---\nmetadata:\n  name: n\n  doc: d\n  owner:\n  - me\n");
}

TEST(FormatSpec, KeepsWhatAValueIs) {
  expectKept("--- !Mine\na: '1'\nb: 1\nc: null\nd: 'null'\ne:\nf: []\ng: {}\nh: 0x10\n---\n");
  expectKept("---\na:\n- - 1\n  - 2\n- b: 1\n  c: 2\n-\n");
}

TEST(FormatSpec, AddsNoIndentHintSinceTheGeneratorRefusesIt) {
  expectKept("---\na: \" x\\ny\"\nb: |-\n\n  x\n  y\n");
  expectFormat("a: |4-\n     x\n    y\n", "---\na: |2-\n   x\n  y\n");
}

TEST(FormatSpec, SpacesMapsAndKeepsTheirNames) {
  const std::string head =
      "---\nstructured_op:\n  indexing_maps:\n    static_indexing_maps:\n    - ";
  expectFormat(head + "'affine_map< (i,j)[N]->(-i+2*j-1,(i)mod N,j*-3) >'",
               head + "affine_map<(i, j)[N] -> (-i + 2 * j - 1, (i) mod N, j * -3)>\n");
  expectKept(head + "affine_map<(i)->(i ? 1)>\n");
}

TEST(FormatSpec, MovesCommentsWithTheirEntries) {
  expectFormat(R"(# License.

# About the op.
---   # on the marker
metadata:
    # about the doc
    doc: |- # on the header
        One.
        # Not a comment.
    defines: [a, b] # about both
    name:   n #beside
    # closes the metadata
structured_op:
    iterator_types: [
       parallel, # rows
       # columns
       reduction]
# The end.
)",
               R"(# License.

# About the op.
---  # on the marker
metadata:
  name: n  #beside
  # closes the metadata
  # about the doc
  doc: |-  # on the header
    One.
    # Not a comment.
  defines:  # about both
  - a
  - b
structured_op:
  iterator_types:
  - parallel  # rows
  # columns
  - reduction
# The end.
)");
}

TEST(FormatSpec, ObeysOffAndOn) {
  expectFormat("a:   1\n# oplens: fmt off\nb:   [1,  2]\n\nc:   'x'\n# oplens: fmt on\nd:   4\n",
               "---\na: 1\n# oplens: fmt off\nb:   [1,  2]\n\nc:   'x'\n# oplens: fmt on\nd: 4\n");
  expectKept("# oplens: fmt off\n\n---\na:   {b: 1}\n\n---\nc:   2\n");
  expectKept("---\na:\n    # oplens: fmt off\n    -   1\n    -   2\n");
}

TEST(FormatSpec, KeepsADirectiveBeforeWhatItIsAbout) {
  expectFormat("metadata:\n  doc: d\n  name: n\n  # oplens: ignore\n  # and why\nextra: 1\n",
               "---\nmetadata:\n  name: n\n  doc: d\n# oplens: ignore\n# and why\nextra: 1\n");
}

TEST(FormatSpec, ShiftsAKeptEntryWithItsNeighbours) {
  expectFormat("a:\n    b:   1\n    # oplens: fmt off\n    c:   [1,\n          2]\n",
               "---\na:\n  b: 1\n  # oplens: fmt off\n  c:   [1,\n        2]\n");
}

TEST(FormatSpec, KeepsLineEndsAndTheByteOrderMark) {
  const std::string saved = kByteOrderMark.str() + withLineBreaks(kPoolYaml, "\r\n");
  expectFormat(replaced(saved, "name: ", "name:   "), saved);
}

TEST(FormatSpec, RefusesWhatDoesNotParse) {
  for (const char* text : {"a: 'open\n", "a: [1, 2\n", "---\n[a],\n", "a: &x {b: *x}\n"}) {
    EXPECT_FALSE(formatSpec(text, {})) << text;
  }
}

TEST(FormatSpec, RefusesToDropADirective) {
  EXPECT_THAT(formattedSpec("%YAML 1.2\n---\na: 1\n"), testing::HasSubstr("directive"));
  EXPECT_THAT(formattedSpec("%TAG ! tag:x,2020:\n--- !A\na: 1\n"), testing::HasSubstr("directive"));
  expectKept("---\na: |-\n  %YAML\n  x\n");
}

TEST(SameData, NoticesAnyChangeButLayout) {
  const auto changed = [](StringRef before, StringRef after) {
    return firstChangedDocument(before, after, 1).has_value();
  };
  EXPECT_FALSE(
      changed("{a: 'affine_map<(i)->(i)>', b: [x]}", "b:\n- x\na: affine_map<(i) -> (i)>"));
  EXPECT_TRUE(changed("a: [x, y]", "a: [y, x]"));
  EXPECT_TRUE(changed("a: x\nb: y", "a: y\nb: x"));
  EXPECT_TRUE(changed("a: null", "a: 'null'"));
  EXPECT_TRUE(changed("a: !T {b: 1}", "a: {b: 1}"));
  EXPECT_TRUE(changed("a: affine_map<(i mod j)>", "a: affine_map<(imod j)>"));
  EXPECT_TRUE(changed("a: 1", "a: 1\n---\nb: 2"));
  EXPECT_TRUE(changed("[a],", "[a],"));
}

/// Writes a tree again with random key order, indents, quotes, styles and blank lines. Each entry
/// named `kind` takes along the comments that `withComments` gives it.
class Scrambler {
 public:
  Scrambler(StringRef text, unsigned seed) : text_(text), random_(seed) {}

  std::string value(const yaml::Node& node, size_t indent) {
    const std::string tag = " " + node.tag.in(text_).str() + spaces();
    if (node.isScalar()) return tag + scalar(node, false) + "\n";
    if (!node.range.in(text_).contains("kind") && random_() % 3 == 0)
      return " " + flow(node) + "\n";
    std::string out = tag + "\n";
    for (const yaml::Node* child : shuffled(node)) {
      const std::string margin(indent, ' ');
      const size_t deeper = indent + (child->isSequence() && child->key ? 0 : 2) + random_() % 4;
      if (random_() % 4 == 0) out += "\n";
      if (child->key && child->key->value == "kind") {
        out += margin + "# above\n" + margin + "kind: " + scalar(*child, false) + " # beside\n";
      } else {
        out += margin + (child->key ? child->key->value.str() + ":" : "-") + value(*child, deeper);
      }
    }
    return out;
  }

  static std::string withComments(StringRef text) {
    std::string out;
    for (const StringRef line : llvm::split(text.rtrim(), '\n')) {
      const bool isKind = line.ltrim().starts_with("kind:");
      if (isKind) out += indentAt(line, 0).str() + "# above\n";
      out += line.str() + (isKind ? "  # beside\n" : "\n");
    }
    return out;
  }

 private:
  std::string spaces() { return std::string(random_() % 3, ' '); }

  std::vector<const yaml::Node*> shuffled(const yaml::Node& node) {
    std::vector<const yaml::Node*> children = node.children;
    if (node.isMapping()) std::shuffle(children.begin(), children.end(), random_);
    return children;
  }

  std::string scalar(const yaml::Node& node, bool inFlow) {
    std::string text = node.value.str();
    if (llvm::all_of(text, llvm::isDigit)) return text;
    if (node.value.contains('\n')) return '"' + replaced(text, "\n", "\\n") + '"';
    const auto tokens = spec::mapTokens(node.value);
    if (tokens) text.clear();
    for (const StringRef token : tokens.value_or(std::vector<StringRef>()))
      text += token.str() + spaces();
    const std::string quote = random_() % 2 == 0 ? "'" : inFlow || random_() % 2 == 0 ? "\"" : "";
    return quote + text + quote;
  }

  std::string flow(const yaml::Node& node) {
    if (node.isScalar()) return scalar(node, true);
    std::vector<std::string> items;
    for (const yaml::Node* child : shuffled(node)) {
      items.push_back((child->key ? child->key->value.str() + ": " : "") + flow(*child));
    }
    const std::string inside = llvm::join(items, "," + spaces());
    return node.tag.in(text_).str() +
           (node.isMapping() ? " {" + inside + "}" : " [" + inside + "]");
  }

  StringRef text_;
  std::mt19937 random_;
};

TEST(FormatSpec, FormatsEveryScrambledLayoutToOneResultThatSettles) {
  const yaml::Stream stream = yaml::parse(kPoolYaml);
  const std::string expected = Scrambler::withComments(kPoolYaml);
  expectKept(expected);
  for (unsigned seed = 0; seed < 40; ++seed) {
    const std::string scrambled =
        "---" + Scrambler(kPoolYaml, seed).value(*stream.documents[0].root, 0);
    ASSERT_EQ(formattedSpec(scrambled), expected) << scrambled;
  }
}

}  // namespace
}  // namespace oplens::formatter
