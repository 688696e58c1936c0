#include "workspace/workspace.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "core/spec/file.h"
#include "core/spec/lower.h"
#include "workspace/content.h"
#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

template <typename Cache, typename Compute>
Cache::mapped_type cached(Cache& cache, StringRef key, const Compute& compute) {
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  return cache.emplace(key.str(), compute()).first->second;
}

std::vector<std::string> specsMatching(const Glob& glob) {
  if (!glob.hasWildcard() && !llvm::sys::fs::is_directory(glob.base())) return {glob.base()};
  FoundFiles found;
  walkFolder(glob.base(), [](StringRef) { return false; }, found);
  std::erase_if(found.paths, [&](StringRef path) {
    return languageOfName(path) == Language::Ir || !glob.covers(path);
  });
  llvm::sort(found.paths);
  return found.paths;
}

}  // namespace

Result<std::string, Failure> Workspace::read(const std::string& path) {
  filesRead_.push_back(path);
  if (const auto found = overlays_.find(path); found != overlays_.end()) return found->second;
  return readFile(path);
}

Result<std::shared_ptr<const Config>, Failure> Workspace::configIn(StringRef folder) {
  return cached(configsByFolder_, folder, [&]() -> Result<std::shared_ptr<const Config>, Failure> {
    if (folder.empty()) return std::make_shared<const Config>();
    const std::string path = (folder.rtrim('/') + "/" + kConfigName).str();
    if (!overlays_.contains(path) && !llvm::sys::fs::exists(path)) {
      const std::string misnamed =
          StringRef(path).drop_back(StringRef("yaml").size()).str() + "yml";
      if (llvm::sys::fs::exists(misnamed)) {
        return Failure{misnamed, formatted("a configuration must be named {0}", kConfigName)};
      }
      return configIn(llvm::sys::path::parent_path(folder));
    }
    return configAt(path, {});
  });
}

Result<std::shared_ptr<const Config>, Failure> Workspace::configAt(
    const std::string& path, std::vector<std::string> extending) {
  if (const auto found = configsByPath_.find(path); found != configsByPath_.end()) {
    return found->second;
  }
  const Result<std::string, Failure> text = read(path);
  if (!text) return text.error();
  Result<Config, Failure> config = parseConfig(path, *text, ruleNames_);
  if (!config) return config.error();
  if (const std::optional<ConfiguredPath>& named = config->extend) {
    std::string basePath = named->glob.base();
    if (llvm::sys::fs::is_directory(basePath))
      basePath = absolutePath(basePath + "/" + kConfigName.str());
    if (!overlays_.contains(basePath) && !llvm::sys::fs::is_regular_file(basePath)) {
      filesRead_.push_back(basePath);
      return named->failure(formatted("there is no configuration '{0}'", named->written));
    }
    extending.push_back(path);
    const auto isBase = [&](StringRef other) {
      return other == basePath || llvm::sys::fs::equivalent(other, basePath);
    };
    if (llvm::any_of(extending, isBase)) {
      return named->failure(formatted(
          "'{0}' leads back to this configuration, which cannot extend itself", named->written));
    }
    const auto base = configAt(basePath, std::move(extending));
    if (!base) return base.error();
    config->inherit(*base);
  }
  return configsByPath_.emplace(path, std::make_shared<const Config>(std::move(*config)))
      .first->second;
}

Result<std::string, Failure> Workspace::readBaseline(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  Result<std::string, Failure> text = read(path);
  if (text || llvm::sys::fs::exists(path)) return text;
  return Failure{path, "this baseline does not exist; 'oplens check --write-baseline' writes it"};
}

Result<std::shared_ptr<const Baseline>, Failure> Workspace::baselineFor(StringRef path) {
  using Loaded = Result<std::shared_ptr<const Baseline>, Failure>;
  const std::scoped_lock lock(mutex_);
  const auto config = configFor(path);
  if (!config) return config.error();
  const std::string& file = (*config)->baseline;
  return cached(baselinesByPath_, file, [&]() -> Loaded {
    const Result<std::string, Failure> text = file.empty() ? std::string() : readBaseline(file);
    if (!text) return text.error();
    Result<Baseline, Failure> baseline = parseBaseline(file, *text);
    if (!baseline) return baseline.error();
    return std::make_shared<const Baseline>(*std::move(baseline));
  });
}

