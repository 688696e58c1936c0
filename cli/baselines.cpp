#include "cli/baselines.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "core/source/text.h"
#include "workspace/config_edit.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using workspace::BaselineEntry;

/// Each of `others` takes one equal entry away.
std::vector<BaselineEntry> entriesWithout(std::vector<BaselineEntry> entries,
                                          std::vector<BaselineEntry> others) {
  llvm::sort(entries);
  llvm::sort(others);
  std::vector<BaselineEntry> left;
  std::ranges::set_difference(entries, others, std::back_inserter(left));
  return left;
}

std::string countedEntries(size_t count) { return counted(count, "entry", "entries"); }

void nameBaselineIn(const std::string& config, Output& output) {
  const std::string before =
      llvm::sys::fs::exists(config) ? orThrow(workspace::readFile(config)) : "";
  const std::string entry = formatted("baseline: {0}", workspace::kBaselineName);
  const std::optional<std::string> after =
      workspace::withKey(before, "baseline", workspace::kBaselineName);
  if (!after)
    return output.fail({config, formatted("cannot edit this file safely; add '{0}'", entry)});
  if (const auto failure = workspace::writeFile(config, *after, before))
    return output.fail(*failure);
  output.err += formatted("Added '{0}' to {1}.\n", entry, printable(shortPath(config)));
}

}  // namespace

Baselines::Baselines(Inputs& inputs, Mode mode, std::optional<std::string> named,
                     std::vector<StringRef> rulesNotRun)
    : inputs_(inputs), mode_(mode), named_(std::move(named)), rulesNotRun_(std::move(rulesNotRun)) {
  if (named_) load(workspace::absolutePath(*named_));
}

Baselines::Kept& Baselines::load(const std::string& path) {
  if (const auto found = kept_.find(path); found != kept_.end()) return found->second;
  Kept kept{.baseline = {path}};
  if (!mayCreate() || llvm::sys::fs::exists(path)) {
    kept.text = orThrow(inputs_.workspace().readBaseline(path));
    kept.baseline = orThrow(workspace::parseBaseline(path, *kept.text));
  }
  return kept_.emplace(path, std::move(kept)).first->second;
}

Baselines::Kept* Baselines::keptFor(StringRef file) {
  const std::scoped_lock lock(mutex_);
  if (named_) return &kept_.begin()->second;
  const auto config = orThrow(inputs_.workspace().configFor(file));
  if (!config->baseline.empty()) return &load(config->baseline);
  if (!mayCreate()) return nullptr;

  std::string configPath = config->path;
  if (configPath.empty()) {
    configPath = workspace::absolutePath(workspace::kConfigName);
    if (!workspace::isWithin(file, llvm::sys::path::parent_path(configPath))) {
      throw workspace::Failure{
          ".",
          "files outside this folder have no configuration that could name a "
          "baseline; run this in a folder above them, or give --baseline FILE"};
    }
  }
  Kept& kept = load(workspace::absolutePath(
      (llvm::sys::path::parent_path(configPath) + "/" + workspace::kBaselineName).str()));
  kept.configToEdit = configPath;
  return &kept;
}

void Baselines::sift(const Input& input, StringRef text, std::vector<Diagnostic>& findings) {
  if (mode_ == Mode::Ignore) return;
  const std::string file = workspace::absolutePath(input.path);
  Kept* kept = keptFor(file);
  if (kept == nullptr) return;
  const ArrayRef<BaselineEntry> known = kept->baseline.entriesOf(file);
  Sifted sifted{.silenced = findings.size()};
  if (modeOf(*kept) == Mode::Write) {
    sifted.gone = known;
    sifted.added =
        workspace::entriesFor(text, input.settings.language, std::exchange(findings, {}));
  } else {
    sifted.gone = workspace::dropKnown(known, text, input.settings.language, findings);
    sifted.silenced -= findings.size();
  }
  // A new error may hide old findings, which come back once it is mended.
  const auto isError = [](const Diagnostic& found) { return found.severity == Severity::Error; };
  if (input.isStandardInput || llvm::any_of(findings, isError)) sifted.gone.clear();
  std::erase_if(sifted.gone, [&](const BaselineEntry& entry) {
    return llvm::is_contained(rulesNotRun_, entry.rule);
  });
  const std::scoped_lock lock(mutex_);
  kept->files[file] = std::move(sifted);
}

