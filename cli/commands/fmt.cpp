#include "cli/commands.h"
#include "cli/in_place.h"
#include "core/source/diff.h"
#include "core/source/text.h"
#include "formatter/format.h"

namespace oplens::cli {
namespace {

Result<std::optional<std::string>> formattedText(const Input& input, const FileSettings& settings) {
  if (!input.textBefore) return formatter::formatIfNeeded(input.text, settings);
  const RangeSet changed = changedLines(*input.textBefore, input.text);
  if (changed.empty()) return std::optional<std::string>();
  const Result<std::vector<Edit>> edits = formatter::formatLines(input.text, settings, changed);
  if (edits) return std::optional(applyEdits(input.text, *edits));
  Problem problem = edits.error();
  if (formatter::format(input.text, settings))
    problem.message += "; format the file without --since";
  return problem;
}

Status runFmt(const Invocation& invocation) {
  const std::optional<uint64_t> maxWidth =
      invocation.number("max-width", workspace::kLeastMaxWidth, workspace::kGreatestMaxWidth);
  InPlace files(invocation, "format");
  const auto format = [&](const Input& input, Output& output) {
    FileSettings settings = input.settings;
    if (maxWidth) settings.maxWidth = static_cast<unsigned>(*maxWidth);
    const Result<std::optional<std::string>> text = formattedText(input, settings);
    if (!text) return output.complain(input, text.error());
    files.deliver(input, *text ? **text : input.text, output);
  };
  return files.run(format, [&] {
    const size_t refused = files.fileCount() - files.changedCount() - files.unchangedCount();
    return formatted("{0} {1}, {2} already formatted{3}",
                     files.writes() ? "Formatted" : "Would format",
                     counted(files.changedCount(), "file"), files.unchangedCount(),
                     refused > 0 ? formatted(", {0} left alone", refused) : "");
  });
}

}  // namespace

Command fmtCommand() {
  return {
      .name = "fmt",
      .summary = "Format op specs and IR",
      .operands = "[PATH...]",
      .description =
          "Rewrites IR (.mlir) and op YAML in place, after checking that the result means the "
          "same. A PATH is a file, a folder or - for standard input, whose result is printed; the "
          "default is this folder. A file whose brackets or strings do not close is left alone.",
      .options = {{"check", "",
                   "Change nothing; list the files that would change, and exit with 1"},
                  {"diff", "", "The same, but print the changes as a patch"},
                  {"max-width", "N", "Also break lines of IR that are longer than N characters"},
                  sinceOption(),
                  stdinFilenameOption(),
                  forceExcludeOption()},
      .examples = {{"oplens fmt", "Format every spec and IR file below this folder."},
                   {"oplens fmt --check test", "Fail if a file under test/ is not formatted."},
                   {"oplens fmt --since origin/main", "Format only the lines that you changed."},
                   {"mlir-opt model.mlir | oplens fmt --max-width 100 -", "Wrap long ops."}},
      .run = runFmt,
  };
}

}  // namespace oplens::cli