Result<std::shared_ptr<const Config>, Failure> Workspace::configFor(StringRef path) {
  const std::scoped_lock lock(mutex_);
  return configIn(llvm::sys::path::parent_path(absolutePath(path)));
}

FileSettings Workspace::ownSettings(const Config& config, StringRef file, Language language) const {
  FileSettings settings{.language = language,
                        .target = config.target,
                        .levels = config.levelsFor(file),
                        .maxWidth = config.maxWidth};
  const SpecEntry* entry = language == Language::Ir ? nullptr : config.entryFor(file);
  if (entry != nullptr) {
    if (entry->target) settings.target = entry->target;
    for (const auto& [rule, level] : entry->levels) settings.levels[rule] = level;
    settings.levelsByOp = entry->levelsByOp;
  } else if (language != Language::Ir) {
    // An item's source defines the same ops, but the item's rules are for its files only.
    entry = config.entryMadeFrom(file);
  }
  if (entry != nullptr) {
    settings.dialect = entry->dialect;
    settings.odsNames = entry->odsNames;
    settings.fork = entry->fork;
  }
  if (target_) settings.target = target_;
  return settings;
}

std::optional<Failure> Workspace::readOps(const Config& config, const ConfiguredPath& named,
                                          const std::string& file, OpVisitor visit) {
  const Result<std::string, Failure> text = read(file);
  if (!text) {
    return named.failure(formatted("'{0}': {1}", named.written, text.error().message));
  }
  Language language = languageOf(file, *text);
  if (language == Language::Ir) language = Language::Yaml;
  if (const std::optional<Problem> problem = whyUnreadable(file, *text, language)) {
    return unreadableFile(file, *text, *problem);
  }
  const spec::File specs = spec::File::read(*text, ownSettings(config, file, language));
  for (const spec::Definition& definition : specs.definitions()) {
    if (definition.isLocal) continue;
    if (!definition.name) {
      visit({.path = file});
      continue;
    }
    const auto lowered = spec::lower(definition);
    visit({*definition.name, lowered ? *lowered : nullptr, file, definition.name.range});
  }
  return std::nullopt;
}

Result<std::shared_ptr<const LearnedDialects>, Failure> Workspace::dialectsOf(
    const Config& config) {
  using Loaded = Result<std::shared_ptr<const LearnedDialects>, Failure>;
  const std::scoped_lock lock(mutex_);
  if (config.sameDialectsAs) return dialectsOf(*config.sameDialectsAs);
  return cached(dialectsByConfig_, config.path, [&]() -> Loaded {
    std::vector<ir::SpecOp> ops;
    std::vector<DialectSpec> specs;
    for (const SpecEntry& entry : config.specs) {
      if (entry.dialect.empty()) continue;
      const auto add = [&](ir::SpecOp op) {
        op.name = entry.dialect + "." + op.name;
        ops.push_back(std::move(op));
      };
      for (const ConfiguredPath& pattern : entry.files) {
        const std::vector<std::string> files = specsMatching(pattern.glob);
        if (files.empty()) {
          return pattern.failure(formatted("no spec matches '{0}'", pattern.written));
        }
        for (const std::string& file : files) {
          if (config.entryFor(file) != &entry) continue;
          if (std::optional<Failure> failure = readOps(config, pattern, file, add)) return *failure;
          specs.push_back({file,
                           ownSettings(config, file, languageOfName(file).value_or(Language::Yaml)),
                           pattern.configPath});
        }
      }
    }
    Result<LearnedDialects, Failure> learned = LearnedDialects{ir::DialectSet::builtin()};
    if (config.dialects) learned = learnDialects(config, target_ ? target_ : config.target, specs);
    if (!learned) return learned.error();
    if (!ops.empty()) learned->all = learned->all->with(std::move(ops));
    return std::make_shared<const LearnedDialects>(*std::move(learned));
  });
}

