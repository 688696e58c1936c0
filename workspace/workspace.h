#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/ir/dialect/dialect_set.h"
#include "workspace/baseline.h"
#include "workspace/config.h"
#include "workspace/dialects/learned_dialects.h"
#include "workspace/discovery.h"

namespace oplens::workspace {

/// Says what applies to a file, from the configurations and registered specs on the disk, which it
/// reads once. Any thread may call it. Paths may be relative, and need not exist.
class Workspace {
 public:
  /// `ruleNames` are those that a configuration may name. `target` wins over any configuration's.
  explicit Workspace(std::vector<StringRef> ruleNames, std::optional<Release> target = std::nullopt)
      : ruleNames_(std::move(ruleNames)), target_(target) {}

  /// The nearest `.oplens.yaml` above the file, merged with what it extends.
  Result<std::shared_ptr<const Config>, Failure> configFor(StringRef path);
  Result<FileSettings, Failure> settingsFor(StringRef path, Language language);
  /// The baseline that the file's configuration names, or else an empty one.
  Result<std::shared_ptr<const Baseline>, Failure> baselineFor(StringRef path);
  /// The text of the baseline at this absolute path.
  Result<std::string, Failure> readBaseline(const std::string& path);
  /// The dialects that IR under this configuration is read with.
  Result<std::shared_ptr<const LearnedDialects>, Failure> dialectsOf(const Config& config);
  /// False for YAML and Python that neither look like op definitions nor are registered.
  bool isInput(StringRef path, Language language, StringRef text);
  /// Whether oplens may change the file. Its name or its registration must say that it is in the
  /// settings' language, or else its text must show it: a guess is enough only for reading.
  bool mayEdit(StringRef path, const FileSettings& settings, StringRef text);
  bool isExcluded(StringRef path);
  /// What did not load from the `.td` files of the settings given so far.
  std::vector<tablegen::Notice> dialectNotices();

  /// An editor's unsaved text takes the place of a spec, a source or a configuration; `nullopt`
  /// goes back to the disk. True if the settings of other files may have changed.
  bool setOverlay(StringRef path, std::optional<std::string> text);
  /// Whether any settings come from this file, or from a file below this folder.
  bool hasRead(StringRef path);
  /// Forgets all that was read, after a change on the disk.
  void reload();

 private:
  template <typename T>
  using Cache = std::map<std::string, Result<std::shared_ptr<const T>, Failure>, std::less<>>;
  using OpVisitor = function_ref<void(ir::SpecOp)>;

  Result<std::string, Failure> read(const std::string& path);
  Result<std::shared_ptr<const Config>, Failure> configIn(StringRef folder);
  /// `extending` is the chain of configurations that led to this one, to detect a cycle.
  Result<std::shared_ptr<const Config>, Failure> configAt(const std::string& path,
                                                          std::vector<std::string> extending);
  Result<std::shared_ptr<const SpecSource>, Failure> sourceOf(const Config& config,
                                                              const ConfiguredPath& path);
  /// `named` is where the configuration asks for the file.
  std::optional<Failure> readOps(const Config& config, const ConfiguredPath& named,
                                 const std::string& file, OpVisitor visit);
  bool isRegistered(StringRef path);
  FileSettings ownSettings(const Config& config, StringRef file, Language language) const;

  const std::vector<StringRef> ruleNames_;
  const std::optional<Release> target_;

  std::recursive_mutex mutex_;
  std::map<std::string, std::string, std::less<>> overlays_;
  std::vector<std::string> filesRead_;
  Cache<Config> configsByFolder_;
  Cache<Config> configsByPath_;
  Cache<Baseline> baselinesByPath_;
  Cache<LearnedDialects> dialectsByConfig_;
  Cache<SpecSource> sourcesByPath_;
};

}  // namespace oplens::workspace
