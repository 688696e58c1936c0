#include <random>

#include <gmock/gmock.h>

#include "core/source/limits.h"
#include "core/source/text.h"
#include "core/spec/file.h"
#include "core/spec/yaml/tree.h"
#include "tests/support/marked_text.h"

namespace oplens::yaml {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string shapeOf(const Node& node) {
  if (node.isNull()) return "~";
  if (node.isScalar()) return node.value.str();
  std::string inner;
  for (const Node* child : node.children) {
    EXPECT_EQ(child->parent, &node);
    if (!inner.empty()) inner += ",";
    inner += (child->key ? child->key->value.str() + ":" : "") + shapeOf(*child);
  }
  return node.isMapping() ? "{" + inner + "}" : "[" + inner + "]";
}

std::string read(StringRef text) {
  std::string shapes;
  for (const Stream stream = parse(text); const Document& document : stream.documents) {
    shapes += (document.error ? "error" : shapeOf(*document.root)) + ";";
  }
  return shapes;
}

void expectError(StringRef marked, StringRef message) {
  const test::MarkedText input(marked);
  const Stream stream = parse(input.text);
  const std::optional<SyntaxError>& error = stream.documents.at(0).error;
  ASSERT_TRUE(error) << marked.str();
  EXPECT_EQ(test::withMarks(input.text, {error->range}), marked);
  EXPECT_THAT(error->message, HasSubstr(message.str()));
}

TEST(Yaml, ReadsEveryStyleAlike) {
  for (const StringRef text :
       {"a:\n- x\n- b: y z\n", "a:\n  - x\n  - b: y\n      z", "{a: [x, b: y z,]}",
        R"({"a":["x",{"b":"y z"}]})", "a: !t\r\n- &n 'x'\r\n- b: >-\r\n    y\r\n    z\r\n",
        "\xEF\xBB\xBF%YAML 1.2\n---\n? a\n: [x, {b: y z}]\n...\n", "a:\r- x\r- b: y z\r"}) {
    EXPECT_EQ(read(text), "{a:[x,{b:y z}]};") << text.str();
  }
}

TEST(Yaml, SplitsDocuments) {
  EXPECT_EQ(read(""), "");
  EXPECT_EQ(read("# only this\n"), "");
  EXPECT_EQ(read("a: b\n--- !t\n--- [c]\n...\nd\n---"), "{a:b};~;[c];d;~;");
  EXPECT_EQ(read("a: 'open\n---\nb: c\n---\n[d\n---\ne"), "error;{b:c};error;e;");
}

TEST(Yaml, ATagOrDashWithNoValueDoesNotSwallowWhatFollows) {
  EXPECT_EQ(read("a: !t\nb: c\n"), "{a:~,b:c};");
  EXPECT_EQ(read("a:\n- !t\n-\n- x\n- !t\nb: c\nd: e"), "{a:[~,~,x,~],b:c,d:e};");
  EXPECT_EQ(read("a:\n  - !t\n  - x\n"), "{a:[~,x]};");
}

TEST(Yaml, CountsAnIndentDigitFromItsKey) {
  EXPECT_EQ(read("a:\n  b: |2- # c\n     x\n    y\n  d: e\n"), "{a:{b: x\ny,d:e}};");
}

TEST(Yaml, PlacesSlotsTagsAndComments) {
  const test::MarkedText input(
      "«# one»\na: «!t» «# two»\n  «- b: 'x # y'» «# three»\n  «- [c, «# four»\n    d]»\n"
      "e: |- «# five»\n  # text\n«# six»");
  const Stream stream = parse(input.text);
  const Node& list = *stream.documents[0].root->find("a");
  const std::vector<Range>& at = input.ranges;
  EXPECT_EQ(list.tag, at[1]);
  EXPECT_EQ(list.children[0]->slot, at[3]);
  EXPECT_EQ(list.children[1]->slot, at[5]);
  EXPECT_THAT(stream.comments, ElementsAre(at[0], at[2], at[4], at[6], at[7], at[8]));
}

TEST(Yaml, FindsAWordInAFoldedValue) {
  for (const StringRef marked : {"a: one\r\n  two «three» four", "a: 'one''s\n  «three»'",
                                 "a: >- # three\n  one\n  «three»\n", "a: \"«one\\ttwo three»\""}) {
    const test::MarkedText input(marked);
    const Stream stream = parse(input.text);
    const Node& node = *stream.documents[0].root->find("a");
    EXPECT_EQ(node.sourceOf(Range::at(node.value.find("three"), 5), input.text), input.ranges[0]);
  }
}

TEST(Yaml, SaysWhatIsWrongAndWhere) {
  expectError("a: b\n«a»: c\n", "repeated");
  expectError("a: &x b\nc: «*x»\n", "aliases");
  expectError("a: «7 : i64»  # c\n", "needs quotes");
  expectError("{a: «7 : i64», b: c}", "needs quotes");
  expectError("a: b\n  «c»: d\n", "indentation");
  expectError("a:\n    b: c\n  «d:» e\n", "indentation");
  expectError("a:\n- b\n «c»: d\n", "indentation");
  expectError("a: b\n«c»\nd: e\n", "expected ':'");
  expectError("a: «'b»\nc: d\n", "never closed");
  expectError("a: «[»b, c\n", "never closed");
  expectError("a: [b,«,» c]\n", "one too many");
  expectError("[a]«,»\n", "out of place");
  expectError("a: [«affine_map<(i», j) -> (i)>]\n", "needs quotes");
  expectError("a:\n«\t»b: c\n\td: e\n", "tabs");
  expectError("a:\n  b:«\u00A0»c\n  d: e\n", "no-break space");
  expectError("«[a]»: b\n", "must be a word");
  expectError("a: b # caf«\xE9»\n", "UTF-8");
  expectError(StringRef("\xFF\xFE"
                        "a«\0»",
                        8),
              "UTF-8");
}

TEST(Yaml, RefusesHostileInputWithOneError) {
  constexpr size_t kCount = 200'000;
  std::string dashes;
  for (size_t i = 0; i < kCount; ++i) dashes += "- ";
  for (const std::string& text : {"a: " + std::string(kCount, '['), std::string(kCount, '{'),
                                  dashes, "[a" + std::string(kCount, ',') + "]"}) {
    EXPECT_EQ(read(text), "error;");
  }
  const std::string deepest = std::string(kMaxNesting, '[') + std::string(kMaxNesting, ']');
  EXPECT_EQ(read(deepest), deepest + ";");
}

void expectNested(const Node& node, StringRef text) {
  ASSERT_LE(node.range.begin, node.range.end) << text.str();
  ASSERT_TRUE(node.slot.contains(node.range) && node.slot.end <= text.size()) << text.str();
  for (const Node* child : node.children) {
    ASSERT_TRUE(node.range.contains(child->slot)) << text.str();
    ASSERT_EQ(child->key != nullptr, node.isMapping()) << text.str();
    expectNested(*child, text);
  }
}

TEST(Yaml, RangesNestInAnyJumbleOfTokens) {
  constexpr StringRef kPieces[] = {"a",  "b: ", "c:", "- ",  "-",  "\n",  "\n  ",    " ",
                                   "[",  "]",   "{",  "}",   ",",  "!t ", "'",       "\"",
                                   "#c", "|-",  "? ", "&x ", "*x", ":",   "\n---\n", "|2\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000 && !HasFailure(); ++round) {
    std::string text;
    for (unsigned count = random() % 14; count > 0; --count) {
      text += kPieces[random() % std::size(kPieces)];
    }
    const Stream stream = parse(text);
    for (const Document& document : stream.documents) expectNested(*document.root, text);
    EXPECT_TRUE(llvm::is_sorted(stream.comments)) << text;
  }
}

TEST(LooksLikeSpec, GoesByTagsAndKeys) {
  for (const StringRef text : {"--- !LinalgOpConfig\n[", "\xEF\xBB\xBF--- !LinalgOpConfig\r\n",
                               "metadata: {}\nstructured_op:\n", R"({"a":1,"structured_op":{}})",
                               "--- !MyOpConfig\nmetadata: !MyOpMetadata\n"}) {
    EXPECT_TRUE(spec::looksLikeSpec(text)) << text.str();
  }
  for (const StringRef text : {"metadata:\n  name: pod\n", "# structured_op: see docs\n",
                               "run: grep structured_op: a.yaml\n", "a: no !LinalgOpConfig here"}) {
    EXPECT_FALSE(spec::looksLikeSpec(text)) << text.str();
  }
}

}  // namespace
}  // namespace oplens::yaml
