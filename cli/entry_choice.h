// Which function or op of a file `run` takes, where a name may stand for several.
#pragma once

#include <string>
#include <vector>

#include "cli/runnable_file.h"

namespace oplens::cli {

/// The part of a file that the options narrow a run to.
struct Selection {
  std::string title;  ///< `unit 2`, `line 14`; empty for the whole file.
  Range range;
  std::vector<exec::Entry> entries;  ///< Those that overlap the range.
};

/// By `--dump`, `--unit` or `--line`. Throws `UsageError` if the file has no such part.
Selection selectEntries(const Invocation& invocation, const Input& input, const RunnableFile& file);

/// The error for a name that stands for all of these, with the option that picks each.
Diagnostic askToChoose(const Input& input, const RunnableFile& file,
                       ArrayRef<const exec::Entry*> named);

}  // namespace oplens::cli
