#include "workspace/dialects/survey.h"

#include <set>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "workspace/dialects/mlir_includes.h"
#include "workspace/dialects/tablegen_files.h"
#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

/// The include folders of the copies of MLIR among the files, the nearest first.
std::vector<std::string> mlirCopiesAmong(ArrayRef<std::string> files) {
  std::vector<std::string> roots;
  for (StringRef path : files) {
    if (path.consume_back(kOpBaseFile) && path.consume_back("/")) roots.push_back(path.str());
  }
  llvm::sort(roots, [](StringRef a, StringRef b) {
    return std::pair(a.count('/'), a) < std::pair(b.count('/'), b);
  });
  return roots;
}

/// What a copy of MLIR brings along, unless the project is LLVM itself.
std::vector<std::string> foreignFoldersOf(StringRef project, ArrayRef<std::string> mlirCopies) {
  std::vector<std::string> folders;
  for (const std::string& root : mlirCopies) {
    if (StringRef checkout = root; !checkout.consume_back("/mlir/include")) {
      folders.insert(folders.end(), {root + "/mlir", root + "/llvm", root + "/clang"});
    } else if (!isWithin(project, checkout)) {
      folders.push_back(checkout.str());
    }
  }
  return folders;
}

/// For the uppermost folder below the project that holds the file and nothing foreign, so that
/// files which are added later match too.
std::string patternFor(StringRef project, StringRef file, ArrayRef<std::string> foreign) {
  std::string pattern;
  std::string folder = project.rtrim('/').str();
  const std::string below = relativePath(project, file);
  for (const StringRef name : llvm::split(llvm::sys::path::parent_path(below), '/')) {
    if (name.empty()) break;
    folder += "/" + name.str();
    pattern += literalPattern(name) + '/';
    if (llvm::none_of(foreign, [&](StringRef other) { return isWithin(other, folder); })) {
      return pattern + "**/*.td";
    }
  }
  return pattern + "*.td";
}

}  // namespace

DialectPaths surveyProject(const Config& config, ArrayRef<std::string> named) {
  const StringRef project = llvm::sys::path::parent_path(config.path);
  const DialectsKey known = config.dialects.value_or(DialectsKey());
  Stamps unused;
  std::vector<std::string> files = tableGenFilesMatching(Glob(project, "**"), unused);
  const std::vector<std::string> copies = mlirCopiesAmong(files);
  const std::vector<std::string> foreign = foreignFoldersOf(project, copies);
  std::erase_if(files, [&](StringRef file) {
    return llvm::any_of(foreign, [&](StringRef folder) { return isWithin(file, folder); });
  });

  DialectPaths added;
  std::vector<std::string> folders;
  for (const ConfiguredPath& path : known.include) folders.push_back(path.glob.base());
  const auto include = [&](const std::string& folder) {
    if (llvm::is_contained(folders, folder)) return;
    folders.push_back(folder);
    added.include.push_back(relativePath(project, folder));
  };
  llvm::for_each(named, include);
  const auto isMlirs = [](StringRef folder) {
    return llvm::sys::fs::exists(folder + "/" + kOpBaseFile);
  };
  if (!copies.empty() && llvm::none_of(folders, isMlirs)) include(copies.front());

  const tablegen::Sources sources(files, folders, stampingReader(unused));
  std::set<std::string> patterns;
  for (const tablegen::Unit& unit : sources.units()) {
    for (const tablegen::Unit::Piece& piece : unit.pieces) {
      const std::string& path = piece.file->path;
      const auto coversIt = [&](const ConfiguredPath& pattern) {
        return pattern.glob.covers(path);
      };
      if (piece.file->isListed && llvm::none_of(known.files, coversIt)) {
        patterns.insert(patternFor(project, path, foreign));
      }
    }
  }
  added.files.assign(patterns.begin(), patterns.end());
  return added;
}

}  // namespace oplens::workspace
