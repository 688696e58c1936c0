#include "core/source/line_index.h"

#include <gtest/gtest.h>

#include "tests/support/marked_text.h"

namespace oplens {
namespace {

void expectPosition(StringRef marked, ColumnUnit unit, Position expected) {
  const test::MarkedText source(marked);
  const LineIndex lines(source.text);
  const Position position = lines.positionOf(source.points[0], unit);
  EXPECT_EQ(position.line, expected.line) << marked.str();
  EXPECT_EQ(position.column, expected.column) << marked.str();
  EXPECT_EQ(lines.offsetOf(expected, unit), source.points[0]) << marked.str();
}

TEST(LineIndex, EveryLineBreakEndsALine) {
  expectPosition("a\nb\r\nc\rd‸e", ColumnUnit::Byte, {3, 1});
  expectPosition("a\r\n‸", ColumnUnit::Byte, {1, 0});
  expectPosition("\r\r\n\n‸", ColumnUnit::Byte, {3, 0});
}

TEST(LineIndex, CountsColumnsInEachUnit) {
  expectPosition("é😀‸x", ColumnUnit::Byte, {0, 6});
  expectPosition("é😀‸x", ColumnUnit::Utf16, {0, 3});
  expectPosition("é😀‸x", ColumnUnit::Character, {0, 2});
}

TEST(LineIndex, AStrayByteIsOneColumn) { expectPosition("\xF0\xFFx‸y", ColumnUnit::Utf16, {0, 3}); }

TEST(LineIndex, ClampsPositionsOutsideTheText) {
  const LineIndex lines("ab\r\n😀");
  EXPECT_EQ(lines.offsetOf({0, 99}, ColumnUnit::Utf16), 2U);
  EXPECT_EQ(lines.offsetOf({1, 1}, ColumnUnit::Utf16), 4U) << "inside a surrogate pair";
  EXPECT_EQ(lines.offsetOf({7, 0}, ColumnUnit::Utf16), 8U);
}

}  // namespace
}  // namespace oplens
