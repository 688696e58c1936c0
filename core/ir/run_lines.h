// What a test's `RUN:` lines do with the file.
#pragma once

#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir {

class RunLines {
 public:
  /// The words of one command, unquoted. `cat %s | not acme-opt` holds two commands.
  using Command = std::vector<std::string>;

  explicit RunLines(StringRef text);

  ArrayRef<Command> commands() const { return commands_; }
  /// `// -----`, and each that a `--split-input-file=MARKER` gives.
  ArrayRef<std::string> splitMarkers() const { return markers_; }
  /// Whether a marker in the comment has only blanks or another comment after it. MLIR reads the
  /// rest of that line as IR, so a longer rule of dashes cannot be meant as a marker.
  bool splitsAt(StringRef comment) const;
  /// Whether the `split-file` tool cuts the file into named parts.
  bool hasParts() const { return hasParts_; }
  /// The name in a line such as `//--- a.mlir` or `#--- run.py`, if the file has parts; or empty.
  StringRef partOpenedBy(StringRef line) const;

 private:
  std::vector<Command> commands_;
  std::vector<std::string> markers_{"// -----"};
  bool hasParts_ = false;
};

}  // namespace oplens::ir
