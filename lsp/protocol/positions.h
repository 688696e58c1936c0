#pragma once

#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/source/edit.h"
#include "core/source/line_index.h"

namespace oplens::lsp {

using Json = nlohmann::json;

/// Converts between the offsets of a text, which must outlive it, and the protocol's positions.
class Positions {
 public:
  Positions(StringRef text, ColumnUnit unit);

  // A position past the end of its line or of the text means that end. These throw
  // `InvalidParams` for what is no position.
  Offset offsetAt(const Json& object, StringRef path = "position") const;
  Range rangeAt(const Json& object, StringRef path = "range") const;

  const LineIndex& lines() const { return lines_; }
  Position positionOf(Offset offset) const;
  Json encode(Offset offset) const;
  Json encode(Range range) const;
  /// As `TextEdit`s, in the text's own line ends.
  Json encode(ArrayRef<Edit> edits) const;

 private:
  struct Mark {
    Offset offset = 0;
    uint32_t column = 0;
  };

  uint32_t columnsIn(Range range) const;

  StringRef text_;
  LineIndex lines_;
  ColumnUnit unit_;
  /// Known columns along each long line. To count each from the line's start would be quadratic.
  std::vector<Mark> marks_;
};

}  // namespace oplens::lsp
