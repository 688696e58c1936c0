// Compares all that two files have in common, or each dump of a log with the first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/exec/compare/compare.h"
#include "core/exec/entries.h"
#include "core/ir/dump_log.h"

namespace oplens::exec {

struct EntryPair {
  const Entry* before = nullptr;
  const Entry* after = nullptr;  ///< Null if no entry, or several, could be the one.
  Comparison comparison;
};

/// Pairs entries by name, and those of one name in the order of the text; if the files are split
/// alike, within each unit. If each side has only one entry, they pair whatever their names. A
/// private function that AFTER no longer has is left out.
std::vector<EntryPair> pairEntries(ArrayRef<Entry> before, ArrayRef<Entry> after);

/// Sets each comparison. `options.seconds` is for all of them together.
void comparePairs(MutableArrayRef<EntryPair> pairs, const CompareOptions& options,
                  const Host& host = {});

/// All the text that its meaning rests on: the function, and the aliases and symbols that it uses.
std::string textBehind(const Entry& function);
/// Whether both are functions, with the same such text.
bool isUnchanged(const Entry& before, const Entry& after);

/// What the passes made of one function.
struct History {
  struct Stage {
    size_t dump = 0;  ///< Its index in the log.
    const Entry* entry = nullptr;
    /// The pass that ran since the stage before, if the log tells.
    std::string pass;
    /// The stage that it was compared with: the first one that could be compared with later ones.
    /// Nothing for the first stage, and for one in which the function is unchanged.
    std::optional<size_t> reference;
    Comparison comparison;
  };

  std::string name;
  std::vector<Stage> stages;

  /// The first stage that differs, and the last before it that is known to be right. Any stage in
  /// between could not be judged, so its pass is a suspect too.
  std::optional<size_t> firstWrong;
  size_t lastRight = 0;
  /// The index of the history of a callee that went wrong in an earlier dump. The callees are those
  /// in the first wrong stage, or in the first stage if none is wrong.
  std::optional<size_t> wrongCallee;
  /// That of the first wrong stage, or else of all that were judged.
  Comparison summary;

  /// The passes that changed the function between the last right and the first wrong stage.
  std::vector<StringRef> suspects() const;
};

/// `entries` are those of the whole log, perhaps only some of them. `options.seconds` is for all.
std::vector<History> compareDumps(const ir::DumpLog& log, ArrayRef<Entry> entries,
                                  const CompareOptions& options, const Host& host = {});

}  // namespace oplens::exec
