// The comments by which a file talks to lit, FileCheck and `--split-input-file`.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "core/ir/run_lines.h"
#include "core/source/range.h"

namespace oplens::ir {

class TestComments {
 public:
  /// Learns the file's own FileCheck prefixes from its `RUN` lines.
  TestComments(StringRef text, ArrayRef<Range> comments);

  /// Whether the comment is a line for FileCheck.
  bool isCheck(StringRef comment) const;
  /// The same, or a line for lit, a split marker or the header of a part.
  bool isDirective(StringRef comment) const;

 private:
  RunLines run_;
  llvm::StringSet<> prefixes_;
};

}  // namespace oplens::ir
