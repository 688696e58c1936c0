#include "core/source/line_index.h"

#include "core/source/text.h"

namespace oplens {
namespace {

unsigned columnsOf(unsigned bytes, ColumnUnit unit) {
  if (unit == ColumnUnit::Byte) return bytes;
  return unit == ColumnUnit::Utf16 && bytes == 4 ? 2 : 1;
}

}  // namespace

LineIndex::LineIndex(StringRef text) : text_(text), starts_{0} {
  // Two searches that each use memchr are several times quicker than one for either character.
  size_t feed = text.find('\n');
  size_t carriage = text.find('\r');
  while (feed != StringRef::npos || carriage != StringRef::npos) {
    const bool loneCarriage = carriage < feed && carriage + 1 != feed;
    const size_t start = (loneCarriage ? carriage : feed) + 1;
    starts_.push_back(static_cast<Offset>(start));
    if (feed < start) feed = text.find('\n', start);
    if (carriage < start) carriage = text.find('\r', start);
  }
}

uint32_t LineIndex::lineOf(Offset offset) const {
  return static_cast<uint32_t>(llvm::upper_bound(starts_, offset) - starts_.begin() - 1);
}

Range LineIndex::lineRange(uint32_t line) const {
  if (line >= lineCount()) return Range::at(text_.size());
  const size_t next = line + 1 < lineCount() ? starts_[line + 1] : text_.size();
  return Range::at(starts_[line], text_.slice(starts_[line], next).rtrim("\r\n").size());
}

Position LineIndex::positionOf(Offset offset, ColumnUnit unit) const {
  offset = std::min<Offset>(offset, text_.size());
  Position position{lineOf(offset), 0};
  const Offset end = std::min(offset, lineRange(position.line).end);
  for (Offset at = starts_[position.line]; at < end;) {
    const unsigned bytes = characterBytes(text_.substr(at));
    position.column += columnsOf(bytes, unit);
    at += bytes;
  }
  return position;
}

Offset LineIndex::offsetOf(Position position, ColumnUnit unit) const {
  const Range line = lineRange(position.line);
  Offset at = line.begin;
  for (uint32_t column = 0; at < line.end;) {
    const unsigned bytes = characterBytes(text_.substr(at));
    column += columnsOf(bytes, unit);
    if (column > position.column) break;
    at += bytes;
  }
  return at;
}

}  // namespace oplens
