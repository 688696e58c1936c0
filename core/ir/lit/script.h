// What a test's `RUN:` lines do with the file.
#pragma once

#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir::lit {

/// `cat %s | not acme-opt` holds two commands.
struct Command {
  /// Unquoted, and with the substitutions of `DEFINE:` lines made.
  std::vector<std::string> words;
  Range lines;           ///< From its `RUN:` to the end of the last line that continues it.
  bool isPiped = false;  ///< Its output goes to the next command.

  /// The words from the program's name on: without `env`, `not` and `NAME=value`.
  ArrayRef<std::string> call() const;
  /// Whether it stands after `not`.
  bool mustFail() const;
};

/// A file that the `split-file` tool cuts out.
struct Part {
  StringRef name;
  Range range;  ///< With its header.
};

/// The lit commands of a file. For a text with no `RUN:`, making one costs a single search. The
/// text must outlive the script.
class Script {
 public:
  explicit Script(StringRef text);

  /// Each from its keyword to the end of its line: `RUN:`, `DEFINE:`, `REQUIRES:` and the like.
  ArrayRef<Range> keywordLines() const { return keywordLines_; }
  /// Those of them that are `RUN:` lines.
  ArrayRef<Range> runLines() const { return runLines_; }
  ArrayRef<Command> commands() const { return commands_; }
  /// Whether there is an `XFAIL:` line.
  bool mayFail() const { return mayFail_; }

  /// `// -----`, and each that a `--split-input-file=MARKER` gives.
  ArrayRef<std::string> splitMarkers() const { return markers_; }
  /// Whether a marker in the comment has only blanks or another comment after it. MLIR reads the
  /// rest of that line as IR, so a longer rule of dashes cannot be meant as a marker.
  bool splitsAt(StringRef comment) const;
  /// Whether the `split-file` tool cuts the file into named parts.
  bool hasParts() const { return hasParts_; }
  ArrayRef<Part> parts() const { return parts_; }
  /// The name in a line such as `//--- a.mlir` or `#--- run.py`, if the file has parts; or empty.
  StringRef partOpenedBy(StringRef line) const;

 private:
  void readKeywordLines(StringRef text);
  void readSplits(StringRef text);

  std::vector<Range> keywordLines_;
  std::vector<Range> runLines_;
  std::vector<Command> commands_;
  std::vector<std::string> markers_{"// -----"};
  std::vector<Part> parts_;
  bool hasParts_ = false;
  bool mayFail_ = false;
};

/// Whether lit reads the word when a colon follows it.
bool isKeyword(StringRef word);

}  // namespace oplens::ir::lit
