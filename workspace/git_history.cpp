#include "workspace/git_history.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

/// What git prints, or what it complains of.
Result<std::string, Failure> runGit(StringRef folder, std::vector<StringRef> arguments) {
  const llvm::ErrorOr<std::string> git = llvm::sys::findProgramByName("git");
  if (!git) return Failure{folder.str(), "--since needs git, and there is none on PATH"};
  std::array<llvm::SmallString<128>, 2> streams;
  std::array<llvm::FileRemover, 2> removers;
  for (size_t i = 0; i < streams.size(); ++i) {
    if (const std::error_code error =
            llvm::sys::fs::createTemporaryFile("oplens", "", streams[i])) {
      return Failure{folder.str(), "cannot make a temporary file for git: " + error.message()};
    }
    removers[i].setFile(streams[i]);
  }
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-C", folder});
  const std::optional<StringRef> redirects[] = {"", streams[0], streams[1]};
  if (llvm::sys::ExecuteAndWait(*git, arguments, std::nullopt, redirects) == 0) {
    return readFile(streams[0]);
  }
  const Result<std::string, Failure> complaint = readFile(streams[1]);
  StringRef reason = complaint ? StringRef(*complaint).split('\n').first : StringRef();
  reason.consume_front("fatal: ");
  return Failure{folder.str(), reason.empty() ? "git failed" : "git failed: " + reason.str()};
}

Result<std::string, Failure> textAt(StringRef root, StringRef commit, StringRef name) {
  return runGit(root, {"cat-file", "blob", formatted("{0}:{1}", commit, name)});
}

/// As git names the root of a repository. The file need not exist.
std::string resolvedPath(StringRef path) {
  const std::string absolute = absolutePath(path);
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute : resolved.string();
}

std::string nearestFolderOf(StringRef path) {
  const std::string resolved = resolvedPath(path);
  StringRef folder = resolved;
  while (!folder.empty() && !llvm::sys::fs::is_directory(folder)) {
    folder = llvm::sys::path::parent_path(folder);
  }
  return folder.str();
}

/// The share of the longer text, from 0 to 1, that is in lines which both have.
double likenessOf(StringRef a, StringRef b) {
  llvm::StringMap<size_t> counts;
  for (const StringRef line : llvm::split(a, '\n')) ++counts[line.rtrim('\r')];
  size_t shared = 0;
  for (const StringRef line : llvm::split(b, '\n')) {
    size_t& count = counts[line.rtrim('\r')];
    if (count == 0) continue;
    --count;
    shared += line.size() + 1;
  }
  return static_cast<double>(shared) / static_cast<double>(std::max(a.size(), b.size()) + 1);
}

}  // namespace

std::optional<Failure> GitHistory::addRepositoryOf(StringRef path) {
  const std::string folder = nearestFolderOf(path);
  if (byFolder_.contains(folder)) return std::nullopt;
  const Result<std::string, Failure> printed = runGit(folder, {"rev-parse", "--show-toplevel"});
  if (!printed) return Failure{path.str(), printed.error().message};
  const std::string root = StringRef(*printed).rtrim('\n').str();
  const auto [entry, isNew] = repositories_.try_emplace(root, Repository{root});
  Repository& repository = entry->second;
  byFolder_[folder] = &repository;
  if (!isNew) return std::nullopt;

  const auto commit =
      runGit(root, {"rev-parse", "--verify", "--end-of-options", revision_ + "^{commit}"});
  if (!commit) {
    return Failure{path.str(), formatted("git knows no commit '{0}'; in a shallow clone, fetch it "
                                         "first",
                                         revision_)};
  }
  repository.commit = StringRef(*commit).trim();
  // A shallow clone may lack the common ancestor.
  if (const auto base = runGit(root, {"merge-base", repository.commit, "HEAD"})) {
    repository.commit = StringRef(*base).trim();
  }
  return readChanges(repository);
}

std::optional<Failure> GitHistory::readChanges(Repository& repository) {
  const auto add = [&](StringRef name, StringRef oldName) {
    changes_[absolutePath(repository.root + "/" + name.str())] = {&repository, oldName.str()};
  };
  const auto changed = runGit(repository.root, {"diff", "--name-status", "-z", "--find-renames",
                                                "--ignore-submodules", repository.commit, "--"});
  if (!changed) return changed.error();
  StringRef rest = *changed;
  const auto nextField = [&] {
    const auto [field, after] = rest.split('\0');
    rest = after;
    return field;
  };
  while (!rest.empty()) {
    const StringRef status = nextField();
    const StringRef name = nextField();
    if (status == "D") {
      repository.deleted.push_back(name.str());
    } else {
      add(status.starts_with("R") ? nextField() : name, status == "A" ? "" : name);
    }
  }
  const auto untracked =
      runGit(repository.root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!untracked) return untracked.error();
  for (rest = *untracked; !rest.empty();) add(nextField(), "");
  return std::nullopt;
}

bool GitHistory::hasChanged(StringRef path) const { return changes_.contains(resolvedPath(path)); }

Result<std::string, Failure> GitHistory::textBefore(StringRef path, StringRef textNow) {
  const std::string file = resolvedPath(path);
  if (const auto found = changes_.find(file); found != changes_.end()) {
    const auto& [repository, oldName] = found->second;
    return oldName.empty() ? textBeforeMove(*repository, file, textNow)
                           : textAt(repository->root, repository->commit, oldName);
  }
  // Standard input may differ from a file that has not changed, or name one that is not there.
  const auto found = byFolder_.find(nearestFolderOf(file));
  if (found == byFolder_.end()) return std::string();
  const Repository& repository = *found->second;
  const auto text = textAt(repository.root, repository.commit, relativePath(repository.root, file));
  return text ? *text : std::string();
}

/// Git pairs a deleted file with a new one only once that is staged.
Result<std::string, Failure> GitHistory::textBeforeMove(const Repository& repository,
                                                        StringRef path, StringRef textNow) {
  namespace names = llvm::sys::path;
  constexpr size_t kMostCompared = 50;
  constexpr double kLeastLikeness = 0.5;  // As git's own.
  std::vector<StringRef> candidates;
  for (const std::string& name : repository.deleted) {
    if (names::extension(name) == names::extension(path)) candidates.emplace_back(name);
  }
  // A moved folder keeps the ends of its paths.
  const auto sharedEnd = [&](StringRef name) {
    return std::mismatch(name.rbegin(), name.rend(), path.rbegin(), path.rend()).first -
           name.rbegin();
  };
  std::ranges::stable_sort(candidates, std::greater(), sharedEnd);

  const std::scoped_lock lock(mutex_);
  StringRef best;
  double bestLikeness = kLeastLikeness;
  for (const StringRef name : ArrayRef(candidates).take_front(kMostCompared)) {
    const auto [old, isNew] = deletedTexts_.try_emplace(repository.root + "/" + name.str());
    if (isNew) {
      Result<std::string, Failure> text = textAt(repository.root, repository.commit, name);
      if (!text) return text.error();
      old->second = *std::move(text);
    }
    if (const double likeness = likenessOf(old->second, textNow); likeness > bestLikeness) {
      best = old->second;
      bestLikeness = likeness;
    }
  }
  return best.str();
}

}  // namespace oplens::workspace
