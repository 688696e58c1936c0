#include <algorithm>
#include <array>

#include <llvm/ADT/StringExtras.h>

#include "cli/comparing/ir_diff.h"
#include "cli/comparing/report.h"
#include "core/source/text.h"
#include "linter/reports/report.h"

namespace oplens::cli {
namespace {

using exec::Comparison;
using exec::History;
using exec::Verdict;

/// Beyond this, inputs are of no use in a command line.
constexpr size_t kMostInputBytes = 4000;
constexpr size_t kMostInputBytesListed = 200;
constexpr size_t kMostDiffLines = 120;

/// As a POSIX shell reads it.
std::string shellWord(StringRef word) {
  const auto isPlain = [](char c) {
    return llvm::isAlnum(c) || StringRef("_-+=,./@:").contains(c);
  };
  if (!word.empty() && llvm::all_of(word, isPlain)) return word.str();
  return "'" + llvm::join(llvm::split(printable(word), '\''), "'\\''") + "'";
}

/// One side of a comparison, as the user would name it to `oplens run`.
struct Shown {
  ComparedFile file;
  const exec::Entry* entry = nullptr;
  std::optional<size_t> dump;
};

class TextWriter {
 public:
  explicit TextWriter(const ReportStyle& style) : style_(style) {}

  void addHeading(const exec::Entry& entry, const Comparison& result) {
    if (isAfterDetails_) text += "\n";
    isAfterDetails_ = false;
    ++counts_[static_cast<size_t>(result.verdict)];
    text += formatted("{0}{1}: {2}: {3}\n", entry.subject.file != nullptr ? "@" : "",
                      printable(entry.name), painted(result.verdict), printable(result.reason));
    hasUnproved_ |= result.verdict <= Verdict::Close && !result.isProved;
  }

  void addDetails(const Comparison& result, const Shown& before, const Shown& after) {
    if (result.verdict == Verdict::Differs) addInputs(*result.counterexample);
    if (!result.notes.empty()) {
      const Input& input = (result.side == exec::Side::Before ? before : after).file.input;
      text += linter::renderNotes({input.path, input.text, input.settings.language}, result.notes,
                                  style_.hasColor);
      isAfterDetails_ = true;
    }
    if (result.verdict == Verdict::Differs) addCommands(*result.counterexample, before, after);
  }

  void addTable(const History& history, const ir::DumpLog& log, const LineIndex& lines) {
    struct Row {
      std::array<std::string, 3> cells;
      std::string verdict;
    };
    std::vector<Row> rows{{{"dump", "line", "pass"}, "verdict"}};
    const ArrayRef<History::Stage> stages = history.stages;
    for (size_t index = 0; index < stages.size(); ++index) {
      const History::Stage& stage = stages[index];
      const ir::Dump& dump = log.dumps()[stage.dump];
      const bool isUnchanged = index > 0 && !stage.reference;
      // A dump before a pass, or the output, mostly repeats the dump after the last pass.
      if (isUnchanged && stage.pass.empty()) continue;
      Row row{{llvm::utostr(stage.dump + 1), llvm::utostr(lines.lineOf(dump.header.begin) + 1),
               printable(index == 0 || stage.pass.empty() ? dump.title() : stage.pass)}};
      if (isUnchanged) {
        size_t more = 0;
        for (; index + 1 < stages.size() && !stages[index + 1].reference; ++index) {
          more += stages[index + 1].pass.empty() ? 0 : 1;
        }
        if (more > 0) row.cells[2] += formatted(" and {0} more", more);
        row.verdict = "unchanged";
      } else {
        row.verdict = index == 0 ? "the reference" : verdictCell(history, index);
      }
      rows.push_back(std::move(row));
    }
    for (size_t later = stages.back().dump + 1; later < log.dumps().size(); ++later) {
      const ir::Dump& dump = log.dumps()[later];
      if (!dump.isWholeModule || dump.moment != ir::Dump::Moment::After) continue;
      rows.push_back({{llvm::utostr(later + 1), llvm::utostr(lines.lineOf(dump.header.begin) + 1),
                       printable(dump.passName())},
                      "not tested from here on: it is gone, or no function that runs"});
      break;
    }
    std::array<size_t, 3> widths{};
    for (const Row& row : rows) {
      for (const auto [width, cell] : llvm::zip(widths, row.cells))
        width = std::max(width, cell.size());
    }
    for (const auto& [cells, verdict] : rows) {
      const auto gap = [&](size_t column) {
        return std::string(widths[column] - cells[column].size(), ' ');
      };
      text += "  " + gap(0) + cells[0] + "  " + gap(1) + cells[1] + "  " + cells[2] + gap(2) +
              "  " + verdict + "\n";
    }
    isAfterDetails_ = true;
  }

