// The comments that `--verify-diagnostics` reads.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir::lit {

/// A comment such as `// expected-error @+2 {{...}}`.
struct Expectation {
  Range comment;
  Range keyword;  ///< `expected-error`, with `-re` if it has that.
  Range place;    ///< `@+2`; empty if it has none.
  Range message;  ///< From its `{{` to the end of the comment.
  bool isError = false;
  /// The line that it is about, from 0, which may lie outside the text. None for `@unknown`.
  std::optional<int64_t> line;
};

/// `expected-error` and the other three.
ArrayRef<StringRef> expectationKeywords();

/// In the order of the text. They need no `RUN` line.
std::vector<Expectation> readExpectations(StringRef text, ArrayRef<Range> comments);

}  // namespace oplens::ir::lit
