// What `run` and `test` share.
#pragma once

#include <optional>
#include <vector>

#include "cli/inputs.h"
#include "core/exec/program.h"

namespace oplens::cli {

/// An input read in its language. The input must outlive it.
class RunnableFile : public exec::Program {
 public:
  explicit RunnableFile(const Input& input) : Program(input.text, input.settings), input_(input) {}

  /// As `check` reports them, and only those that touch the range.
  std::vector<Diagnostic> errorsIn(Range range) const;
  /// Why a run of something in this file stopped.
  std::vector<Diagnostic> explain(const exec::Outcome& outcome) const;

 private:
  const Input& input_;
  /// All of the file's, found when first asked for.
  mutable std::optional<std::vector<Diagnostic>> errors_;
};

/// One that reads `@path` from the disk, relative to the folder.
exec::Host hostIn(StringRef folder);

Option engineOption();
Option vscaleOption();
Option maxMemoryOption();
Option toleranceOption();
/// Gives the request those of the invocation's options that are its flags. Throws `UsageError`.
void applyOptions(const Invocation& invocation, exec::Request& request);

}  // namespace oplens::cli
