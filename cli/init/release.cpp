#include <algorithm>
#include <numeric>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "cli/init/tree.h"
#include "cli/inputs.h"
#include "core/source/parallel.h"
#include "core/source/text.h"
#include "linter/lint.h"
#include "workspace/file_io.h"

namespace oplens::cli::init {
namespace {

struct NamedRelease {
  Release release;
  std::string file;
};

/// By a checkout of LLVM in the project, or by `find_package(MLIR 19)`.
std::optional<NamedRelease> releaseOfBuild(StringRef folder) {
  std::vector<std::string> roots = foreignFolders(folder);
  roots.insert(roots.begin(), folder.str());
  std::vector<std::pair<std::string, StringRef>> places;
  for (const std::string& root : roots) {
    for (const char* file : {"/cmake/Modules/LLVMVersion.cmake", "/llvm/CMakeLists.txt"}) {
      places.emplace_back(root + file, "set(LLVM_VERSION_MAJOR ");
    }
  }
  for (const char* lead : {"find_package(MLIR ", "find_package(LLVM "}) {
    places.emplace_back(folder.str() + "/CMakeLists.txt", lead);
  }
  for (const auto& [path, lead] : places) {
    const auto text = workspace::readFile(path);
    if (!text) continue;
    const StringRef number = StringRef(*text).split(lead).second.take_while(llvm::isDigit);
    if (const std::optional<Release> release = parseRelease(number)) return {{*release, path}};
  }
  return std::nullopt;
}

/// The likeliest first.
std::vector<Release> candidateReleases(const std::optional<NamedRelease>& named) {
  std::vector<Release> releases;
  const auto oldestFirst = ReleaseSet::until(kNewestRelease).members();
  for (const Release release : llvm::reverse(oldestFirst)) {
    if (release != Release::Feb2022) releases.push_back(release);
  }
  releases.push_back(Release::Main);
  if (!named) return releases;
  // A checkout between two releases has the number of the later one.
  std::ranges::stable_partition(releases, [&](Release each) { return each <= named->release; });
  std::ranges::stable_partition(releases, [&](Release each) { return each == named->release; });
  return releases;
}

/// For each file.
std::vector<size_t> errorCounts(ArrayRef<std::string> files, workspace::Workspace& disk,
                                std::optional<Release> target) {
  std::vector<size_t> counts(files.size());
  inParallel(files.size(), [&](size_t i) {
    const std::string text = orThrow(workspace::readFile(files[i]));
    FileSettings settings =
        orThrow(disk.settingsFor(files[i], workspace::languageOf(files[i], text)));
    settings.target = target;
    counts[i] = llvm::count_if(linter::lint(text, settings), [](const Diagnostic& found) {
      return found.severity == Severity::Error;
    });
  });
  return counts;
}

}  // namespace

ReleaseChoice chooseRelease(StringRef folder, ArrayRef<std::string> files,
                            workspace::Workspace& disk) {
  const std::optional<NamedRelease> named = releaseOfBuild(folder);
  if (files.empty() && !named) return {std::nullopt, "there is no file to tell it by"};
  const auto sumOf = [](ArrayRef<size_t> counts) {
    return std::accumulate(counts.begin(), counts.end(), size_t{0});
  };
  const std::vector<size_t> inferred = errorCounts(files, disk, std::nullopt);
  std::optional<Release> best;
  std::vector<size_t> fewest;
  for (const Release release : candidateReleases(named)) {
    std::vector<size_t> counts = errorCounts(files, disk, release);
    if (!best || sumOf(counts) < sumOf(fewest)) {
      best = release;
      fewest = std::move(counts);
    }
    if (sumOf(fewest) == 0) break;
  }
  size_t misfits = 0;
  for (const auto& [with, without] : llvm::zip_equal(fewest, inferred)) {
    if (with > without) ++misfits;
  }
  const bool isNamed = named && named->release == best;
  constexpr size_t kFilesForEachMisfit = 20;
  if (!isNamed && misfits * kFilesForEachMisfit > files.size()) {
    return {std::nullopt, "no one release fits the files, so each is judged by its own"};
  }
  if (isNamed) return {best, "as " + shortPath(named->file) + " says"};
  return {best, misfits == 0 ? "the newest that fits the files"
                             : formatted("it fits all but {0}", counted(misfits, "file"))};
}

}  // namespace oplens::cli::init
