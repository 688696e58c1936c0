// What `check --since` reports of one file.
#pragma once

#include <optional>
#include <vector>

#include "cli/inputs.h"
#include "workspace/baseline.h"

namespace oplens::cli {

class ChangedFindings {
 public:
  /// Both must outlive it.
  ChangedFindings(const Input& input, const FileSettings& settings)
      : input_(input), settings_(settings) {}

  /// Leaves the findings on changed lines, and those that a change has caused on other lines, as
  /// deleting a definition does. Of these, `baseline` may drop more.
  void sift(StringRef text, std::vector<Diagnostic>& findings,
            function_ref<void(std::vector<Diagnostic>&)> baseline);

 private:
  ArrayRef<workspace::BaselineEntry> findingsBefore();

  const Input& input_;
  const FileSettings& settings_;
  std::optional<std::vector<workspace::BaselineEntry>> before_;
};

}  // namespace oplens::cli
