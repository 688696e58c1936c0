#include "cli/init/tree.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "workspace/content.h"
#include "workspace/dialects/mlir_includes.h"
#include "workspace/file_io.h"

namespace oplens::cli::init {

std::vector<std::string> foreignFolders(StringRef folder) {
  std::set<std::string> folders;
  // A submodule that is not checked out here may be in CI.
  if (const auto modules = workspace::readFile(folder.str() + "/.gitmodules")) {
    for (const StringRef line : llvm::split(*modules, '\n')) {
      const auto [key, value] = line.split('=');
      const std::string path =
          workspace::absolutePath((folder + "/" + value.trim(" \t\r\"")).str());
      if (key.trim() == "path" && path != folder && workspace::isWithin(path, folder)) {
        folders.insert(path);
      }
    }
  }
  const auto isForeign = [&](StringRef path) {
    const bool isOne = llvm::sys::fs::exists(path + "/.git") ||
                       llvm::sys::fs::exists(path + "/mlir/include/" + workspace::kOpBaseFile);
    if (isOne) folders.insert(path.str());
    return isOne;
  };
  workspace::FoundFiles none;
  workspace::walkFolder(folder, isForeign, none, [](StringRef) { return false; });
  return {folders.begin(), folders.end()};
}

std::vector<std::string> filesUnder(const workspace::Config& config, workspace::Workspace& disk) {
  workspace::FoundFiles found;
  workspace::walkFolder(
      llvm::sys::path::parent_path(config.path),
      [&](StringRef path) { return disk.isExcluded(path); }, found);
  std::erase_if(found.paths, [&](const std::string& path) {
    const auto own = disk.configFor(path);
    const auto text = workspace::readFile(path);
    if (!own || (*own)->path != config.path || !text) return true;
    const Language language = workspace::languageOf(path, *text);
    return !disk.isInput(path, language, *text) ||
           workspace::whyUnreadable(path, *text, language).has_value();
  });
  llvm::sort(found.paths);
  return found.paths;
}

}  // namespace oplens::cli::init
