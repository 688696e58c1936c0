// The findings that a project has accepted for now. Each is one line that stands on its own and
// has no line number, so that the file merges well and code may move:
//
//   oplens-baseline 1
//   test/a.mlir @main unused-result 3fa2c1d0 the result of 'linalg.fill' is never used
#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "core/source/diagnostic.h"
#include "core/source/language.h"
#include "core/source/result.h"
#include "workspace/failure.h"

namespace oplens::workspace {

inline constexpr llvm::StringLiteral kBaselineName = ".oplens-baseline.txt";

struct BaselineEntry {
  std::string scope;  ///< The function, or the op of a spec, that it follows; `-` if none.
  std::string rule;
  std::string lineHash;
  std::string message;

  friend auto operator<=>(const BaselineEntry&, const BaselineEntry&) = default;
};

struct Baseline {
  std::string path;  ///< Absolute.
  /// By the absolute path of their file.
  std::map<std::string, std::vector<BaselineEntry>, std::less<>> entries;

  ArrayRef<BaselineEntry> entriesOf(StringRef file) const;
  /// Sorted, with paths relative to its own folder.
  std::string str() const;
};

Result<Baseline, Failure> parseBaseline(StringRef path, StringRef text);

/// One for each finding.
std::vector<BaselineEntry> entriesFor(StringRef text, Language language,
                                      ArrayRef<Diagnostic> findings);

/// Each known entry silences one finding of its rule. It prefers one in the same function on a line
/// that reads the same; then one on such a line anywhere; then one with the same message in the
/// same function. Of equal findings, the earlier are silenced. Gives the entries that matched
/// nothing.
std::vector<BaselineEntry> dropKnown(ArrayRef<BaselineEntry> known, StringRef text,
                                     Language language, std::vector<Diagnostic>& findings);

}  // namespace oplens::workspace
