#include "workspace/dialects/tablegen_files.h"

#include <utility>

#include <llvm/Support/FileSystem.h>

#include "tablegen/read_units.h"
#include "workspace/content.h"
#include "workspace/discovery.h"
#include "workspace/file_io.h"

namespace oplens::workspace {

std::vector<std::string> tableGenFilesMatching(const Glob& glob, Stamps& stamps) {
  stamps.add(glob.base());
  if (!glob.hasWildcard() && llvm::sys::fs::is_regular_file(glob.base())) return {glob.base()};
  const auto isSkipped = [&](StringRef path) {
    if (!glob.mayCoverBelow(path)) return true;
    stamps.add(path);
    return false;
  };
  FoundFiles found;
  walkFolder(glob.base(), isSkipped, found, isTableGen);
  std::erase_if(found.paths, [&](StringRef path) { return !glob.covers(path); });
  return found.paths;
}

tablegen::Sources::Reader stampingReader(Stamps& stamps) {
  return [&stamps](const std::string& path) -> std::optional<std::string> {
    stamps.add(path);
    // A device or a pipe might never end.
    if (!llvm::sys::fs::is_regular_file(path)) return std::nullopt;
    Result<std::string, Failure> text = readFile(path, tablegen::kMaxUnitBytes);
    return text ? std::optional(*std::move(text)) : std::nullopt;
  };
}

Result<tablegen::Learned, Failure> learnUnits(ArrayRef<tablegen::Unit> units,
                                              tablegen::RecordFilter keeps, const Cache& cache) {
  const auto readings = tablegen::readUnits(
      units, {.recall = [&](StringRef text) { return cache.find(text); },
              .keep = [&](StringRef text, StringRef reading) { cache.keep(text, reading); }});
  if (readings) return tablegen::merge(units, *readings, keeps);
  return Failure{units.front().root->path,
                 "the process that reads .td files could not start, or was killed"};
}

}  // namespace oplens::workspace
