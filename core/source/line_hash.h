#pragma once

#include <string>

#include "core/source/range.h"

namespace oplens {

/// Tells the lines of a text apart by what they say, wherever they are and however they are spaced.
/// Baselines store the hashes, so they must never change.
class LineHasher {
 public:
  explicit LineHasher(StringRef text) : text_(text) {}

  /// Eight hexadecimal digits. Asking about one line many times in a row hashes it once.
  const std::string& hashAt(Offset offset);

 private:
  StringRef text_;
  Range line_;
  std::string hash_;
};

}  // namespace oplens
