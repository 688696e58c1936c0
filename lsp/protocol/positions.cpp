#include "lsp/protocol/positions.h"

#include <algorithm>
#include <limits>

#include "core/source/text.h"

namespace oplens::lsp {
namespace {

constexpr Offset kLongLineBytes = 512;

uint32_t coordinateAt(const Json& object, const std::string& path) {
  const int64_t value = integerAt(object, path);
  if (value < 0) {
    throw RequestError(ErrorCode::InvalidParams, formatted("'{0}' must not be negative", path));
  }
  return static_cast<uint32_t>(std::min<int64_t>(value, std::numeric_limits<int32_t>::max()));
}

}  // namespace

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
  if (offset - whole.begin < kLongLineBytes) return lines_.positionOf(offset, unit_);
  if (lastPosition_.line != line) {
    lastOffset_ = whole.begin;
    lastPosition_ = {line, 0};
  }
  const StringRef between =
      text_.slice(std::min(offset, lastOffset_), std::max(offset, lastOffset_));
  const uint32_t columns = LineIndex(between).positionOf(between.size(), unit_).column;
  lastPosition_.column =
      offset < lastOffset_ ? lastPosition_.column - columns : lastPosition_.column + columns;
  lastOffset_ = offset;
  return lastPosition_;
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
