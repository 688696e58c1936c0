// `.oplens.yaml`.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/file_settings.h"
#include "core/source/result.h"
#include "workspace/failure.h"
#include "workspace/glob.h"

namespace oplens::ir {
enum class Role : uint8_t;
}

namespace oplens::workspace {

inline constexpr llvm::StringLiteral kConfigName = ".oplens.yaml";

/// A path or a pattern, with where the configuration says it.
struct ConfiguredPath {
  std::string written;
  Glob glob;
  Position position;
  std::string configPath;

  Failure failure(std::string message) const { return {configPath, std::move(message), position}; }
};

/// One item of `overrides`.
struct PathRules {
  std::vector<Glob> files;
  RuleLevels levels;
};

/// One item of `specs`.
struct SpecEntry {
  std::vector<ConfiguredPath> files;
  std::string dialect;  ///< If empty, the ops are not looked for in IR.
  OdsNames odsNames;
  std::optional<ConfiguredPath> source;
  std::optional<Release> target;
  RuleLevels levels;
  std::map<std::string, RuleLevels, std::less<>> levelsByOp;
  std::shared_ptr<const spec::Fork> fork;
};

/// One entry of `acts-as`.
struct ConfiguredRole {
  std::string op;
  ir::Role role{};
  Position position;
  std::string configPath;
};

/// The value of `dialects`.
struct DialectsKey {
  Position position;
  std::string configPath;  ///< The outermost configuration with the key. Its folder is the project.
  std::vector<ConfiguredPath> files;
  std::vector<ConfiguredPath> include;
  std::vector<ConfiguredRole> actsAs;
};

struct Config {
  std::string path;  ///< Empty for the defaults, which apply where there is no file.
  std::optional<Release> target;
  std::vector<Glob> exclude;
  RuleLevels levels;
  std::vector<PathRules> overrides;
  std::string baseline;  ///< Absolute; empty if there is none.
  std::optional<unsigned> maxWidth;
  std::vector<SpecEntry> specs;
  std::optional<DialectsKey> dialects;
  std::optional<ConfiguredPath> extend;
  /// The configuration that it extends, if both read IR with the same dialects.
  std::shared_ptr<const Config> sameDialectsAs;

  /// Takes on the settings of the one that it extends. Its own win.
  void inherit(const std::shared_ptr<const Config>& base);

  // These take absolute paths.
  RuleLevels levelsFor(StringRef file) const;
  bool excludes(StringRef file) const;
  /// The first entry that names the file; null if none does.
  const SpecEntry* entryFor(StringRef file) const;
  /// The first entry whose `source` it is; null if there is none.
  const SpecEntry* entryMadeFrom(StringRef file) const;
};

/// The narrowest and widest `max-width`.
inline constexpr unsigned kLeastMaxWidth = 20;
inline constexpr unsigned kGreatestMaxWidth = 10000;

/// "13" to "23" and "main": the releases that a user can target.
std::vector<StringRef> targetNames();

/// `path` is absolute.
Result<Config, Failure> parseConfig(StringRef path, StringRef text, ArrayRef<StringRef> ruleNames);

}  // namespace oplens::workspace
