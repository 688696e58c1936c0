#include "formatter/format.h"

#include <algorithm>
#include <utility>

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

Result<std::optional<std::string>> parseAndFormat(StringRef text, const FileSettings& settings,
                                                  IrEdits* changes) {
  const auto file = ir::File::parse(text, {settings.target, settings.dialects});
  return formatIr(*file, settings.maxWidth, changes);
}

/// What must stay as it is, since only a part of the lines that are aligned with it is chosen.
RangeSet heldForAlignment(std::vector<Realigned> realigned, const RangeSet& chosen) {
  llvm::sort(realigned, [](const auto& a, const auto& b) { return a.anchor < b.anchor; });
  std::vector<Range> held;
  for (size_t next = 0; next < realigned.size();) {
    std::vector<Range> tied;
    for (Offset end = realigned[next].indent.end;
         next < realigned.size() && realigned[next].anchor.begin <= end; ++next) {
      end = std::max(end, realigned[next].indent.end);
      tied.insert(tied.end(), {realigned[next].anchor, realigned[next].indent});
    }
    if (!llvm::all_of(tied, [&](Range range) { return chosen.touches(range); })) {
      llvm::append_range(held, tied);
    }
  }
  return RangeSet(std::move(held));
}

}  // namespace

Result<std::optional<std::string>> formatIfNeeded(StringRef text, const FileSettings& settings) {
  if (settings.language == Language::Ir) return parseAndFormat(text, settings, nullptr);
  if (settings.language != Language::Yaml) return std::optional<std::string>();
  Result<std::string> spec = formatSpec(text, settings);
  if (!spec) return spec.error();
  return *spec == text ? std::nullopt : std::optional(std::move(*spec));
}

Result<std::string> format(StringRef text, const FileSettings& settings) {
  Result<std::optional<std::string>> changed = formatIfNeeded(text, settings);
  if (!changed) return changed.error();
  return *changed ? std::move(**changed) : text.str();
}

Result<std::vector<Edit>> formatEdits(StringRef text, const FileSettings& settings,
                                      std::optional<Range> only) {
  const Range lines = only ? selectedLines(text, *only) : Range::at(0, text.size());
  return formatLines(text, settings, RangeSet({lines}));
}

Result<std::vector<Edit>> formatLines(StringRef text, const FileSettings& settings,
                                      const RangeSet& lines) {
  const auto isElsewhere = [&](const Edit& edit) { return !lines.touches(edit.range); };
  if (settings.language == Language::Ir) {
    IrEdits changes;
    if (const auto whole = parseAndFormat(text, settings, &changes); !whole) return whole.error();
    const RangeSet held = heldForAlignment(std::move(changes.realigned), lines);
    std::erase_if(changes.edits,
                  [&](const Edit& edit) { return isElsewhere(edit) || held.touches(edit.range); });
    return std::move(changes.edits);
  }

  const Result<std::string> whole = format(text, settings);
  if (!whole) return whole.error();
  std::vector<Edit> chosen = editsBetween(text, *whole);
  if (std::erase_if(chosen, isElsewhere) == 0 || chosen.empty()) return chosen;
  // YAML's edits move and indent entries, so some of them alone can change the data.
  const Result<std::string> finished = format(applyEdits(text, chosen), settings);
  if (finished && *finished == *whole) return chosen;
  return Problem{chosen.front().range,
                 "these lines cannot be formatted apart from the rest of their op"};
}

}  // namespace oplens::formatter
