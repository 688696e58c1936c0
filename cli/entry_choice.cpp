#include "cli/entry_choice.h"

#include <cstdint>

#include "core/source/line_index.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

constexpr size_t kMaxChoicesListed = 8;

/// The text on a unit's first line if that is a marker: `IR Dump After CSE (cse)`.
StringRef headingOf(StringRef text, const ir::Unit& unit) {
  StringRef line = lineAt(text, unit.range.begin).in(text).trim();
  return line.consume_front("// -----") ? line.trim("/- ") : "";
}

}  // namespace

Selection selectEntries(const Invocation& invocation, const Input& input,
                        const RunnableFile& file) {
  Selection selection{.range = Range::at(0, input.text.size())};
  if (invocation.has("unit") && invocation.has("line")) {
    throw UsageError("--unit and --line do not go together");
  }
  if (invocation.has("unit")) {
    if (file.ir() == nullptr) throw UsageError("only IR has units; use --entry or --line");
    const ArrayRef<ir::Unit> units = file.ir()->units();
    const uint64_t unit = invocation.number("unit", 1, units.size()).value_or(1);
    selection = {formatted("unit {0}", unit), units[unit - 1].range};
  } else if (invocation.has("line")) {
    const LineIndex lines(input.text);
    const uint64_t line = invocation.number("line", 1, lines.lineCount()).value_or(1);
    selection = {formatted("line {0}", line), lines.lineRange(static_cast<uint32_t>(line - 1))};
  }
  for (const exec::Entry& entry : file.entries()) {
    if (entry.range.begin < selection.range.end && selection.range.begin < entry.range.end) {
      selection.entries.push_back(entry);
    }
  }
  return selection;
}

Diagnostic askToChoose(const Input& input, const RunnableFile& file,
                       ArrayRef<const exec::Entry*> named) {
  const auto unitOf = [&](const exec::Entry* entry) {
    return file.ir() != nullptr ? &file.ir()->unitAt(entry->range.begin) : nullptr;
  };
  const LineIndex lines(input.text);
  Diagnostic error{
      .range = named.front()->nameRange,
      .message =
          formatted("'{0}' is defined {1} times; choose one with {2}",
                    printable(named.front()->name), named.size(),
                    unitOf(named.front()) == unitOf(named.back()) ? "--line" : "--unit or --line")};
  for (const exec::Entry* entry : named.take_front(kMaxChoicesListed)) {
    const ir::Unit* unit = unitOf(entry);
    const bool isAlone = llvm::count(llvm::map_range(named, unitOf), unit) == 1;
    const std::string option =
        isAlone ? formatted("--unit {0}", unit - file.ir()->units().begin() + 1)
                : formatted("--line {0}", lines.lineOf(entry->nameRange.begin) + 1);
    const StringRef heading = isAlone ? headingOf(input.text, *unit) : "";
    error.notes.push_back(
        {entry->nameRange,
         option + " runs this one" + (heading.empty() ? "" : ": " + printable(heading))});
  }
  return error;
}

}  // namespace oplens::cli
