#include "linter/lint.h"

#include <algorithm>
#include <memory>

#include <llvm/Support/BuryPointer.h>

#include "core/ir/dump_log.h"
#include "core/ir/file.h"
#include "core/source/text.h"
#include "core/spec/file.h"
#include "linter/ir_lint.h"
#include "linter/spec_lint.h"

namespace oplens::linter {

std::vector<Diagnostic> lint(const ir::File& file, const FileSettings& settings) {
  std::vector<Diagnostic> findings = lintIr(file, settings, irRules());
  if (findings.empty()) return findings;
  const ir::DumpLog log(file.text());
  for (Diagnostic& found : findings) {
    const std::optional<size_t> index = log.indexAt(found.range.begin);
    if (!index || log.dumps().size() == 1) continue;
    const ir::Dump& dump = log.dumps()[*index];
    found.notes.push_back(
        {dump.header, formatted("in dump {0}: {1}", *index + 1, printable(dump.title()))});
  }
  return findings;
}

std::vector<Diagnostic> lint(const spec::File& file, const FileSettings& settings) {
  return lintSpec(file, settings);
}

std::vector<Diagnostic> lint(StringRef text, const FileSettings& settings, Memory memory) {
  const auto lintOwned = [&](auto file) {
    std::vector<Diagnostic> findings = lint(*file, settings);
    if (memory == Memory::LeftToExit) llvm::BuryPointer(std::move(file));
    return findings;
  };
  return settings.language == Language::Ir
             ? lintOwned(ir::File::parse(text, {settings.target, settings.dialects}))
             : lintOwned(std::make_unique<spec::File>(spec::File::read(text, settings)));
}

void limitFindings(std::vector<Diagnostic>& findings) {
  if (findings.size() <= kMaxFindingsShown + 1) return;
  const auto isError = [](const Diagnostic& found) { return found.severity == Severity::Error; };
  std::stable_partition(findings.begin(), findings.end(), isError);
  const ArrayRef<Diagnostic> rest = ArrayRef(findings).drop_front(kMaxFindingsShown);
  const size_t errors = llvm::count_if(rest, isError);
  Diagnostic count{
      .rule = rest.front().rule,
      .severity = rest.front().severity,
      .range = rest.front().range,
      .message = formatted("{0} more findings are not shown: {1} and {2}", rest.size(),
                           counted(errors, "error"), counted(rest.size() - errors, "warning"))};
  findings.resize(kMaxFindingsShown);
  findings.push_back(std::move(count));
}

StringRef syntaxRuleOf(Language language) {
  if (language == Language::Ir) return "syntax-error";
  return language == Language::Yaml ? "yaml-syntax" : "source-syntax";
}

}  // namespace oplens::linter
