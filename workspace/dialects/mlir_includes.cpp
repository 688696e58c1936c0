#include "workspace/dialects/mlir_includes.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

bool holdsMlir(StringRef folder, Stamps& stamps) {
  const std::string path = (folder + "/" + kOpBaseFile).str();
  stamps.add(path);
  return llvm::sys::fs::exists(path);
}

std::optional<Release> releaseInstalledIn(StringRef folder, Stamps& stamps) {
  const std::string path = folder.str() + "/llvm/Config/llvm-config.h";
  stamps.add(path);
  const Result<std::string, Failure> header = readFile(path);
  if (!header) return std::nullopt;
  return parseRelease(
      StringRef(*header).split("#define LLVM_VERSION_MAJOR ").second.take_while(llvm::isDigit));
}

/// The project's folder and two levels below it, build trees too, the nearest first.
std::vector<std::string> upperFoldersOf(const std::string& project, Stamps& stamps) {
  std::vector<std::string> folders{project};
  size_t begin = 0;
  for (int level = 0; level < 2; ++level) {
    const size_t end = folders.size();
    for (; begin < end; ++begin) {
      stamps.add(folders[begin]);
      std::error_code error;
      for (llvm::sys::fs::directory_iterator entry(folders[begin], error), last;
           entry != last && !error; entry.increment(error)) {
        const bool isHidden = llvm::sys::path::filename(entry->path()).starts_with(".");
        if (!isHidden && entry->type() != llvm::sys::fs::file_type::regular_file) {
          folders.push_back(entry->path());
        }
      }
    }
    std::sort(folders.begin() + end, folders.end());
  }
  return folders;
}

/// Each entry has a line such as `includes: "/a/include;/b/include"`.
std::vector<std::string> foldersOfBuild(StringRef build, Stamps& stamps) {
  const std::string path = build.str() + "/tablegen_compile_commands.yml";
  const Result<std::string, Failure> text = readFile(path);
  std::vector<std::string> folders;
  if (!text) return folders;
  stamps.add(path);
  for (StringRef line : llvm::split(*text, '\n')) {
    line = line.trim();
    if (!line.consume_front("includes:")) continue;
    for (const StringRef folder : llvm::split(line.trim(" \""), ';')) {
      if (folder.starts_with("/") && !llvm::is_contained(folders, folder)) {
        folders.push_back(folder.str());
      }
    }
  }
  return folders;
}

/// Folders among which one holds MLIR.
std::vector<std::string> foldersWithMlir(const IncludeSearch& search, Stamps& stamps) {
  const auto isMlirs = [&](StringRef folder) { return holdsMlir(folder, stamps); };
  if (llvm::any_of(search.named, isMlirs)) return {};
  const std::vector<std::string> upper = upperFoldersOf(search.project, stamps);
  for (const std::string& folder : upper) {
    if (isMlirs(folder + "/mlir/include")) return {folder + "/mlir/include"};
  }
  for (const std::string& folder : upper) {
    std::vector<std::string> folders = foldersOfBuild(folder, stamps);
    if (llvm::any_of(folders, isMlirs)) return folders;
  }
  std::vector<std::string> installed;
  llvm::copy_if(search.installations, std::back_inserter(installed), isMlirs);
  for (const std::string& folder : installed) {
    if (search.target && releaseInstalledIn(folder, stamps) == search.target) return {folder};
  }
  if (!installed.empty()) installed.resize(1);
  return installed;
}

}  // namespace

std::vector<std::string> installationFolders() {
  std::vector<std::string> folders;
  if (const StringRef conda = std::getenv("CONDA_PREFIX"); conda.starts_with("/")) {
    folders.push_back(conda.str() + "/include");
  }
  const auto releases = ReleaseSet::between(kOldestRelease, kNewestRelease).members();
  for (const Release release : llvm::reverse(releases)) {
    if (release != Release::Feb2022) {
      folders.push_back(formatted("/usr/lib/llvm-{0}/include", nameOf(release)));
    }
  }
  folders.insert(folders.end(), {"/usr/local/include", "/usr/include"});
  return folders;
}

std::optional<MlirIncludes> findMlirIncludes(const IncludeSearch& search, Stamps& stamps) {
  MlirIncludes found{.folders = search.named};
  llvm::append_range(found.folders, foldersWithMlir(search, stamps));
  const auto root =
      llvm::find_if(found.folders, [&](StringRef folder) { return holdsMlir(folder, stamps); });
  if (root == found.folders.end()) return std::nullopt;
  found.root = *root;
  // In a checkout, the few files of LLVM's that MLIR includes are in a folder of their own.
  if (StringRef checkout = found.root; checkout.consume_back("/mlir/include")) {
    found.folders.push_back(checkout.str() + "/llvm/include");
  }
  const auto isRoot = [&](StringRef folder) {
    return llvm::sys::fs::equivalent(folder, found.root);
  };
  found.isProjectsOwn = llvm::none_of(search.installations, isRoot) ||
                        (search.target && releaseInstalledIn(found.root, stamps) == search.target);
  return found;
}

std::string adviceOnMissingIncludes(std::optional<Release> target) {
  const bool isNumbered = target && *target != Release::Main;
  return formatted(
      "cannot find MLIR's own .td files; install them (Debian's package is libmlir-{0}-dev), or "
      "name the folder that holds {1} under 'include' in 'dialects', as 'oplens learn --include "
      "FOLDER' does",
      nameOf(isNumbered ? *target : kNewestComparedRelease), kOpBaseFile);
}

}  // namespace oplens::workspace