void Baselines::addVanishedFiles(Kept& kept) {
  const std::vector<std::string> folders = inputs_.folders();
  for (const auto& [file, entries] : kept.baseline.entries) {
    const StringRef path = file;
    const auto holdsIt = [&](StringRef folder) { return workspace::isWithin(path, folder); };
    if (kept.files.contains(file) || llvm::none_of(folders, holdsIt)) continue;
    const auto config = inputs_.workspace().configFor(file);
    const bool hasAnother =
        config && !named_ && kept.configToEdit.empty() && (*config)->baseline != kept.baseline.path;
    if (hasAnother || !llvm::sys::fs::exists(file) || inputs_.workspace().isExcluded(file)) {
      kept.files[file].gone = entries;
    }
  }
}

void Baselines::reportGone(const Kept& kept, Output& output) const {
  constexpr size_t kMostListed = 20;
  size_t count = 0;
  for (const auto& [file, sifted] : kept.files) {
    for (const BaselineEntry& entry : sifted.gone) {
      if (++count > kMostListed) continue;
      output.err += printable(formatted("{0}: note: gone, but still in the baseline: {1} [{2}]",
                                        shortPath(file), entry.message, entry.rule)) +
                    "\n";
    }
  }
  if (count == 0) return;
  output.err += formatted("{0}: note: {1} gone; --prune-baseline removes {2}\n",
                          printable(shortPath(kept.baseline.path)),
                          counted(count, "entry is", "entries are"), count == 1 ? "it" : "them");
}

void Baselines::write(const Kept& kept, Output& output) const {
  workspace::Baseline next = kept.baseline;
  size_t added = 0;
  size_t removed = 0;
  for (const auto& [file, sifted] : kept.files) {
    Entries& entries = next.entries[file];
    entries = entriesWithout(entries, sifted.gone);
    llvm::append_range(entries, sifted.added);
    added += entriesWithout(sifted.added, sifted.gone).size();
    removed += entriesWithout(sifted.gone, sifted.added).size();
  }
  size_t total = 0;
  for (const Entries& entries : llvm::make_second_range(next.entries)) total += entries.size();
  if (total == 0 && !kept.text && !kept.configToEdit.empty()) return;

  const std::string shown = printable(shortPath(next.path));
  if (kept.text && added + removed == 0) {
    output.err += formatted("{0} is up to date, with {1}.\n", shown, countedEntries(total));
  } else {
    const std::string before = kept.text.value_or("");
    const std::string after = withLineBreaks(next.str(), lineBreakOf(before));
    if (const auto failure = workspace::writeFile(next.path, after, before)) {
      return output.fail(*failure);
    }
    output.err += formatted("Wrote {0} to {1}{2}.\n", countedEntries(total), shown,
                            kept.text ? formatted(": {0} added, {1} removed", added, removed) : "");
  }
}

void Baselines::finish(Output& output) {
  if (mode_ == Mode::Ignore) return;
  // A folder's baseline may have entries though none of its files is left. One that does not load
  // is reported for the files that need it.
  for (const std::string& folder : inputs_.folders()) {
    const auto config = inputs_.workspace().configFor(folder + "/" + workspace::kConfigName.str());
    if (output.status == Status::CallAtFault || named_ || !config) continue;
    if (llvm::sys::fs::exists((*config)->baseline)) load((*config)->baseline);
  }
  if (mode_ == Mode::Prune && kept_.empty() && output.status != Status::CallAtFault) {
    output.err += "No baseline applies to these files, so there is nothing to prune.\n";
  }
  for (Kept& kept : llvm::make_second_range(kept_)) {
    addVanishedFiles(kept);
    modeOf(kept) == Mode::Obey ? reportGone(kept, output) : write(kept, output);
    if (!kept.configToEdit.empty() && llvm::sys::fs::exists(kept.baseline.path)) {
      nameBaselineIn(kept.configToEdit, output);
    }
  }
}

size_t Baselines::silencedCount() const {
  size_t count = 0;
  for (const Kept& kept : llvm::make_second_range(kept_)) {
    for (const Sifted& sifted : llvm::make_second_range(kept.files)) count += sifted.silenced;
  }
  return count;
}

}  // namespace oplens::cli
