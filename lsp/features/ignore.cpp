#include "lsp/features/ignore.h"

#include <vector>

#include "core/source/text.h"
#include "linter/lint.h"

namespace oplens::lsp {
namespace {

constexpr llvm::StringLiteral kDirective = "oplens: ignore ";

/// The nicest first: a comment that is there already, a line above, the end of the line.
std::vector<Edit> candidatesFor(StringRef text, Language language, ArrayRef<Range> comments,
                                const Diagnostic& finding) {
  const Range line = lineAt(text, finding.range.begin);
  const Range near = line.begin == 0 ? line : line.through(lineAt(text, line.begin - 1));
  std::vector<Edit> candidates;
  for (const Range comment : comments) {
    const size_t at = near.contains(comment) ? comment.in(text).find(kDirective) : StringRef::npos;
    if (at == StringRef::npos) continue;
    candidates.push_back(Edit::insert(static_cast<Offset>(comment.begin + at + kDirective.size()),
                                      finding.rule.str() + ", "));
  }
  const std::string comment =
      formatted("{0} {1}{2}", commentMarker(language), kDirective, finding.rule);
  candidates.push_back(Edit::insert(
      line.begin, formatted("{0}{1}{2}", indentAt(text, line.begin), comment, lineBreakOf(text))));
  candidates.push_back(Edit::insert(line.end, "  " + comment));
  candidates.push_back(Edit::insert(lineAt(text, finding.range.end).end, "  " + comment));
  return candidates;
}

/// Only the linter knows what a comment covers, and in YAML a `#` can land inside a scalar.
bool silences(StringRef text, const FileSettings& settings, const Edit& edit,
              const Diagnostic& finding) {
  const bool moves = edit.range.begin <= finding.range.begin;
  const Range moved = Range::at(finding.range.begin, moves ? edit.text.size() : 0);
  const StringRef syntaxRule = linter::syntaxRuleOf(settings.language);
  const Range touched = wholeLines(text, finding.range).through(moved);
  return llvm::none_of(linter::lint(applyEdits(text, {edit}), settings),
                       [&](const Diagnostic& after) {
                         return (after.rule == finding.rule && moved.touches(after.range.begin)) ||
                                (after.rule == syntaxRule && touched.touches(after.range.begin));
                       });
}

}  // namespace

StringRef commentMarker(Language language) {
  return language == Language::Ir || language == Language::Tc ? "//" : "#";
}

std::optional<Edit> ignoreHere(StringRef text, const FileSettings& settings,
                               ArrayRef<Range> comments, const Diagnostic& finding) {
  if (finding.rule == linter::syntaxRuleOf(settings.language)) return std::nullopt;
  for (const Edit& edit : candidatesFor(text, settings.language, comments, finding)) {
    if (silences(text, settings, edit, finding)) return edit;
  }
  return std::nullopt;
}

}  // namespace oplens::lsp
