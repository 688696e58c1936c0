// The baselines of one run of `check`: what they silence, what is gone, and their new content.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cli/inputs.h"
#include "workspace/baseline.h"

namespace oplens::cli {

/// Safe to use from several threads.
class Baselines {
 public:
  enum class Mode : uint8_t {
    Obey,
    Ignore,
    Write,
    Prune,
    Start,  ///< Writes those that do not exist yet, and obeys the others.
  };

  /// `named` takes the place of the configurations' baselines. The entries of `rulesNotRun` stay.
  Baselines(Inputs& inputs, Mode mode, std::optional<std::string> named = std::nullopt,
            std::vector<StringRef> rulesNotRun = {});

  /// Drops the findings that are known, or all of them if it is to write. `text` is the input's,
  /// perhaps with fixes; the last call for an input counts. Throws `workspace::Failure`.
  void sift(const Input& input, StringRef text, std::vector<Diagnostic>& findings);

  /// Once all files are sifted: reports the entries that are gone, or writes the baselines.
  void finish(Output& output);
  size_t silencedCount() const;

 private:
  using Entries = std::vector<workspace::BaselineEntry>;

  struct Sifted {
    Entries gone;  ///< If it is to write, all of the file's old entries.
    Entries added;
    size_t silenced = 0;
  };

  struct Kept {
    std::optional<std::string> text;  ///< As it was read; nothing if there is no such file yet.
    workspace::Baseline baseline;
    std::map<std::string, Sifted> files;
    /// The configuration that does not yet name it, or does not yet exist.
    std::string configToEdit;
  };

  bool mayCreate() const { return mode_ == Mode::Write || mode_ == Mode::Start; }
  Mode modeOf(const Kept& kept) const {
    return mode_ != Mode::Start ? mode_ : kept.text ? Mode::Obey : Mode::Write;
  }
  /// Null if none applies.
  Kept* keptFor(StringRef file);
  Kept& load(const std::string& path);
  void addVanishedFiles(Kept& kept);
  void reportGone(const Kept& kept, Output& output) const;
  void write(const Kept& kept, Output& output) const;

  Inputs& inputs_;
  const Mode mode_;
  const std::optional<std::string> named_;
  const std::vector<StringRef> rulesNotRun_;

  std::mutex mutex_;
  std::map<std::string, Kept> kept_;  ///< By path.
};

}  // namespace oplens::cli
