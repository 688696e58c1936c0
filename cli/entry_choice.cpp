#include "cli/entry_choice.h"

#include <cstdint>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/dump_log.h"
#include "core/source/line_index.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

constexpr size_t kMaxChoicesListed = 8;

/// The text on a unit's first line if that is a marker, as in `// ----- // tiled`.
StringRef headingOf(StringRef text, const ir::Unit& unit) {
  StringRef line = lineAt(text, unit.range.begin).in(text).trim();
  return line.consume_front("// -----") ? line.trim("/- ") : "";
}

/// By number, or by the name of a pass that was dumped once.
size_t chosenDump(const Invocation& invocation, ArrayRef<ir::Dump> dumps) {
  const std::string word = invocation.value("dump").value_or("");
  if (word.empty() || !llvm::isAlpha(word.front())) {
    return invocation.number("dump", 1, dumps.size()).value_or(1) - 1;
  }
  if (word == "last") return dumps.size() - 1;
  std::vector<size_t> numbers;
  std::vector<StringRef> passes;
  for (const auto [index, dump] : llvm::enumerate(dumps)) {
    if (!llvm::is_contained(passes, dump.passName())) passes.push_back(dump.passName());
    if (dump.passName() == word || dump.pass == word) numbers.push_back(index + 1);
  }
  if (numbers.empty()) throw UsageError(unknownName("pass", word, passes));
  if (numbers.size() == 1) return numbers.front() - 1;
  const ArrayRef<size_t> listed = ArrayRef(numbers).take_front(kMaxChoicesListed);
  throw UsageError(formatted("'{0}' has {1} dumps; choose one by its number: {2}{3}",
                             printable(word), numbers.size(),
                             llvm::make_range(listed.begin(), listed.end()),
                             listed.size() < numbers.size() ? ", ..." : ""));
}

}  // namespace

Selection selectEntries(const Invocation& invocation, const Input& input,
                        const RunnableFile& file) {
  Selection selection{.range = Range::at(0, input.text.size())};
  if (invocation.has("unit") && invocation.has("line")) {
    throw UsageError("--unit and --line do not go together");
  }
  if (invocation.has("dump")) {
    if (invocation.has("unit") || invocation.has("line")) {
      throw UsageError("--dump does not go together with --unit or --line");
    }
    const ir::DumpLog log(input.text);
    if (log.dumps().empty()) {
      throw UsageError(
          "--dump is for a log of --mlir-print-ir-after-all, and this file has no dumps");
    }
    const size_t index = chosenDump(invocation, log.dumps());
    const ir::Dump& dump = log.dumps()[index];
    selection = {formatted("dump {0} ({1})", index + 1, printable(dump.title())), dump.range()};
  } else if (invocation.has("unit")) {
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
  const ir::DumpLog log(input.text);
  const auto dumpOf = [&](const exec::Entry* entry) { return log.indexAt(entry->range.begin); };
  const StringRef options = dumpOf(named.front()) != dumpOf(named.back())   ? "--dump"
                            : unitOf(named.front()) != unitOf(named.back()) ? "--unit or --line"
                                                                            : "--line";
  Diagnostic error{.range = named.front()->nameRange,
                   .message = formatted("'{0}' is defined {1} times; choose one with {2}",
                                        printable(named.front()->name), named.size(), options)};
  for (const exec::Entry* entry : named.take_front(kMaxChoicesListed)) {
    const std::optional<size_t> dump = dumpOf(entry);
    if (dump && llvm::count(llvm::map_range(named, dumpOf), dump) == 1) {
      error.notes.push_back({entry->nameRange, formatted("--dump {0} runs this one: {1}", *dump + 1,
                                                         printable(log.dumps()[*dump].title()))});
      continue;
    }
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
