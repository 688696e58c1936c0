#include "lsp/spec/spec_analysis.h"

#include "core/spec/lower.h"
#include "linter/lint.h"

namespace oplens::lsp {

std::vector<Diagnostic> SpecAnalysis::lint() const {
  return linter::lint(read_.original(), settings_);
}

std::vector<Evaluable> SpecAnalysis::entries() const {
  std::vector<Evaluable> found;
  for (const spec::Definition& op : ops()) {
    if (op.name) found.push_back({*op.name, op.range, op.name.range});
  }
  return found;
}

std::shared_ptr<const op::StructuredOp> SpecAnalysis::modelOf(const spec::Definition& op) const {
  const auto model = spec::lower(op);
  return model && read_.skippedLinesOf(op).empty() ? *model : nullptr;
}

std::unique_ptr<Analysis> analyzeSpec(StringRef text, const FileSettings& settings) {
  return std::make_unique<SpecAnalysis>(text, settings);
}

}  // namespace oplens::lsp
