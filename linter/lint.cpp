#include "linter/lint.h"

#include "core/source/text.h"
#include "linter/reporter.h"

namespace oplens::linter {

std::vector<Diagnostic> lint(StringRef text, const FileSettings& settings) {
  return Reporter(text, settings.levels).finish();
}

void limitFindings(std::vector<Diagnostic>& findings) {
  if (findings.size() <= kMaxFindingsShown + 1) return;
  const ArrayRef<Diagnostic> rest = ArrayRef(findings).drop_front(kMaxFindingsShown);
  Diagnostic count{
      .rule = rest.front().rule,
      .severity = Severity::Warning,
      .range = rest.front().range,
      .message = formatted("{0} more findings, from here on, are not shown", rest.size())};
  for (const Diagnostic& found : rest) count.severity = std::max(count.severity, found.severity);
  findings.resize(kMaxFindingsShown);
  findings.push_back(std::move(count));
}

StringRef syntaxRuleOf(Language language) {
  return language == Language::Ir ? "syntax-error" : "yaml-syntax";
}

}  // namespace oplens::linter
