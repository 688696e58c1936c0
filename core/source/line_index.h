#pragma once

#include <cstdint>
#include <vector>

#include "core/source/range.h"

namespace oplens {

/// What a column counts.
enum class ColumnUnit : uint8_t { Byte, Utf16, Character };

/// Both count from 0.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  friend constexpr auto operator<=>(Position, Position) = default;
};

/// Turns offsets into lines and columns, and back. LF, CRLF and a lone CR each end a line.
/// The text must outlive the index.
class LineIndex {
 public:
  explicit LineIndex(StringRef text);

  uint32_t lineCount() const { return static_cast<uint32_t>(starts_.size()); }
  uint32_t lineOf(Offset offset) const;
  /// Without the line break.
  Range lineRange(uint32_t line) const;
  Position positionOf(Offset offset, ColumnUnit unit) const;
  /// A column past the end of its line means that end; a line past the last, the end of the text.
  Offset offsetOf(Position position, ColumnUnit unit) const;

 private:
  StringRef text_;
  std::vector<Offset> starts_;
};

}  // namespace oplens
