#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/spec/file.h"

namespace oplens::lsp {

/// A spec read for navigation. The YAML reader gives up a document at its first syntax error, so
/// such lines are blanked and the text is read again. Every offset stays what it was.
class RecoveredFile {
 public:
  /// A line that holds the offset `keep` is never blanked.
  RecoveredFile(StringRef text, const FileSettings& settings,
                std::optional<Offset> keep = std::nullopt);

  // The files point into `blanked_`.
  RecoveredFile(const RecoveredFile&) = delete;
  RecoveredFile& operator=(const RecoveredFile&) = delete;

  /// As `check` reads it.
  const spec::File& original() const { return original_; }
  const spec::File& file() const { return mended_ ? *mended_ : original_; }
  /// The op whose text holds the offset; null if there is none.
  const spec::Definition* opAt(Offset offset) const;
  /// The lines of an op that had to be left out.
  std::vector<Range> skippedLinesOf(const spec::Definition& op) const;

 private:
  spec::File original_;
  std::string blanked_;
  std::unique_ptr<spec::File> mended_;
  std::vector<Range> skipped_;
};

}  // namespace oplens::lsp
