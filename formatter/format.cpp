#include "formatter/format.h"

#include "core/source/diff.h"
#include "core/source/text.h"
#include "formatter/ir/format_ir.h"
#include "formatter/spec/format_spec.h"

namespace oplens::formatter {

namespace {

/// The lines that a selection covers. One that ends at the start of a line leaves that line out.
Range selectedLines(StringRef text, Range selection) {
  const bool endsBeforeLine =
      !selection.empty() && lineAt(text, selection.end).begin == selection.end;
  return {lineAt(text, selection.begin).begin,
          lineAt(text, endsBeforeLine ? selection.end - 1 : selection.end).end};
}

Result<std::string> parseAndFormat(StringRef text, const FileSettings& settings,
                                   std::vector<Edit>* edits) {
  const auto file = ir::File::parse(text, {settings.target, settings.dialects});
  return formatIr(*file, settings.maxWidth, edits);
}

}  // namespace

Result<std::string> format(StringRef text, const FileSettings& settings) {
  if (settings.language == Language::Ir) return parseAndFormat(text, settings, nullptr);
  if (settings.language == Language::Yaml) return formatSpec(text, settings);
  return text.str();
}

Result<std::vector<Edit>> formatEdits(StringRef text, const FileSettings& settings,
                                      std::optional<Range> only) {
  const bool isIr = settings.language == Language::Ir;
  std::vector<Edit> edits;
  const Result<std::string> whole =
      isIr ? parseAndFormat(text, settings, &edits) : format(text, settings);
  if (!whole) return whole.error();
  if (!isIr) edits = editsBetween(text, *whole);
  if (!only) return edits;

  const Range lines = selectedLines(text, *only);
  std::vector<Edit> chosen;
  for (const Edit& edit : edits) {
    if (lines.touches(edit.range)) chosen.push_back(edit);
  }
  if (isIr || chosen.empty()) return chosen;

  // YAML's edits move and indent entries, so some of them alone can change the data.
  const auto isSound = [&] {
    const Result<std::string> finished = format(applyEdits(text, chosen), settings);
    return finished && *finished == *whole;
  };
  if (isSound()) return chosen;
  return Problem{*only, "these lines cannot be formatted apart from the rest of their op"};
}

}  // namespace oplens::formatter
