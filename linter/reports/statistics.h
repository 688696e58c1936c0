#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/source/diagnostic.h"

namespace oplens::linter {

/// Counts findings by rule. A rule that is an error here and a warning there has a row for each.
class Statistics {
 public:
  /// Those of one file.
  void add(ArrayRef<Diagnostic> findings);

  // The most frequent first.
  std::string asTable() const;
  std::string asJson() const;

 private:
  struct Row {
    StringRef rule;
    Severity severity = Severity::Error;
    size_t count = 0;
    size_t files = 0;
    size_t fixable = 0;  ///< By a safe fix.
  };

  std::vector<Row> sortedRows() const;

  std::map<std::pair<StringRef, Severity>, Row> rows_;
};

}  // namespace oplens::linter
