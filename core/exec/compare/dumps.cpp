#include <map>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "core/exec/compare/budget.h"
#include "core/exec/compare/clues.h"
#include "core/exec/compare/programs.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

using Moment = ir::Dump::Moment;

/// A dump after a pass names it. One before a pass shows the work of the pass before that.
std::string passLeadingTo(const ir::DumpLog& log, size_t dump, const History& history) {
  if (log.dumps()[dump].moment == Moment::After) return log.dumps()[dump].passName().str();
  if (history.stages.empty()) return {};
  const ir::Dump& previous = log.dumps()[history.stages.back().dump];
  return previous.moment == Moment::Before ? previous.passName().str() : "";
}

std::vector<History> historiesOf(const ir::DumpLog& log, ArrayRef<Entry> entries) {
  std::vector<History> histories;
  // Nested modules may each have a function of one name, which only their order tells apart.
  llvm::StringMap<SmallVector<size_t, 1>> byName;
  std::map<std::pair<size_t, StringRef>, size_t> countInDump;
  for (const Entry& entry : entries) {
    const std::optional<size_t> dump = log.indexAt(entry.range.begin);
    // What a failed pass leaves behind need not be valid.
    if (!dump || log.dumps()[*dump].moment == Moment::AfterFailure) continue;
    SmallVector<size_t, 1>& namesakes = byName[entry.name];
    if (namesakes.size() > 1 && !log.dumps()[*dump].isWholeModule) continue;
    const size_t nth = countInDump[{*dump, entry.name}]++;
    if (nth == namesakes.size()) {
      namesakes.push_back(histories.size());
      histories.push_back({entry.name});
    }
    History& history = histories[namesakes[nth]];
    History::Stage stage{*dump, &entry, passLeadingTo(log, *dump, history)};
    if (!history.stages.empty() && !isUnchanged(*history.stages.back().entry, entry)) {
      stage.reference = 0;
    }
    history.stages.push_back(std::move(stage));
  }
  return histories;
}

class HistoryJudge {
 public:
  HistoryJudge(History& history, const CompareOptions& options, comparing::Budget& budget)
      : history_(history), stages_(history.stages), options_(options), budget_(budget) {}

  void run() {
    size_t reference = 0;
    for (size_t index = 1; index < stages_.size(); ++index) {
      History::Stage& stage = stages_[index];
      if (!stage.reference) continue;
      stage.reference = reference;
      stage.comparison = compareStage(index, options_);
      const Comparison& found = stage.comparison;
      if (found.isBadRequest) return void(history_.summary = found);
      if (found.verdict == Verdict::Differs && !history_.firstWrong) blame(index);
      // An early dump may be in a dialect that cannot run, or have another signature.
      if (found.verdict == Verdict::Unknown && found.side == Side::Before && !history_.firstWrong) {
        reference = index;
      }
    }
    summarise();
  }

 private:
  Comparison compareStage(size_t index, const CompareOptions& options) {
    const History::Stage& stage = stages_[index];
    return budget_.compare(*stages_[*stage.reference].entry, *stage.entry, options,
                           formatted("{0} in dump {1}", history_.name, stage.dump + 1));
  }

  /// Trials may have missed in an earlier dump what they found in this one.
  void blame(size_t wrong) {
    const size_t reference = *stages_[wrong].reference;
    options_.suspect = stages_[wrong].comparison.counterexample->inputs;
    CompareOptions again = options_;
    again.trials = 0;
    size_t right = wrong;
    while (--right > reference) {
      if (!stages_[right].reference || stages_[right].comparison.verdict == Verdict::Unknown)
        continue;
      Comparison found = compareStage(right, again);
      if (found.verdict != Verdict::Differs) break;
      stages_[right].comparison = std::move(found);
      wrong = right;
    }
    for (size_t same = right + 1; !stages_[same].reference; ++same) {
      if (!stages_[same].pass.empty()) right = same;
    }
    history_.firstWrong = wrong;
    history_.lastRight = right;
    options_.explains = false;
  }

  void summarise() {
    Comparison& summary = history_.summary;
    if (history_.firstWrong) return void(summary = stages_[*history_.firstWrong].comparison);
    size_t changed = 0;
    size_t judged = 0;
    const Comparison* worst = nullptr;
    for (const History::Stage& stage : stages_) {
      if (!stage.reference) continue;
      const Comparison& found = stage.comparison;
      ++changed;
      if (found.verdict != Verdict::Unknown) ++judged;
      const bool isWorse = worst == nullptr ||
                           (found.verdict != Verdict::Unknown &&
                            (worst->verdict == Verdict::Unknown || found.verdict > worst->verdict ||
                             found.largestError > worst->largestError));
      if (isWorse) worst = &found;
    }
    if (worst == nullptr) {
      summary = stages_.size() > 1 ? Comparison{Verdict::Same, "no pass changes it"}
                                   : Comparison{Verdict::Unknown, "only one dump has it"};
      return;
    }
    summary = *worst;
    if (judged == 0) return;
    summary.isProved = false;
    summary.reason = judged == changed
                         ? formatted("in the {0}", counted(changed, "dump that changes it",
                                                           "dumps that change it"))
                         : formatted("in {0} of the {1} dumps that change it", judged, changed);
    if (summary.verdict == Verdict::Close) summary.reason += ", at worst " + worst->reason;
  }

  History& history_;
  std::vector<History::Stage>& stages_;
  CompareOptions options_;
  comparing::Budget& budget_;
};

/// In a log with a dump for each function, a caller shows its callee's fault only at its own next
/// dump, whose pass may be innocent; or never, if its first dump already has the fault.
void blameCallees(std::vector<History>& histories) {
  llvm::DenseMap<const ir::Op*, const History*> wrongFunctions;
  for (const History& history : histories) {
    for (const History::Stage& stage :
         llvm::drop_begin(history.stages, history.firstWrong.value_or(history.stages.size()))) {
      wrongFunctions[stage.entry->subject.op] = &history;
    }
  }
  for (History& history : histories) {
    const History::Stage& stage = history.stages[history.firstWrong.value_or(0)];
    for (const ir::Op* symbol : comparing::reachedFrom(stage.entry->subject)) {
      const History* callee = wrongFunctions.lookup(symbol);
      if (callee != nullptr && callee->stages[*callee->firstWrong].dump < stage.dump) {
        history.wrongCallee = callee - histories.data();
      }
    }
  }
}

}  // namespace

std::vector<StringRef> History::suspects() const {
  std::vector<StringRef> passes;
  for (size_t index = lastRight + 1; index <= firstWrong.value_or(0); ++index) {
    if (stages[index].reference) passes.emplace_back(stages[index].pass);
  }
  return passes;
}

std::vector<History> compareDumps(const ir::DumpLog& log, ArrayRef<Entry> entries,
                                  const CompareOptions& options, const Host& host) {
  std::vector<History> histories = historiesOf(log, entries);
  size_t changes = 0;
  for (const History& history : histories) {
    for (const History::Stage& stage : history.stages) changes += stage.reference ? 1 : 0;
  }
  comparing::Budget budget(options, changes, host);
  for (History& history : histories) HistoryJudge(history, options, budget).run();
  blameCallees(histories);
  return histories;
}

}  // namespace oplens::exec
