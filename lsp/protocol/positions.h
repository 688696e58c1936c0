#pragma once

#include "core/source/edit.h"
#include "core/source/line_index.h"
#include "lsp/protocol/json.h"

namespace oplens::lsp {

/// Converts between the offsets of a text, which must outlive it, and the protocol's positions.
/// For one thread at a time.
class Positions {
 public:
  Positions(StringRef text, ColumnUnit unit) : text_(text), lines_(text), unit_(unit) {}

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
  StringRef text_;
  LineIndex lines_;
  ColumnUnit unit_;
  // The last conversion on a long line. To count each from the line's start would be quadratic.
  mutable Offset lastOffset_ = 0;
  mutable Position lastPosition_;
};

}  // namespace oplens::lsp
