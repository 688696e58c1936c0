#include <map>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/exec/compare/budget.h"
#include "core/exec/compare/clues.h"
#include "core/exec/compare/programs.h"
#include "core/ir/file.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

bool isPrivate(const Entry& entry) {
  return entry.subject.op != nullptr &&
         entry.subject.op->attr("sym_visibility").asString() == "private";
}

/// Those that the op uses, directly or not, in the order of the text.
std::vector<Range> aliasesUsedBy(const ir::Op& op, const ir::Unit& unit) {
  std::vector<Range> ranges{op.range};
  const auto isInRanges = [&](Range mention) {
    return llvm::any_of(ranges, [&](Range range) { return range.contains(mention); });
  };
  // An alias can only use those before it.
  for (const ir::AliasDef& alias : llvm::reverse(unit.aliases)) {
    if (llvm::any_of(alias.mentions, isInRanges)) ranges.push_back(alias.range);
  }
  return {ranges.rbegin(), std::prev(ranges.rend())};
}

}  // namespace

std::vector<EntryPair> pairEntries(ArrayRef<Entry> before, ArrayRef<Entry> after) {
  if (before.size() == 1 && after.size() == 1) return {{&before.front(), &after.front()}};
  const auto unitCountOf = [](ArrayRef<Entry> entries) -> size_t {
    return entries.empty() || entries[0].subject.file == nullptr
               ? 0
               : entries[0].subject.file->units().size();
  };
  const bool goesByUnit = unitCountOf(before) > 1 && unitCountOf(before) == unitCountOf(after) &&
                          before[0].subject.file != after[0].subject.file;
  using Key = std::pair<size_t, StringRef>;
  const auto keyOf = [&](const Entry& entry) {
    const ir::File* file = entry.subject.file;
    return Key(goesByUnit ? &file->unitAt(entry.range.begin) - file->units().data() : 0,
               entry.name);
  };
  struct Namesakes {
    size_t inBefore = 0;
    size_t taken = 0;
    std::vector<const Entry*> inAfter;
  };
  std::map<Key, Namesakes> namesakes;
  for (const Entry& entry : before) ++namesakes[keyOf(entry)].inBefore;
  for (const Entry& entry : after) namesakes[keyOf(entry)].inAfter.push_back(&entry);

  std::vector<EntryPair> pairs;
  for (const Entry& entry : before) {
    Namesakes& same = namesakes[keyOf(entry)];
    if (same.inAfter.size() == same.inBefore) {
      pairs.push_back({&entry, same.inAfter[same.taken++]});
    } else if (!same.inAfter.empty()) {
      pairs.push_back({&entry,
                       nullptr,
                       {.reason = formatted("BEFORE has {0} of this name, and AFTER has {1}",
                                            same.inBefore, same.inAfter.size())}});
    } else if (!isPrivate(entry)) {
      pairs.push_back({&entry, nullptr, {.reason = "AFTER has nothing of this name to run"}});
    }
  }
  return pairs;
}

void comparePairs(MutableArrayRef<EntryPair> pairs, const CompareOptions& options,
                  const Host& host) {
  comparing::Budget budget(options, pairs.size(), host);
  for (auto& [before, after, comparison] : pairs) {
    if (after == nullptr) continue;
    if (before->isRunnable() && after->isRunnable()) {
      comparison = budget.compare(*before, *after, options, before->name);
      continue;
    }
    const bool isBefore = !before->isRunnable();
    comparison = {
        .reason = formatted("the definition in {0} has errors", isBefore ? "BEFORE" : "AFTER"),
        .notes = {{(isBefore ? before : after)->nameRange, "it is here"}},
        .side = isBefore ? Side::Before : Side::After};
  }
}

std::string textBehind(const Entry& function) {
  const ir::File& file = *function.subject.file;
  std::string text;
  const auto addLines = [&](Range range) {
    // A function is indented in a dump of its module, but not in a dump of its own.
    const StringRef indent = indentAt(file.text(), range.begin);
    for (StringRef line : llvm::split(range.in(file.text()), '\n')) {
      line.consume_front(indent);
      text += line.rtrim('\r');
      text += '\n';
    }
  };
  for (const ir::Op* symbol : comparing::reachedFrom(function.subject)) {
    const ir::Unit& unit = file.unitAt(symbol->range.begin);
    llvm::for_each(aliasesUsedBy(*symbol, unit), addLines);
    addLines(symbol->range);
    llvm::for_each(unit.metadata, addLines);
  }
  return text;
}

bool isUnchanged(const Entry& before, const Entry& after) {
  return before.subject.op != nullptr && after.subject.op != nullptr &&
         textBehind(before) == textBehind(after);
}

}  // namespace oplens::exec
