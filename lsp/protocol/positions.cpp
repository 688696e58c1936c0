#include "lsp/protocol/positions.h"

#include <algorithm>
#include <limits>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "lsp/protocol/json.h"

namespace oplens::lsp {
namespace {

constexpr Offset kBytesBetweenMarks = 512;

uint32_t coordinateAt(const Json& object, const std::string& path) {
  const int64_t value = integerAt(object, path);
  if (value < 0) {
    throw RequestError(ErrorCode::InvalidParams, formatted("'{0}' must not be negative", path));
  }
  return static_cast<uint32_t>(std::min<int64_t>(value, std::numeric_limits<int32_t>::max()));
}

}  // namespace

Positions::Positions(StringRef text, ColumnUnit unit) : text_(text), lines_(text), unit_(unit) {
  const auto continuesCharacter = [](char byte) { return (byte & 0xC0) == 0x80; };
  for (uint32_t number = 0; number < lines_.lineCount(); ++number) {
    const Range line = lines_.lineRange(number);
    for (Mark mark{line.begin}; line.end - mark.offset > kBytesBetweenMarks;) {
      Offset next = mark.offset + kBytesBetweenMarks;
      while (next < line.end && continuesCharacter(text[next])) ++next;
      mark = {next, mark.column + columnsIn({mark.offset, next})};
      marks_.push_back(mark);
    }
  }
}

uint32_t Positions::columnsIn(Range range) const {
  const StringRef part = range.in(text_);
  if (llvm::isASCII(part)) return part.size();
  return LineIndex(part).positionOf(part.size(), unit_).column;
}

Offset Positions::offsetAt(const Json& object, StringRef path) const {
  const Position position{coordinateAt(object, path.str() + ".line"),
                          coordinateAt(object, path.str() + ".character")};
  return lines_.offsetOf(position, unit_);
}

Range Positions::rangeAt(const Json& object, StringRef path) const {
  const Offset start = offsetAt(object, path.str() + ".start");
  const Offset end = offsetAt(object, path.str() + ".end");
  return {std::min(start, end), std::max(start, end)};
}

Position Positions::positionOf(Offset offset) const {
  const uint32_t line = lines_.lineOf(offset);
  const Range whole = lines_.lineRange(line);
  offset = std::min(offset, whole.end);
  const auto after =
      llvm::partition_point(marks_, [&](const Mark& mark) { return mark.offset <= offset; });
  const bool isMarked = after != marks_.begin() && after[-1].offset > whole.begin;
  const Mark from = isMarked ? after[-1] : Mark{whole.begin};
  return {line, from.column + columnsIn({from.offset, offset})};
}

Json Positions::encode(Offset offset) const {
  const Position position = positionOf(offset);
  return {{"line", position.line}, {"character", position.column}};
}

Json Positions::encode(Range range) const {
  return {{"start", encode(range.begin)}, {"end", encode(range.end)}};
}

Json Positions::encode(ArrayRef<Edit> edits) const {
  const StringRef lineBreak = lineBreakOf(text_);
  Json encoded = Json::array();
  for (const Edit& edit : edits) {
    encoded.push_back(
        {{"range", encode(edit.range)}, {"newText", withLineBreaks(edit.text, lineBreak)}});
  }
  return encoded;
}

}  // namespace oplens::lsp
