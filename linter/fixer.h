#pragma once

#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"

namespace oplens::linter {

struct Fixed {
  std::string text;
  size_t fixCount = 0;
  std::vector<Diagnostic> remaining;  ///< In `text`.
  /// Why some fixes were left out, if they were: they broke the syntax or did not settle.
  std::string trouble;
};

/// The fix that `fixAll` would take for a finding; null if none is safe enough.
const Fix* preferredFix(const Diagnostic& found, Safety allowed);

/// Drops the findings in a text that are neither to be fixed nor reported.
using Sift = function_ref<void(StringRef text, std::vector<Diagnostic>& findings)>;

/// Applies fixes and lints again, until none is left. The last call of `sift` is for the resulting
/// text.
Fixed fixAll(StringRef text, const FileSettings& settings, Safety allowed, Sift sift = nullptr);

}  // namespace oplens::linter
