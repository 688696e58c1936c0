#include "core/source/text.h"

#include <gtest/gtest.h>

#include "tests/support/marked_text.h"

namespace oplens {
namespace {

std::string linesOf(StringRef marked) {
  const test::MarkedText source(marked);
  return wholeLines(source.text, source.ranges[0]).in(source.text).str();
}

std::string suggestion(StringRef word, ArrayRef<StringRef> candidates) {
  return nearMatch(word, candidates).value_or("").str();
}

TEST(Text, WholeLinesTakeTheirBreak) {
  EXPECT_EQ(linesOf("a\r\nb«c\r\nd»e\r\nf"), "bc\r\nde\r\n");
  EXPECT_EQ(linesOf("a\r\n«b\r\n»c"), "b\r\n");
  EXPECT_EQ(linesOf("a\nb«»"), "b");
}

TEST(Text, RespellsLineBreaks) {
  EXPECT_EQ(withLineBreaks("a\nb\r\nc", "\r\n"), "a\r\nb\r\nc");
  EXPECT_EQ(lineBreakOf("a\r\nb\n"), "\r\n");
  EXPECT_EQ(lineBreakOf("a"), "\n");
}

TEST(Text, SuggestsTheOneNearestName) {
  EXPECT_EQ(suggestion("csat", {"cast", "fun"}), "cast") << "a swap is one edit";
  EXPECT_EQ(suggestion("Strides", {"strides", "stride"}), "strides");
  EXPECT_EQ(suggestion("mix", {"min", "max"}), "") << "a tie";
  EXPECT_EQ(suggestion("abc", {"axy"}), "");
}

TEST(Text, PrintableEscapesControlsAndStrayBytes) {
  EXPECT_EQ(printable("é\x1B[2J\n\xFF\xC2\x9B"), R"(é\x1B[2J\x0A\xFF\xC2\x9B)");
}

TEST(Text, WordsLists) {
  EXPECT_EQ(counted(1, "input") + ", " + counted(0, "index", "indices"), "1 input, 0 indices");
  EXPECT_EQ(quotedList({"a", "b", "c"}), "'a', 'b' or 'c'");
}

}  // namespace
}  // namespace oplens
