#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/source/range.h"

namespace oplens {

/// Replaces a range of a text.
struct Edit {
  Range range;
  std::string text;

  static Edit replace(Range range, StringRef text) { return {range, text.str()}; }
  static Edit insert(Offset at, StringRef text) { return {{at, at}, text.str()}; }
  static Edit erase(Range range) { return {range, {}}; }

  friend bool operator==(const Edit&, const Edit&) = default;
};

/// Edits may come in any order and must not overlap. Insertions at one place keep their order.
std::string applyEdits(StringRef text, std::vector<Edit> edits);

}  // namespace oplens
