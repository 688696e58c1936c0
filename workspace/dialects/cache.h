// Results kept in the user's cache folder. An entry is written atomically and carries a checksum,
// so runs may share the folder and anyone may delete from it. If it cannot be written, nothing is
// kept and nothing fails.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/source/result.h"
#include "workspace/failure.h"

namespace oplens::workspace {

/// The files and folders that a result was made from, by size, inode and times. Looking at these is
/// far cheaper than reading them again.
class Stamps {
 public:
  /// Call it before reading the path. For a missing path, it takes the nearest folder above.
  void add(StringRef path);

  std::string pack() const;
  static bool areCurrent(StringRef packed);

 private:
  std::map<std::string, std::string, std::less<>> byPath_;
};

class Cache {
 public:
  using Made = Result<std::string, Failure>;

  /// With no folder, it keeps nothing.
  explicit Cache(std::string folder) : folder_(std::move(folder)) {}
  /// `$XDG_CACHE_HOME/oplens`, or `~/.cache/oplens`.
  static Cache ofUser();

  // The key may be any text. Another build of oplens has entries of its own.
  std::optional<std::string> find(StringRef key) const;
  void keep(StringRef key, StringRef content) const;

  /// What `make` last gave for the key, if nothing that it stamped has changed; else calls it.
  Made findOrMake(StringRef key, function_ref<Made(Stamps&)> make) const;

 private:
  std::string pathOf(StringRef key) const;

  std::string folder_;
};

}  // namespace oplens::workspace
