#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "linter/reports/formats.h"

namespace oplens::linter {
namespace {

/// Unescaped, a line break in a message would start a workflow command of the author's choosing.
std::string escaped(StringRef text, StringRef special) {
  std::string out;
  for (const char c : text) {
    if (special.contains(c)) {
      out += "%" + llvm::toHex(StringRef(&c, 1));
    } else {
      out += c;
    }
  }
  return out;
}

std::string property(StringRef text) { return escaped(text, "%\r\n:,"); }

}  // namespace

std::string asGitHubAnnotation(const ReportedFile& file, const Diagnostic& found) {
  const Position start = file.positionOf(found.range.begin);
  const Position end = file.positionOf(found.range.end);
  std::string place =
      formatted("file={0},line={1},endLine={2}", property(file.path()), start.line, end.line);
  // GitHub takes columns only within one line.
  if (start.line == end.line)
    place += formatted(",col={0},endColumn={1}", start.column, end.column);

  // GitHub makes annotations of only the first ten. Its log has all, but only their messages.
  std::string message = formatted("{0}:{1}:{2}: {3} [{4}]", printable(file.path()), start.line,
                                  start.column, found.message, found.rule);
  for (const Note& note : found.notes) {
    message += formatted("\nline {0}: {1}", file.positionOf(note.range.begin).line, note.message);
  }
  return formatted("::{0} {1},title=oplens ({2})::{3}\n", nameOf(found.severity), place,
                   property(found.rule), escaped(message, "%\r\n"));
}

}  // namespace oplens::linter
