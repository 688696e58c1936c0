#include "cli/changed_findings.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/source/diff.h"
#include "linter/lint.h"

namespace oplens::cli {

ArrayRef<workspace::BaselineEntry> ChangedFindings::findingsBefore() {
  if (!before_) {
    const std::string& text = *input_.textBefore;
    before_ = workspace::entriesFor(text, settings_.language, linter::lint(text, settings_));
  }
  return *before_;
}

void ChangedFindings::sift(StringRef text, std::vector<Diagnostic>& findings,
                           function_ref<void(std::vector<Diagnostic>&)> baseline) {
  if (!input_.textBefore || input_.unreadable) return baseline(findings);
  const RangeSet changed = changedLines(*input_.textBefore, text);
  // Those elsewhere go first, so that the baseline does not take a new copy for the original.
  const auto onChangedLines = std::ranges::stable_partition(
      findings, [&](const Diagnostic& found) { return !changed.touches(found.range); });
  std::vector<Diagnostic> caused(findings.begin(), onChangedLines.begin());
  if (!caused.empty()) workspace::dropKnown(findingsBefore(), text, settings_.language, caused);
  std::set<std::pair<Range, StringRef>> isCaused;
  for (const Diagnostic& found : caused) isCaused.emplace(found.range, found.rule);

  baseline(findings);
  std::erase_if(findings, [&](const Diagnostic& found) {
    return !changed.touches(found.range) && !isCaused.contains({found.range, found.rule});
  });
  llvm::stable_sort(findings, [](const auto& a, const auto& b) { return a.range < b.range; });
}

}  // namespace oplens::cli