  void addBlame(const History& history) {
    std::vector<StringRef> suspects = history.suspects();
    const History::Stage& right = history.stages[history.lastRight];
    const History::Stage& wrong = history.stages[*history.firstWrong];
    if (llvm::is_contained(suspects, "")) {
      text += formatted("\nA pass between dumps {0} and {1} is the first wrong one.\n",
                        right.dump + 1, wrong.dump + 1);
    } else if (suspects.size() == 1) {
      text += formatted("\nThe first wrong pass is '{0}'.\n", printable(suspects.front()));
    } else {
      text +=
          formatted("\nThe first wrong pass is {0}; the dumps between them could not be judged.\n",
                    printable(quotedList(suspects)));
    }
    text += formatted("--- dump {0}\n+++ dump {1}\n", right.dump + 1, wrong.dump + 1);
    const std::vector<std::string> hunks =
        diffOfIr(exec::textBehind(*right.entry), exec::textBehind(*wrong.entry));
    for (const StringRef line : ArrayRef(hunks).take_front(kMostDiffLines)) {
      const StringRef tone = line.starts_with("+") ? "32" : line.starts_with("-") ? "31" : "";
      text += painted(tone, printable(line)) + "\n";
    }
    if (hunks.size() > kMostDiffLines) {
      text += "... and " + counted(hunks.size() - kMostDiffLines, "more line") + "\n";
    }
  }

  std::string finish() && {
    std::vector<std::string> parts;
    size_t all = 0;
    for (const Verdict verdict :
         {Verdict::Same, Verdict::Close, Verdict::Differs, Verdict::Unknown}) {
      const size_t count = counts_[static_cast<size_t>(verdict)];
      if (count > 0) parts.push_back(formatted("{0} {1}", count, nameOf(verdict)));
      all += count;
    }
    std::string summary = all > 1 ? formatted("Of {0}: {1}. ", all, llvm::join(parts, ", ")) : "";
    if (hasUnproved_) summary += "Agreeing on the inputs tried is a test, not a proof.";
    if (!summary.empty())
      text += (isAfterDetails_ ? "\n" : "") + StringRef(summary).rtrim().str() + "\n";
    return std::move(text);
  }

  std::string text;

 private:
  std::string painted(StringRef tone, StringRef words) const {
    return style_.hasColor && !tone.empty() ? formatted("\x1B[{0}m{1}\x1B[0m", tone, words)
                                            : words.str();
  }

  std::string painted(Verdict verdict) const {
    static constexpr std::array<StringRef, 4> kTones{"1;32", "1;32", "1;33", "1;31"};
    return painted(kTones[static_cast<size_t>(verdict)], nameOf(verdict));
  }

  std::string verdictCell(const History& history, size_t index) const {
    const History::Stage& stage = history.stages[index];
    const Comparison& result = stage.comparison;
    std::string cell = painted(result.verdict);
    if (result.verdict == Verdict::Differs)
      return cell + (index == history.firstWrong ? "  <-- first" : "");
    if (result.verdict == Verdict::Unknown) return cell + ": " + printable(result.reason);
    if (result.largestError > 0) cell += formatted(", by {0:e1}", result.largestError);
    if (stage.reference != 0U) {
      cell +=
          formatted(" (against dump {0})", history.stages[stage.reference.value_or(0)].dump + 1);
    }
    return cell;
  }

