#include "workspace/dialects/learned_dialects.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "tablegen/packing.h"
#include "workspace/dialects/tablegen_files.h"
#include "workspace/dialects/upstream.h"

namespace oplens::workspace {
namespace {

/// What the cache keeps for a configuration.
struct Lesson {
  MlirIncludes includes;
  tablegen::Learned learned;

  std::string pack() const {
    tablegen::Packer out;
    out.text(includes.root).number(includes.isProjectsOwn).text(learned.catalog);
    for (const auto* list : {&includes.folders, &learned.dialects}) {
      out.number(list->size());
      for (const std::string& item : *list) out.text(item);
    }
    for (const tablegen::Notice& notice : learned.notices) {
      out.text(notice.path).number(notice.position.line).number(notice.position.column);
      out.text(notice.message).number(notice.isLoss);
    }
    return std::move(out.bytes);
  }

  static Lesson unpack(StringRef bytes) {
    tablegen::Unpacker in{bytes};
    const auto small = [&] { return static_cast<uint32_t>(in.number()); };
    Lesson lesson{{.root = in.text().str(), .isProjectsOwn = in.flag()}, {in.text().str()}};
    for (auto* list : {&lesson.includes.folders, &lesson.learned.dialects}) {
      for (uint32_t left = small(); left > 0 && !in.rest.empty(); --left) {
        list->emplace_back(in.text());
      }
    }
    while (!in.rest.empty()) {
      lesson.learned.notices.push_back(
          {in.text().str(), {small(), small()}, in.text().str(), in.flag()});
    }
    return lesson;
  }
};

std::string keyOf(const Config& config, const IncludeSearch& search) {
  tablegen::Packer key;
  key.text(config.path).text(search.target ? nameOf(*search.target) : "");
  for (const auto* list : {&config.dialects->files, &config.dialects->include}) {
    key.number(list->size());
    for (const ConfiguredPath& path : *list) key.text(path.written);
  }
  return key.text(llvm::join(search.installations, "\n")).bytes;
}

Cache::Made learnProject(const Config& config, const IncludeSearch& search, const Cache& cache,
                         Stamps& stamps) {
  std::vector<std::string> listed;
  for (const ConfiguredPath& pattern : config.dialects->files) {
    const std::vector<std::string> files = tableGenFilesMatching(pattern.glob, stamps);
    if (files.empty()) {
      return Failure{config.path, formatted("no .td file matches '{0}'", pattern.written),
                     pattern.position};
    }
    llvm::append_range(listed, files);
  }
  const std::optional<MlirIncludes> includes = findMlirIncludes(search, stamps);
  if (!includes) {
    return Failure{config.path, adviceOnMissingIncludes(search.target), config.dialects->position};
  }
  const tablegen::Sources sources(listed, includes->folders, stampingReader(stamps));
  const std::string upstreams = includes->root + "/mlir/";
  const auto isOwn = [&](StringRef, StringRef, const tablegen::SourceFile& file) {
    return file.isListed || !file.path.starts_with(upstreams);
  };
  Result<tablegen::Learned, Failure> learned = learnUnits(sources.units(), isOwn, cache);
  if (!learned) return learned.error();
  return Lesson{*includes, *std::move(learned)}.pack();
}

}  // namespace

Result<LearnedDialects, Failure> learnDialects(const Config& config, std::optional<Release> target,
                                               const Machine& machine) {
  IncludeSearch search{
      llvm::sys::path::parent_path(config.path).str(), {}, target, machine.installations};
  for (const ConfiguredPath& path : config.dialects->include)
    search.named.push_back(path.glob.base());
  const Cache::Made packed = machine.cache.findOrMake(keyOf(config, search), [&](Stamps& stamps) {
    return learnProject(config, search, machine.cache, stamps);
  });
  if (!packed) return packed.error();
  auto [includes, learned] = Lesson::unpack(*packed);

  // A submodule may not be checked out, and other includes may do.
  for (const ConfiguredPath& path : config.dialects->include) {
    if (llvm::sys::fs::is_directory(path.glob.base())) continue;
    learned.notices.push_back(
        {config.path, path.position, formatted("there is no folder '{0}'", path.written), true});
  }
  const auto own = std::make_shared<const ir::Catalog>(std::move(learned.catalog));
  return LearnedDialects{withUpstream(*ir::DialectSet::builtin()->with(own), learned.dialects,
                                      includes, machine.cache),
                         own, std::move(includes), std::move(learned.notices)};
}

}  // namespace oplens::workspace
