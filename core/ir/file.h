#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/ir/tree.h"
#include "core/op/registry.h"

namespace oplens::ir {

struct Options {
  /// Without one, each unit gets the newest release that its spellings fit.
  std::optional<Release> target;
  /// Must outlive the file.
  const op::Registry* registry = nullptr;
};

/// `#name = ...` or `!name = ...`.
struct AliasDef {
  Range range;
  Range nameRange;
  Attr attribute;
  Type type;
  std::vector<Range> mentions;  ///< Those inside unknown ops and dialect bodies too.
};

/// The text between two `// -----` lines, or the whole of a file that has none.
struct Unit {
  Range range;
  Release release = kNewestRelease;
  /// The releases that its op names and spellings fit; only the target, if one was given.
  ReleaseSet fitting;
  Block* body = nullptr;
  std::vector<AliasDef> aliases;
};

/// A parsed text, which must outlive it. Any text gives a file.
class File {
 public:
  static std::unique_ptr<File> parse(StringRef text, const Options& options = {});

  StringRef text() const;
  ArrayRef<Unit> units() const;
  ArrayRef<Range> comments() const;
};

}  // namespace oplens::ir
