#include "lsp/evaluate/report.h"

#include <algorithm>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/exec/values/value_text.h"
#include "core/source/line_index.h"
#include "core/source/text.h"

namespace oplens::lsp {
namespace {

constexpr int64_t kElementsInSummary = 16;

/// `result = 1, 2, 3, ...`
std::string valueSummary(const exec::NamedValue& value) {
  std::vector<std::string> elements;
  for (int64_t position = 0; position < std::min(value.data.count(), kElementsInSummary);
       ++position) {
    elements.push_back(exec::scalarText(value.data.load(position)));
  }
  if (value.data.count() > kElementsInSummary) elements.emplace_back("...");
  return printable(value.name) + " = " + (elements.empty() ? "[]" : llvm::join(elements, ", "));
}

std::string verdictOf(const exec::Outcome& outcome, StringRef source) {
  if (const std::optional<Diagnostic> error = errorOf(outcome)) {
    const LineIndex lines(source);
    const auto located = [&](Range range, const std::string& message) {
      return range.empty() ? message
                           : formatted("line {0}: {1}", lines.lineOf(range.begin) + 1, message);
    };
    std::string text = located(error->range, error->message);
    for (const Note& note : error->notes) text += "\n" + located(note.range, note.message);
    return text;
  }
  if (!outcome.mismatches.empty()) return llvm::join(outcome.mismatches, "\n");
  if (outcome.results.empty()) return "ran, with no results";
  return llvm::join(llvm::map_range(outcome.results, valueSummary), "; ");
}

}  // namespace

std::string reportOf(const Run& run, StringRef source) {
  const std::string report =
      formatted("{0}: {1}\n{2}{3}", run.title, verdictOf(run.outcome, source), run.outcome.printed,
                run.outcome.str());
  return StringRef(report).rtrim().str();
}

}  // namespace oplens::lsp
