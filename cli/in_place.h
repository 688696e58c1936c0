// What `fmt` and `migrate` share: both rewrite many files, or show how they would.
#pragma once

#include <atomic>
#include <string>

#include "cli/inputs.h"

namespace oplens::cli {

/// Obeys `--check` and `--diff`. Safe to use from several threads.
class InPlace {
 public:
  /// `verb` is what is done to a file: "format". Throws `UsageError`.
  InPlace(const Invocation& invocation, StringRef verb);

  /// Calls `work` for each file of IR or op YAML and prints the outputs, then the summary.
  Status run(Inputs::Work work, function_ref<std::string()> summary);
  /// Writes the new text, prints it or shows that it differs. False if the disk refused it.
  bool deliver(const Input& input, StringRef text, Output& output);

  bool writes() const { return writes_; }
  size_t fileCount() const { return files_; }
  size_t changedCount() const { return changed_; }
  size_t unchangedCount() const { return unchanged_; }

 private:
  void passOver(const Input& input, Output& output) const;

  const Invocation& invocation_;
  const StringRef verb_;
  const bool writes_;
  const bool printsText_;
  std::atomic<size_t> files_ = 0;
  std::atomic<size_t> changed_ = 0;
  std::atomic<size_t> unchanged_ = 0;
};

}  // namespace oplens::cli
