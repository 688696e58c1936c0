#include "workspace/workspace.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

template <typename Cache, typename Compute>
Cache::mapped_type cached(Cache& cache, StringRef key, const Compute& compute) {
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  return cache.emplace(key.str(), compute()).first->second;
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
    const std::string path = absolutePath((folder + "/" + kConfigName).str());
    if (!overlays_.contains(path) && !llvm::sys::fs::exists(path)) {
      return configIn(llvm::sys::path::parent_path(folder));
    }
    const Result<std::string, Failure> text = read(path);
    if (!text) return text.error();
    Result<Config, Failure> config = parseConfig(path, *text, ruleNames_);
    if (!config) return config.error();
    return std::make_shared<const Config>(std::move(*config));
  });
}

Result<std::shared_ptr<const Config>, Failure> Workspace::configFor(StringRef path) {
  const std::scoped_lock lock(mutex_);
  return configIn(llvm::sys::path::parent_path(absolutePath(path)));
}

FileSettings Workspace::ownSettings(const Config& config, StringRef file, Language language) const {
  FileSettings settings{.language = language,
                        .target = config.target,
                        .levels = config.levels,
                        .maxWidth = config.maxWidth};
  if (const SpecEntry* entry = language == Language::Ir ? nullptr : config.entryFor(file)) {
    if (entry->target) settings.target = entry->target;
    for (const auto& [rule, level] : entry->levels) settings.levels[rule] = level;
    settings.dialect = entry->dialect;
    settings.fork = entry->fork;
    settings.levelsByOp = entry->levelsByOp;
  }
  if (target_) settings.target = target_;
  return settings;
}

Result<FileSettings, Failure> Workspace::settingsFor(StringRef path, Language language) {
  const std::scoped_lock lock(mutex_);
  const auto found = configFor(path);
  if (!found) return found.error();
  const Config& config = **found;
  const std::string file = absolutePath(path);
  FileSettings settings = ownSettings(config, file, language);
  // REGISTRY
  return settings;
}

bool Workspace::isInput(StringRef path, Language language, StringRef text) {
  if (llvm::sys::path::filename(path) == kConfigName) return false;
  if (looksLikeInput(language, text)) return true;
  const auto config = configFor(path);
  return config && (*config)->entryFor(absolutePath(path)) != nullptr;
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

void Workspace::reload() {
  const std::scoped_lock lock(mutex_);
  filesRead_.clear();
  configsByFolder_.clear();
  registriesByConfig_.clear();
  sourcesByPath_.clear();
}

}  // namespace oplens::workspace
