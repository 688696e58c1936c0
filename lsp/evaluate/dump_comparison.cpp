#include "lsp/evaluate/dump_comparison.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringMap.h>

#include "core/exec/compare/programs.h"
#include "core/exec/values/value_text.h"
#include "core/source/line_index.h"
#include "core/source/text.h"
#include "lsp/evaluate/run.h"

namespace oplens::lsp {
namespace {

constexpr double kSecondsForADump = 30;

/// As the comparison ran it: an undefined element is shown, and is no reason to stop.
exec::Outcome runSide(const ComparedSide& side, const std::string& trace, const exec::Host& host) {
  exec::Request request = side.request;
  request.trace = trace;
  request.keepsUndefined = request.stopsClock = true;
  return evaluateForEditor(side.entry->subject, request, {.cancelled = host.cancelled});
}

void showExample(ComparedFunction& function, const exec::Host& host) {
  const std::optional<exec::Counterexample>& example = function.comparison.counterexample;
  if (!example) return;
  auto& [before, after] = function.sides;
  before.request = example->before;
  after.request = example->after;
  if (example->values) {
    before.result = example->values->before;
    after.result = example->values->after;
    return;
  }
  // What differs is that one side stops or prints something else.
  for (ComparedSide& side : function.sides) {
    exec::Outcome outcome = runSide(side, "", host);
    side.error = errorOf(outcome);
    side.printed = std::move(outcome.printed);
    if (!outcome.stop && !outcome.results.empty()) side.result = outcome.results.front();
  }
}

}  // namespace

ArrayRef<exec::NamedValue> ComparedFunction::inputs() const {
  if (!comparison.counterexample) return {};
  return comparison.counterexample->inputs;
}

ArrayRef<int64_t> ComparedFunction::differing() const {
  if (!comparison.counterexample || !comparison.counterexample->values) return {};
  return comparison.counterexample->values->cells;
}

DumpComparison::DumpComparison(std::string text, FileSettings settings, size_t dump,
                               const exec::Host& host)
    : text_(std::move(text)),
      settings_(std::move(settings)),
      dump_(dump),
      log_(text_),
      program_(text_, settings_) {
  pairFunctions();
  std::vector<exec::EntryPair> pairs;
  std::vector<ComparedFunction*> changed;
  for (ComparedFunction& function : functions_) {
    const auto& [before, after] = function.sides;
    if (exec::isUnchanged(*before.entry, *after.entry)) {
      function.comparison = {.verdict = exec::Verdict::Same, .reason = "its text is unchanged"};
    } else {
      pairs.push_back({before.entry, after.entry});
      changed.push_back(&function);
    }
  }
  exec::comparePairs(pairs, {.seconds = kSecondsForADump, .keepsExample = true}, host);
  for (const auto [function, pair] : llvm::zip_equal(changed, pairs)) {
    function->comparison = std::move(pair.comparison);
    showExample(*function, host);
  }
}

ArrayRef<exec::Entry> DumpComparison::entriesIn(size_t dump) const {
  const auto firstFrom = [&](Offset offset) {
    return llvm::partition_point(
        program_.entries(), [&](const exec::Entry& entry) { return entry.range.begin < offset; });
  };
  const Range code = log_.dumps()[dump].code;
  return {firstFrom(code.begin), firstFrom(code.end)};
}

void DumpComparison::pairFunctions() {
  std::vector<unsigned> occurrences;
  llvm::StringMap<unsigned> counts;
  for (const exec::Entry& entry : program_.entries()) occurrences.push_back(counts[entry.name]++);
  const auto sideOf = [&](size_t dump, const exec::Entry* entry) {
    return ComparedSide{dump, entry, occurrences[entry - program_.entries().data()]};
  };

  // The last version of each function: its own dump, if it had one since the module's last.
  llvm::StringMap<std::vector<ComparedSide>> earlier;
  for (size_t dump = dump_; dump-- > 0;) {
    for (const exec::Entry& entry : entriesIn(dump)) {
      std::vector<ComparedSide>& namesakes = earlier[entry.name];
      if (namesakes.empty() || namesakes.back().dump == dump) {
        namesakes.push_back(sideOf(dump, &entry));
      }
    }
    if (log_.dumps()[dump].isWholeModule) break;
  }
  llvm::StringMap<size_t> taken;
  for (const exec::Entry& entry : entriesIn(dump_)) {
    const std::vector<ComparedSide>& namesakes = earlier[entry.name];
    // Nested modules may each have a function of this name. They go by their order, if they can.
    const auto isNamesake = [&](const exec::Entry& other) { return other.name == entry.name; };
    if (namesakes.empty() ||
        namesakes.size() != static_cast<size_t>(llvm::count_if(entriesIn(dump_), isNamesake))) {
      continue;
    }
    functions_.push_back({.sides = {namesakes[taken[entry.name]++], sideOf(dump_, &entry)}});
  }
}

std::string DumpComparison::titleOf(size_t dump) const {
  return formatted("dump {0}: {1}", dump + 1, printable(log_.dumps()[dump].title()));
}

std::string DumpComparison::report() const {
  std::vector<const ComparedFunction*> worstFirst;
  for (const ComparedFunction& function : functions_) worstFirst.push_back(&function);
  llvm::stable_sort(worstFirst, [](const ComparedFunction* a, const ComparedFunction* b) {
    return a->comparison.verdict > b->comparison.verdict;
  });
  const LineIndex lines(text_);
  std::string report = titleOf(dump_) + ": ";
  for (const ComparedFunction* function : worstFirst) {
    const exec::Comparison& comparison = function->comparison;
    report += formatted("@{0} against dump {1}: {2}: {3}\n", printable(function->name()),
                        function->sides[0].dump + 1, nameOf(comparison.verdict), comparison.reason);
    for (const Note& note : comparison.notes) {
      report += formatted("  line {0}: {1}\n", lines.lineOf(note.range.begin) + 1, note.message);
    }
    if (comparison.verdict != exec::Verdict::Differs) continue;
    for (const std::string& input : function->sides[0].request.inputs) {
      report += "  --input " + input + "\n";
    }
  }
  return StringRef(report).rtrim().str();
}

Result<exec::Trace, std::string> traceOf(const ComparedSide& side, ArrayRef<int64_t> index,
                                         const exec::Host& host) {
  if (!side.result) return std::string("this side has no result");
  const exec::View& data = side.result->data;
  if (index.size() != data.rank() || !data.contains(index)) {
    return std::string("this side has no such element");
  }
  exec::Outcome outcome =
      runSide(side, side.result->name + (index.empty() ? "" : exec::indexText(index)), host);
  if (outcome.trace) return std::move(*outcome.trace);
  return outcome.stop ? outcome.stop->message : "this element cannot be traced";
}

}  // namespace oplens::lsp
