#include "linter/reports/report.h"

#include "core/source/text.h"
#include "linter/reports/formats.h"

namespace oplens::linter {
namespace {

void append(std::string& report, ReportFormat format, StringRef item) {
  if (isJson(format) && !report.empty() && !item.empty()) report += ",\n";
  report += item;
}

std::string render(ReportFormat format, const ReportedFile& file, const Diagnostic& found,
                   bool color) {
  switch (format) {
    case ReportFormat::Json:
      return asJson(file, found);
    case ReportFormat::Sarif:
      return asSarifResult(file, found);
    case ReportFormat::GitHub:
      return asGitHubAnnotation(file, found);
    case ReportFormat::GitLab:
    case ReportFormat::Text:
      break;
  }
  return asText(file, found, color);
}

}  // namespace

ReportedFile::ReportedFile(StringRef path, StringRef text, Language language)
    : path_(path),
      text_(text),
      lines_(text),
      start_(language != Language::Ir && text.starts_with(kByteOrderMark) ? kByteOrderMark.size()
                                                                          : 0) {}

Position ReportedFile::positionOf(Offset offset) const {
  const Position position = lines_.positionOf(std::max(offset, start_), ColumnUnit::Character);
  return {position.line + 1, position.column + (position.line == 0 && start_ > 0 ? 0 : 1)};
}

Range ReportedFile::lineAround(Offset offset) const {
  const Range line = lines_.lineRange(lines_.lineOf(offset));
  return {std::max(line.begin, start_), line.end};
}

std::string renderFindings(ReportFormat format, const ReportedFile& file,
                           ArrayRef<Diagnostic> findings, bool color) {
  auto ordered = llvm::to_vector(llvm::make_pointer_range(findings));
  if (isJson(format)) {
    llvm::stable_sort(ordered, [](const auto* a, const auto* b) { return a->range < b->range; });
  }
  if (format == ReportFormat::GitLab) return asGitLabIssues(file, ordered);
  std::string part;
  for (const Diagnostic* found : ordered) append(part, format, render(format, file, *found, color));
  return part;
}

std::string assembleReport(ReportFormat format, ArrayRef<std::string> parts) {
  std::string items;
  for (const std::string& part : parts) append(items, format, part);
  if (!isJson(format)) return items;

  const std::string list = items.empty() ? "[]" : "[\n" + items + "\n]";
  if (format == ReportFormat::GitLab) return list + "\n";
  if (format == ReportFormat::Json) return R"({"diagnostics": )" + list + "}\n";
  return R"({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", )"
         R"("runs": [{"columnKind": "unicodeCodePoints", "tool": )" +
         sarifTool() + ",\n\"results\": " + list + "}]}\n";
}

}  // namespace oplens::linter
