#include "workspace/dialects/learned_dialects.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "core/source/text.h"
#include "core/spec/generate/generate.h"
#include "tablegen/packing.h"
#include "workspace/dialects/tablegen_files.h"
#include "workspace/dialects/upstream.h"
#include "workspace/file_io.h"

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

std::string keyOf(const Config& config, const IncludeSearch& search, ArrayRef<DialectSpec> specs) {
  tablegen::Packer key;
  key.text(config.path).text(search.target ? nameOf(*search.target) : "");
  for (const auto* list : {&config.dialects->files, &config.dialects->include}) {
    key.number(list->size());
    for (const ConfiguredPath& path : *list) key.text(path.configPath).text(path.written);
  }
  for (const DialectSpec& spec : specs) key.text(spec.path).text(spec.settings.dialect);
  return key.text(llvm::join(search.installations, "\n")).bytes;
}

/// `Ops.yamlgen.td` is made from `Ops.yaml`, or else from the only spec.
const DialectSpec* specBehind(StringRef include, ArrayRef<DialectSpec> specs) {
  const auto stemOf = [](StringRef path) {
    return llvm::sys::path::filename(path).split('.').first;
  };
  for (const DialectSpec& spec : specs) {
    if (stemOf(spec.path).equals_insensitive(stemOf(include))) return &spec;
  }
  return specs.size() == 1 && include.ends_with(".yamlgen.td") ? &specs.front() : nullptr;
}

std::optional<std::string> odsOf(const DialectSpec& registered, const tablegen::Sources& sources,
                                 Stamps& stamps) {
  const FileSettings& settings = registered.settings;
  const auto definesDialect = [&](const tablegen::SourceFile* file) {
    return llvm::is_contained(file->dialects, settings.dialect);
  };
  // Without these names the text would define the dialect a second time.
  const bool isFragment =
      !settings.odsNames.baseClass.empty() || !settings.odsNames.dialectDef.empty();
  if (!isFragment && llvm::any_of(sources.files(), definesDialect)) return "";
  const std::optional<std::string> text = stampingReader(stamps)(registered.path);
  if (!text) return std::nullopt;
  return spec::generate(spec::File::read(*text, settings), settings).ods;
}

Cache::Made learnProject(const Config& config, const IncludeSearch& search,
                         ArrayRef<DialectSpec> specs, const Cache& cache, Stamps& stamps) {
  std::vector<std::string> listed;
  for (const ConfiguredPath& pattern : config.dialects->files) {
    const std::vector<std::string> files = tableGenFilesMatching(pattern.glob, stamps);
    if (files.empty()) {
      return pattern.failure(formatted("no .td file matches '{0}'", pattern.written));
    }
    llvm::append_range(listed, files);
  }
  const std::optional<MlirIncludes> includes = findMlirIncludes(search, stamps);
  if (!includes) {
    return Failure{config.dialects->configPath, adviceOnMissingIncludes(search.target),
                   config.dialects->position};
  }
  const auto generate = [&](StringRef name, const tablegen::Sources& found) {
    const DialectSpec* spec = specBehind(name, specs);
    if (spec == nullptr) return std::optional<std::string>();
    stamps.add(spec->configPath);
    return odsOf(*spec, found, stamps);
  };
  const tablegen::Sources sources(listed, includes->folders, stampingReader(stamps), generate);
  for (const std::string& path : listed) {
    if (llvm::any_of(sources.files(), [&](const auto* file) { return file->path == path; }))
      continue;
    if (const auto text = readFile(path, tablegen::kMaxUnitBytes); !text) return text.error();
  }
  const std::string upstreams = includes->root + "/mlir/";
  const auto isOwn = [&](StringRef kind, StringRef, const tablegen::SourceFile& file) {
    // The spec itself says more of its ops.
    if (file.isGenerated) return kind != "op";
    return file.isListed || !file.path.starts_with(upstreams);
  };
  Result<tablegen::Learned, Failure> learned = learnUnits(sources.units(), isOwn, cache);
  if (!learned) return learned.error();
  return Lesson{*includes, *std::move(learned)}.pack();
}

/// A misspelled name would silently turn tests off, so it is refused where that can be known.
Result<ir::Roles, Failure> rolesOf(const Config& config, const ir::DialectSet& dialects) {
  ir::Roles roles;
  for (const ConfiguredRole& each : config.dialects->actsAs) {
    roles[each.op] = each.role;
    if (dialects.findOp(each.op) != nullptr) continue;
    const StringRef dialect = ir::dialectOf(each.op);
    std::vector<StringRef> names;
    for (const ir::OpDefinition* op : dialects.ops(dialect)) names.push_back(op->name);
    if (dialects.hasAllOpsOf(dialect) &&
        (!ir::DialectSet::isBuiltIn(dialect) || nearMatch(each.op, names))) {
      return Failure{each.configPath, unknownName("op", each.op, names), each.position};
    }
  }
  return roles;
}

}  // namespace

Result<LearnedDialects, Failure> learnDialects(const Config& config, std::optional<Release> target,
                                               ArrayRef<DialectSpec> specs,
                                               const Machine& machine) {
  IncludeSearch search{llvm::sys::path::parent_path(config.dialects->configPath).str(),
                       {},
                       target,
                       machine.installations};
  for (const ConfiguredPath& path : config.dialects->include)
    search.named.push_back(path.glob.base());
  const Cache::Made packed = machine.cache.findOrMake(
      keyOf(config, search, specs),
      [&](Stamps& stamps) { return learnProject(config, search, specs, machine.cache, stamps); });
  if (!packed) return packed.error();
  auto [includes, learned] = Lesson::unpack(*packed);

  // A submodule may not be checked out, and other includes may do.
  for (const ConfiguredPath& path : config.dialects->include) {
    if (llvm::sys::fs::is_directory(path.glob.base())) continue;
    learned.notices.push_back({path.configPath, path.position,
                               formatted("there is no folder '{0}'", path.written), true});
  }
  const auto own = std::make_shared<const ir::Catalog>(std::move(learned.catalog));
  const auto all = withUpstream(*ir::DialectSet::builtin()->with(own), learned.dialects, includes,
                                machine.cache);
  Result<ir::Roles, Failure> roles = rolesOf(config, *all);
  if (!roles) return roles.error();
  return LearnedDialects{all->with(*std::move(roles)), own, std::move(includes),
                         std::move(learned.notices)};
}

}  // namespace oplens::workspace
