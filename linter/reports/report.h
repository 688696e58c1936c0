// Findings as text, JSON, SARIF, GitHub's annotations and GitLab's code quality report.
#pragma once

#include <cstdint>
#include <string>

#include "core/source/diagnostic.h"
#include "core/source/language.h"
#include "core/source/line_index.h"

namespace oplens::linter {

enum class ReportFormat : uint8_t { Text, Json, Sarif, GitHub, GitLab };

/// Such a report is for programs: it is sorted by position, and no summary goes with it.
inline bool isJson(ReportFormat format) {
  return format == ReportFormat::Json || format == ReportFormat::Sarif ||
         format == ReportFormat::GitLab;
}

/// A file as a report sees it. The path and the text must outlive it.
class ReportedFile {
 public:
  ReportedFile(StringRef path, StringRef text, Language language);

  StringRef path() const { return path_; }
  StringRef text() const { return text_; }
  /// Counts from 1, and columns in characters.
  Position positionOf(Offset offset) const;
  /// The line that holds the offset, without its break.
  Range lineAround(Offset offset) const;

 private:
  StringRef path_;
  StringRef text_;
  LineIndex lines_;
  Offset start_;  ///< After a byte order mark that the language takes for no character.
};

/// One file's part of a report. Files can be rendered in parallel.
std::string renderFindings(ReportFormat format, const ReportedFile& file,
                           ArrayRef<Diagnostic> findings, bool color = false);
/// Located notes with their source lines, as they follow a finding in the text format.
std::string renderNotes(const ReportedFile& file, ArrayRef<Note> notes, bool color);
/// The whole report, from the files' parts in their order.
std::string assembleReport(ReportFormat format, ArrayRef<std::string> parts);

}  // namespace oplens::linter
