#include "core/source/diff.h"

#include <array>
#include <random>

#include <gtest/gtest.h>

namespace oplens {
namespace {

TEST(Diff, PrintsHunksWithContext) {
  EXPECT_EQ(
      unifiedDiff("f", "1\n2\n3\n4\n5\n6\n7\n8\n9\nend", "one\n2\n3\n4\n5\n6\n7\n8\n9\nend\n"),
      "--- f\n+++ f\n"
      "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n"
      "@@ -7,4 +7,4 @@\n 7\n 8\n 9\n-end\n\\ No newline at end of file\n+end\n");
  EXPECT_EQ(unifiedDiff("f", "", "a\n"), "--- f\n+++ f\n@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(unifiedDiff("f", "a", "a"), "");
}

TEST(Diff, EditsAreShortAndKeepCharactersWhole) {
  EXPECT_EQ(editsBetween("a\nx=1\n", "a\nx =1\n"), std::vector{Edit::insert(3, " ")});
  EXPECT_EQ(editsBetween("é\n", "è\n"), std::vector{Edit::replace({0, 2}, "è")});
  EXPECT_EQ(editsBetween("a\r\n", "a\n"), std::vector{Edit::replace({1, 3}, "\n")});
}

TEST(Diff, EditsAlwaysGiveTheNewText) {
  std::mt19937 random(1);
  const auto text = [&](unsigned most) {
    constexpr std::array kPieces{"a\n", "b\n", "é", "\r\n", "c", "d\n"};
    std::string made;
    for (unsigned n = random() % most; n > 0; --n) made += kPieces[random() % kPieces.size()];
    return made;
  };
  for (int round = 0; round < 300; ++round) {
    // The long ones pass the cost at which the search starts afresh.
    const unsigned most = round % 100 == 0 ? 3000 : 20;
    const std::string before = text(most);
    const std::string after = text(most);
    ASSERT_EQ(applyEdits(before, editsBetween(before, after)), after);
  }
}

}  // namespace
}  // namespace oplens
