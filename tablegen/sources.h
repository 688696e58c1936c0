// A project's `.td` files and what they include. TableGen is given one text, a `Unit`, for each
// file that it starts from (a root), with its includes and `#ifdef`s already expanded: then a
// missing include need not stop it, and that text alone decides the result, so it can be the key of
// a cache.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/source/result.h"

namespace oplens::tablegen {

/// The limit for a file, and for a root with all that it includes.
inline constexpr size_t kMaxUnitBytes = size_t{64} << 20;

struct SourceFile {
  /// An `include`, or a line of the preprocessor.
  struct Directive {
    StringRef word;      ///< `include`, `ifdef` and so on.
    StringRef argument;  ///< Without quotes.
    Range range;
    SourceFile* included = nullptr;
  };

  std::string path;
  std::string text;
  bool isListed = false;     ///< As opposed to only included.
  bool isGenerated = false;  ///< It stands in for a file that a build would write.
  std::vector<Directive> directives;
  /// The names of the dialects that its own text defines, found without running TableGen.
  std::vector<StringRef> dialects;
  bool hasOnlyPatterns = false;
};

struct Place {
  const SourceFile* file = nullptr;
  Offset offset = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// A root, expanded. It refers into its `Sources`.
struct Unit {
  struct Piece {
    const SourceFile* file;
    Range range;
    Offset start;  ///< In the expanded text.
  };
  /// An include that was not followed, or a misplaced directive.
  struct Gap {
    Place place;
    std::string message;
    bool mayHideOps = false;
    bool isMissingFile = false;
  };

  const SourceFile* root = nullptr;
  std::vector<Piece> pieces;
  std::vector<Gap> gaps;

  std::string text() const;
  Place placeOf(Offset offset) const;
  std::optional<Offset> offsetOf(Place place) const;
};

class Sources {
 public:
  /// Gives the text of a file, or nothing if it cannot be read.
  using Reader = std::function<std::optional<std::string>(const std::string& path)>;
  /// Gives the text of an include that a build would generate, or nothing.
  using Generator = function_ref<std::optional<std::string>(StringRef name, const Sources&)>;

  /// All paths are absolute. An include is looked for beside its includer, then in the folders,
  /// then as the end of a listed path; else it is generated.
  Sources(std::vector<std::string> listed, std::vector<std::string> folders, Reader read,
          Generator generate = nullptr);

  /// The fewest units that together hold every listed file that may define part of a dialect.
  std::vector<Unit> units() const;
  /// Of the listed files, in order. A file that could not be read is left out.
  ArrayRef<const SourceFile*> files() const { return listed_; }

 private:
  SourceFile* open(const std::string& path);
  SourceFile* add(SourceFile file);
  SourceFile* resolve(const SourceFile& includer, StringRef name);
  SourceFile* generated(StringRef name, Generator generate);

  std::vector<std::string> folders_;
  Reader read_;
  std::map<std::string, std::unique_ptr<SourceFile>> byPath_;
  llvm::StringMap<SourceFile*> inFolders_;
  std::vector<SourceFile*> opened_;
  std::vector<const SourceFile*> listed_;
};

}  // namespace oplens::tablegen
