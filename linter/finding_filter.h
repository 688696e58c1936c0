#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/source/rule_levels.h"
#include "linter/reporter.h"

namespace oplens::linter {

/// Applies the rule levels and the `oplens: ignore` comments of one file to its findings.
class FindingFilter {
 public:
  FindingFilter(StringRef text, const RuleLevels& levels) : text_(text), levels_(levels) {}

  /// Reads a comment, marker included, for an `oplens: ignore`. If it is one that stands alone on
  /// its line, `nextItem` is asked for the op or entry after it.
  void readComment(Range comment, function_ref<Range()> nextItem);
  /// Other levels for the findings that start in a range.
  void overrideLevels(Range range, const RuleLevels& levels);

  /// False if the rule is off everywhere, and so need not run.
  bool isOn(const Rule& rule) const;
  /// Sorted by position, with the fixes in the file's own line ends.
  std::vector<Diagnostic> apply(Findings findings) &&;

 private:
  struct Override {
    Range range;
    std::string rule;
    RuleLevel level;
  };

  struct Ignore {
    Range covered;
    StringRef rule;  ///< Empty for every rule.
  };

  std::optional<RuleLevel> levelOf(const Diagnostic& found) const;
  /// Adds a note where a comment misspells the rule.
  bool isIgnored(Diagnostic& found, ArrayRef<Ignore> ignores) const;

  StringRef text_;
  const RuleLevels& levels_;
  std::vector<Override> overrides_;
  std::vector<Ignore> ignores_;
};

}  // namespace oplens::linter
