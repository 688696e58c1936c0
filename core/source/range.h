#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "core/source/basics.h"

namespace oplens {

using Offset = uint32_t;

/// The bytes `[begin, end)` of one text.
struct Range {
  Offset begin = 0;
  Offset end = 0;

  static constexpr Range at(size_t offset, size_t length = 0) {
    return {static_cast<Offset>(offset), static_cast<Offset>(offset + length)};
  }
  /// Where `part`, a view into `text`, lies.
  static Range of(StringRef part, StringRef text) {
    return at(static_cast<size_t>(part.data() - text.data()), part.size());
  }

  constexpr Offset size() const { return end - begin; }
  constexpr bool empty() const { return begin == end; }
  constexpr bool contains(Offset offset) const { return begin <= offset && offset < end; }
  constexpr bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  /// Also true at `end`, where a cursor rests after typing a word.
  constexpr bool touches(Offset offset) const { return begin <= offset && offset <= end; }
  constexpr bool touches(Range other) const { return begin <= other.end && other.begin <= end; }
  constexpr Range through(Range other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  constexpr Range shifted(Offset by) const { return {begin + by, end + by}; }
  StringRef in(StringRef text) const { return text.slice(begin, end); }

  friend constexpr auto operator<=>(Range, Range) = default;
};

}  // namespace oplens
