// The comments by which a file talks to lit, FileCheck and `--split-input-file`.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "core/source/range.h"

namespace oplens::ir {

class TestComments {
 public:
  /// Learns the file's own FileCheck prefixes from its `RUN` lines.
  TestComments(StringRef text, ArrayRef<Range> comments);

  /// Whether the comment is a line for FileCheck.
  bool isCheck(StringRef comment) const;
  /// The same, or a line for lit, or a split line.
  bool isDirective(StringRef comment) const;

 private:
  llvm::StringSet<> prefixes_;
};

}  // namespace oplens::ir
