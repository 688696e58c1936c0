// What files held at a revision, as the `git` on PATH tells it.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/source/result.h"
#include "workspace/failure.h"

namespace oplens::workspace {

/// Compares with the commit where HEAD left the revision, so that what has since happened on
/// another branch is no change here. Once the repositories are added, any thread may call it.
class GitHistory {
 public:
  explicit GitHistory(std::string revision) : revision_(std::move(revision)) {}

  /// Adds the repository that holds this file or folder.
  std::optional<Failure> addRepositoryOf(StringRef path);

  /// Whether the file on the disk is changed, added, or untracked and not ignored.
  bool hasChanged(StringRef path) const;
  /// The file's text at that commit: under its old name if it was moved, with git or without. Empty
  /// if it is new.
  Result<std::string, Failure> textBefore(StringRef path, StringRef textNow);

 private:
  struct Repository {
    std::string root;
    std::string commit;
    std::vector<std::string> deleted;
  };

  struct Change {
    const Repository* repository = nullptr;
    std::string oldName;  ///< Empty if git knows of none.
  };

  std::optional<Failure> readChanges(Repository& repository);
  Result<std::string, Failure> textBeforeMove(const Repository& repository, StringRef path,
                                              StringRef textNow);

  const std::string revision_;
  std::map<std::string, Repository> repositories_;  ///< By root.
  std::map<std::string, const Repository*> byFolder_;
  std::map<std::string, Change> changes_;  ///< By real path.

  std::mutex mutex_;
  std::map<std::string, std::string> deletedTexts_;
};

}  // namespace oplens::workspace