  void addInputs(const exec::Counterexample& example) {
    for (const auto [input, value] : llvm::zip(example.inputs, example.before.inputs)) {
      const StringRef listed = StringRef(value).take_front(kMostInputBytesListed);
      text += formatted("  {0}: {1}{2}\n", printable(input.name), printable(listed),
                        listed.size() < value.size() ? "..." : "");
    }
    isAfterDetails_ = true;
  }

  void addCommands(const exec::Counterexample& example, const Shown& before, const Shown& after) {
    if (llvm::join(example.after.inputs, "").size() > kMostInputBytes) {
      text += "The inputs are too long for a command. With --save-inputs FOLDER, they are files.\n";
      return;
    }
    text += "To see it:\n" + commandFor(example.before, before) + commandFor(example.after, after);
    if (example.isPartlyUndefined) {
      text += "Both stop at other elements, which BEFORE leaves undefined.\n";
    }
  }

  std::string commandFor(const exec::Request& request, const Shown& side) const {
    const Input& input = side.file.input;
    std::string command = "  oplens run " + shellWord(input.isStandardInput ? "-" : input.path);
    const auto add = [&](StringRef flag, StringRef value) {
      command += formatted(" --{0} {1}", flag, shellWord(value));
    };
    const ArrayRef<exec::Entry> entries = side.file.program.entries();
    const auto isOther = [&](const exec::Entry& entry) { return entry.name != side.entry->name; };
    const auto isRival = [&](const exec::Entry& entry) {
      const ir::File* file = entry.subject.file;
      return !isOther(entry) && entry.range != side.entry->range &&
             (!side.dump ||
              &file->unitAt(entry.range.begin) == &file->unitAt(side.entry->range.begin));
    };
    if (llvm::any_of(entries, isRival)) {
      add("line", llvm::utostr(LineIndex(input.text).lineOf(side.entry->nameRange.begin) + 1));
    } else {
      if (side.dump) add("dump", llvm::utostr(*side.dump + 1));
      if (llvm::any_of(entries, isOther)) add("entry", side.entry->name);
    }
    if (style_.llvm) add("llvm", *style_.llvm);
    exec::forEachFlag(request, add);
    return command + "\n";
  }

  const ReportStyle& style_;
  std::array<size_t, 4> counts_{};
  bool isAfterDetails_ = false;
  bool hasUnproved_ = false;
};

}  // namespace

std::string pairsText(ArrayRef<exec::EntryPair> pairs, ComparedFile before, ComparedFile after,
                      const ReportStyle& style) {
  TextWriter writer(style);
  for (const exec::EntryPair& pair : pairs) {
    writer.addHeading(*pair.before, pair.comparison);
    writer.addDetails(pair.comparison, {before, pair.before}, {after, pair.after});
  }
  return std::move(writer).finish();
}

std::string historiesText(ArrayRef<History> histories, const ir::DumpLog& dumps, ComparedFile log,
                          const ReportStyle& style) {
  TextWriter writer(style);
  const LineIndex lines(log.input.text);
  for (const History& history : histories) {
    writer.addHeading(*history.stages.front().entry, history.summary);
    if (history.firstWrong) {
      const History::Stage& wrong = history.stages[*history.firstWrong];
      const History::Stage& reference = history.stages[wrong.reference.value_or(0)];
      writer.addDetails(history.summary, {log, reference.entry, reference.dump},
                        {log, wrong.entry, wrong.dump});
      writer.text += "\n";
    }
    const auto isChanged = [](const History::Stage& stage) { return stage.reference.has_value(); };
    if (llvm::any_of(history.stages, isChanged)) writer.addTable(history, dumps, lines);
    if (history.wrongCallee) {
      writer.text += formatted("\nIt calls @{0}, which an earlier pass got wrong.\n",
                               printable(histories[*history.wrongCallee].name));
    } else if (history.firstWrong) {
      writer.addBlame(history);
    }
  }
  return std::move(writer).finish();
}

}  // namespace oplens::cli