Result<std::shared_ptr<const SpecSource>, Failure> Workspace::sourceOf(const Config& config,
                                                                       const ConfiguredPath& path) {
  using Loaded = Result<std::shared_ptr<const SpecSource>, Failure>;
  return cached(sourcesByPath_, path.glob.base(), [&]() -> Loaded {
    SpecSource source{.path = path.written};
    const auto add = [&](const ir::SpecOp& op) {
      if (op.model) {
        source.ops.push_back(op.model);
      } else if (!op.name.empty()) {
        source.unreadableOps.push_back(op.name);
      }
    };
    if (auto failure = readOps(config, path, path.glob.base(), add)) return *failure;
    return std::make_shared<const SpecSource>(std::move(source));
  });
}

Result<FileSettings, Failure> Workspace::settingsFor(StringRef path, Language language) {
  const std::scoped_lock lock(mutex_);
  const auto found = configFor(path);
  if (!found) return found.error();
  const Config& config = **found;
  const std::string file = absolutePath(path);
  FileSettings settings = ownSettings(config, file, language);
  if (language == Language::Ir) {
    const auto dialects = dialectsOf(config);
    if (!dialects) return dialects.error();
    settings.dialects = (*dialects)->all;
  } else if (const SpecEntry* entry = config.entryFor(file);
             entry != nullptr && entry->source && entry->source->glob.base() != file) {
    const auto source = sourceOf(config, *entry->source);
    if (!source) return source.error();
    settings.source = *source;
  }
  return settings;
}

bool Workspace::isRegistered(StringRef path) {
  const auto config = configFor(path);
  return config && (*config)->entryFor(absolutePath(path)) != nullptr;
}

bool Workspace::isInput(StringRef path, Language language, StringRef text) {
  if (llvm::sys::path::filename(path) == kConfigName) return false;
  return looksLikeInput(language, text) || isRegistered(path);
}

bool Workspace::mayEdit(StringRef path, const FileSettings& settings, StringRef text) {
  if (!isInput(path, settings.language, text)) return false;
  return languageOfName(path) || (settings.language != Language::Ir && isRegistered(path)) ||
         isEvidentlyIn(settings, text);
}

bool Workspace::isExcluded(StringRef path) {
  // A bad configuration excludes nothing, so that it is reported for the files it applies to.
  const auto config = configFor(path);
  return config && (*config)->excludes(absolutePath(path));
}

bool Workspace::setOverlay(StringRef path, std::optional<std::string> text) {
  const std::scoped_lock lock(mutex_);
  const std::string file = absolutePath(path);
  if (text) {
    overlays_[file] = std::move(*text);
  } else {
    overlays_.erase(file);
  }
  const bool matters =
      llvm::is_contained(filesRead_, file) || llvm::sys::path::filename(file) == kConfigName;
  if (matters) reload();
  return matters;
}

bool Workspace::hasRead(StringRef path) {
  const std::scoped_lock lock(mutex_);
  const std::string whole = absolutePath(path);
  return llvm::any_of(filesRead_, [&](StringRef file) { return isWithin(file, whole); });
}

std::vector<tablegen::Notice> Workspace::dialectNotices() {
  const std::scoped_lock lock(mutex_);
  std::vector<tablegen::Notice> notices;
  for (const auto& learned : llvm::make_second_range(dialectsByConfig_)) {
    if (!learned) continue;
    // Configurations that extend one another learn the same files.
    const size_t earlier = notices.size();
    for (const tablegen::Notice& notice : (*learned)->notices) {
      const auto isSame = [&](const tablegen::Notice& other) {
        return other.path == notice.path && other.position == notice.position &&
               other.message == notice.message;
      };
      if (llvm::none_of(ArrayRef(notices).take_front(earlier), isSame)) notices.push_back(notice);
    }
  }
  return notices;
}

void Workspace::reload() {
  const std::scoped_lock lock(mutex_);
  filesRead_.clear();
  configsByFolder_.clear();
  configsByPath_.clear();
  baselinesByPath_.clear();
  dialectsByConfig_.clear();
  sourcesByPath_.clear();
}

}  // namespace oplens::workspace
