#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/source/rule_levels.h"
#include "linter/rule.h"

namespace oplens::linter {

/// Collects the findings of one file, and applies rule levels and `oplens: ignore` comments.
class Reporter {
 public:
  Reporter(StringRef text, const RuleLevels& levels) : text_(text), levels_(levels) {}

  /// Calls `check` unless the rule is off everywhere; what it reports belongs to that rule.
  void run(const Rule& rule, function_ref<void()> check);

  /// The result stays valid until `finish`, for adding notes and fixes.
  Diagnostic& report(Range range, std::string message);
  template <typename First, typename... Rest>
  Diagnostic& report(Range range, const char* pattern, First&& first, Rest&&... rest) {
    return report(range,
                  formatted(pattern, std::forward<First>(first), std::forward<Rest>(rest)...));
  }

  /// Reads a comment, marker included, for an `oplens: ignore`. If it is one that stands alone on
  /// its line, `nextItem` is asked for the op or entry after it.
  void readComment(Range comment, function_ref<Range()> nextItem);
  /// Other levels for the findings that start in a range. Call it before `run`.
  void overrideLevels(Range range, const RuleLevels& levels);
  /// What has been reported so far, before levels and comments apply.
  std::deque<Diagnostic>& reported() { return found_; }
  /// Sorted by position, with the fixes in the file's own line ends.
  std::vector<Diagnostic> finish() &&;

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
  const Rule* current_ = nullptr;
  std::vector<Override> overrides_;
  std::vector<Ignore> ignores_;
  std::deque<Diagnostic> found_;
};

}  // namespace oplens::linter
