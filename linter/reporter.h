#pragma once

#include <deque>
#include <string>
#include <utility>

#include "linter/rule.h"

namespace oplens::linter {

/// A deque, so that a finding stays where it is while others are added.
using Findings = std::deque<Diagnostic>;

/// What a rule reports to. Each finding gets the rule's name and severity.
class Reporter {
 public:
  Reporter(const Rule& rule, Findings& findings) : rule_(rule), findings_(findings) {}

  /// Gives the finding, for adding notes and fixes.
  Diagnostic& report(Range range, std::string message) {
    return findings_.emplace_back(
        Diagnostic{rule_.name, rule_.severity, range, std::move(message)});
  }
  template <typename First, typename... Rest>
  Diagnostic& report(Range range, const char* pattern, First&& first, Rest&&... rest) {
    return report(range,
                  formatted(pattern, std::forward<First>(first), std::forward<Rest>(rest)...));
  }

 private:
  const Rule& rule_;
  Findings& findings_;
};

}  // namespace oplens::linter
