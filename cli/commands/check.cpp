#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "cli/baselines.h"
#include "cli/changed_findings.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/source/text.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "linter/reports/report.h"
#include "linter/reports/statistics.h"
#include "linter/rule.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using linter::ReportFormat;

/// In the order of `ReportFormat`.
std::vector<StringRef> formatNames() { return {"text", "json", "sarif", "github", "gitlab"}; }

ReportFormat formatOf(const Invocation& invocation) {
  const std::vector<StringRef> names = formatNames();
  const auto chosen = llvm::find(names, invocation.value("format").value_or("text"));
  return static_cast<ReportFormat>(chosen - names.begin());
}

std::vector<StringRef> rulesNamedBy(const Invocation& invocation, StringRef option) {
  std::vector<StringRef> names;
  for (const std::string& list : invocation.values(option)) {
    for (const StringRef name : llvm::split(list, ',')) {
      const linter::Rule* rule = linter::findRule(name.trim());
      if (rule == nullptr) throw UsageError(linter::unknownRuleMessage(name.trim()));
      names.push_back(rule->name);
    }
  }
  return names;
}

std::vector<StringRef> rulesNotRun(const Invocation& invocation) {
  std::vector<StringRef> rules = rulesNamedBy(invocation, "ignore");
  const std::vector<StringRef> selected = rulesNamedBy(invocation, "select");
  for (const StringRef rule : linter::ruleNames()) {
    if (!selected.empty() && !llvm::is_contained(selected, rule)) rules.push_back(rule);
  }
  return rules;
}

/// Gives the invocation back if its options go together.
void refuseClashes(const Invocation& invocation) {
  const auto refuse = [&](StringRef option, ArrayRef<StringRef> others) {
    for (const StringRef other : others) {
      if (invocation.has(option) && invocation.has(other)) {
        throw UsageError(formatted("--{0} does not go with --{1}", option, other));
      }
    }
  };
  refuse("no-baseline", {"baseline", "write-baseline", "prune-baseline"});
  refuse("write-baseline", {"prune-baseline", "fix", "diff", "since", "statistics"});
  refuse("prune-baseline", {"diff"});
  refuse("statistics", {"diff"});
  const ReportFormat format = formatOf(invocation);
  if (invocation.has("diff") && format != ReportFormat::Text) {
    throw UsageError("--diff prints a patch, so it does not go with --format");
  }
  if (invocation.has("statistics") && format != ReportFormat::Text &&
      format != ReportFormat::Json) {
    throw UsageError("--statistics are printed as text or as json");
  }
  if (!llvm::is_contained(invocation.operands, "-")) return;
  if (invocation.has("fix") && invocation.operands.size() > 1) {
    throw UsageError("--fix takes standard input only by itself");
  }
  if (invocation.has("write-baseline") || invocation.has("prune-baseline")) {
    throw UsageError("a baseline is written from files, not from standard input");
  }
}

Baselines::Mode baselineModeOf(const Invocation& invocation) {
  if (invocation.has("write-baseline")) return Baselines::Mode::Write;
  if (invocation.has("prune-baseline")) return Baselines::Mode::Prune;
  return invocation.has("no-baseline") ? Baselines::Mode::Ignore : Baselines::Mode::Obey;
}

/// GitLab takes paths from the root of the repository, wherever the job runs.
std::string pathForGitLab(StringRef path) {
  const StringRef root = std::getenv("CI_PROJECT_DIR");
  const std::string file = workspace::absolutePath(path);
  return !root.empty() && workspace::isWithin(file, root) ? workspace::relativePath(root, file)
                                                          : shortPath(path);
}

class Checker {
 public:
  explicit Checker(const Invocation& invocation)
      : invocation_(invocation),
        inputs_(invocation),
        format_(formatOf(invocation)),
        allowed_(invocation.has("unsafe-fixes") ? Safety::Unsafe : Safety::Safe),
        selected_(rulesNamedBy(invocation, "select")),
        ignored_(rulesNotRun(invocation)),
        baselines_(inputs_, baselineModeOf(invocation), invocation.value("baseline"), ignored_),
        // Standard output then carries the mended text, so the report makes way.
        reportsToStderr_(invocation.has("fix") && llvm::is_contained(invocation.operands, "-")) {}

  Status run() {
    std::vector<Output> outputs =
        inputs_.collect([this](const Input& input, Output& output) { check(input, output); },
                        [this](const Input& input, Output& output) { refuse(input, output); });
    Output whole{.out = mendedInput_};
    std::vector<std::string> parts;
    for (Output& output : outputs) {
      parts.push_back(std::move(output.out));
      whole.err += output.err;
      whole.raise(output.status);
    }
    (reportsToStderr_ ? whole.err : whole.out) += assemble(parts);
    baselines_.finish(whole);
    if (!linter::isJson(format_) && (files_ > 0 || whole.status == Status::Fine)) {
      whole.err += invocation_.has("diff") ? diffSummary() : summary();
    }
    return whole.flush();
  }

 private:
  std::string assemble(ArrayRef<std::string> parts) const {
    if (!invocation_.has("statistics")) return assembleReport(format_, parts);
    return format_ == ReportFormat::Json ? statistics_.asJson() : statistics_.asTable();
  }

  FileSettings withFlags(FileSettings settings) const {
    const auto apply = [&](RuleLevels& levels) {
      for (const StringRef rule : ignored_) levels[rule.str()] = RuleLevel::Off;
    };
    std::erase_if(settings.levels, [&](const auto& entry) {
      return entry.second == RuleLevel::Off && llvm::is_contained(selected_, entry.first);
    });
    apply(settings.levels);
    for (auto& [op, levels] : settings.levelsByOp) apply(levels);
    return settings;
  }

  void check(const Input& input, Output& output) {
    // The first file is often the only one.
    const auto memory = files_++ == 0 ? linter::Memory::LeftToExit : linter::Memory::Freed;
    const FileSettings settings = withFlags(input.settings);
    ChangedFindings changed(input, settings);
    const auto sift = [&](StringRef text, std::vector<Diagnostic>& findings) {
      changed.sift(text, findings,
                   [&](std::vector<Diagnostic>& left) { baselines_.sift(input, text, left); });
    };
    if ((invocation_.has("fix") || invocation_.has("diff")) && inputs_.mayEdit(input)) {
      return fix(input, settings, sift, output);
    }
    std::vector<Diagnostic> findings = linter::lint(input.text, settings, memory);
    sift(input.text, findings);
    const auto hasFix = [](const Diagnostic& found) { return !found.fixes.empty(); };
    if (llvm::any_of(findings, hasFix) && !inputs_.mayEdit(input)) {
      for (Diagnostic& found : findings) found.fixes.clear();
    }
    reportUnchanged(input, input.text, std::move(findings), output);
  }

  /// As a finding, so that every format has it, but one that no configuration can turn off.
  void refuse(const Input& input, Output& output) {
    ++files_;
    std::vector<Diagnostic> findings{input.whyUnreadable()};
    baselines_.sift(input, input.readableText(), findings);
    reportUnchanged(input, input.readableText(), std::move(findings), output);
  }

  void reportUnchanged(const Input& input, StringRef text, std::vector<Diagnostic> findings,
                       Output& output) {
    if (reportsToStderr_ && !invocation_.has("diff")) mendedInput_ = input.text;
    report(input, text, std::move(findings), output);
    // Standard output is for the patch alone.
    if (invocation_.has("diff")) output.err += std::exchange(output.out, {});
  }

  void fix(const Input& input, const FileSettings& settings, linter::Sift sift, Output& output) {
    linter::Fixed fixed = linter::fixAll(input.text, settings, allowed_, sift);
    if (!fixed.trouble.empty()) {
      output.err += formatted("{0}: warning: {1}\n", printable(input.path), fixed.trouble);
    }
    if (invocation_.has("diff")) {
      output.out = input.patchTo(fixed.text);
      if (fixed.fixCount > 0) output.raise(Status::InputAtFault);
      fixed_ += fixed.fixCount;
      tally(fixed.remaining, output);
      return;
    }
    if (input.isStandardInput) {
      mendedInput_ = fixed.text;
    } else if (!output.replace(input, fixed.text)) {
      std::vector<Diagnostic> findings = linter::lint(input.text, settings);
      sift(input.text, findings);
      report(input, input.text, std::move(findings), output);
      return;
    }
    fixed_ += fixed.fixCount;
    report(input, fixed.text, std::move(fixed.remaining), output);
  }

  void tally(ArrayRef<Diagnostic> findings, Output& output) {
    for (const Diagnostic& found : findings) {
      const bool isError = found.severity == Severity::Error;
      ++(isError ? errors_ : warnings_);
      if (isError || invocation_.has("strict")) output.raise(Status::InputAtFault);
      if (found.fixes.empty()) continue;
      ++(linter::preferredFix(found, Safety::Safe) != nullptr ? safeFixes_ : unsafeFixes_);
    }
  }

  void report(const Input& input, StringRef text, std::vector<Diagnostic> findings,
              Output& output) {
    if (findings.empty()) return;
    tally(findings, output);
    if (invocation_.has("statistics")) {
      const std::scoped_lock lock(statisticsMutex_);
      return statistics_.add(findings);
    }
    linter::limitFindings(findings);
    const std::string path =
        format_ == ReportFormat::GitLab ? pathForGitLab(input.path) : input.path;
    const linter::ReportedFile file(path, text, input.settings.language);
    const bool isOnStderr = reportsToStderr_ || invocation_.has("diff");
    const bool color = wantsColor(isOnStderr ? STDERR_FILENO : STDOUT_FILENO);
    output.out = renderFindings(format_, file, findings, color);
  }

  std::string findingsText() const {
    std::vector<std::string> counts;
    if (errors_ > 0) counts.push_back(counted(errors_, "error"));
    if (warnings_ > 0) counts.push_back(counted(warnings_, "warning"));
    return counts.empty() ? "no findings" : llvm::join(counts, " and ");
  }

  std::string summary() const {
    std::string text =
        "Checked " + counted(files_, invocation_.has("since") ? "changed file" : "file") + ": ";
    if (fixed_ > 0) text += formatted("fixed {0}, ", fixed_.load());
    text += findingsText() + (fixed_ > 0 ? " left." : ".");
    if (const size_t silenced = baselines_.silencedCount()) {
      text += formatted(" The baseline silences {0}.", silenced);
    }
    if (safeFixes_ > 0) text += formatted(" --fix mends {0}.", safeFixes_.load());
    if (unsafeFixes_ > 0) {
      text += formatted(" --fix --unsafe-fixes mends {0}{1}.", unsafeFixes_.load(),
                        safeFixes_ > 0 ? " more" : "");
    }
    return text + "\n";
  }

  std::string diffSummary() const {
    return formatted("Checked {0}: would fix {1}, with {2} left.\n", counted(files_, "file"),
                     fixed_.load(), findingsText());
  }

  const Invocation& invocation_;
  Inputs inputs_;
  const ReportFormat format_;
  const Safety allowed_;
  const std::vector<StringRef> selected_;
  const std::vector<StringRef> ignored_;
  Baselines baselines_;
  const bool reportsToStderr_;

  std::string mendedInput_;
  std::mutex statisticsMutex_;
  linter::Statistics statistics_;
  std::atomic<size_t> files_ = 0;
  std::atomic<size_t> errors_ = 0;
  std::atomic<size_t> warnings_ = 0;
  std::atomic<size_t> fixed_ = 0;
  std::atomic<size_t> safeFixes_ = 0;
  std::atomic<size_t> unsafeFixes_ = 0;
};

}  // namespace

Command checkCommand() {
  return {
      .name = "check",
      .summary = "Lint op specs and IR",
      .operands = "[PATH...]",
      .description =
          "A PATH is a file, a folder or - for standard input; the default is this folder. Reads "
          "IR (.mlir), op YAML, OpDSL (.py) and .tc files. Exits with 1 if there is an error.",
      .options = {{"format", "FORMAT", "How to print the findings", formatNames()},
                  {"fix", "", "Apply the safe fixes, until none is left"},
                  {"unsafe-fixes", "", "With --fix or --diff, also those that can change meaning"},
                  {"diff", "", "Print the fixes as a patch, and change nothing"},
                  {"select", "RULES", "Run only these rules, separated by commas"},
                  {"ignore", "RULES", "Do not run these rules"},
                  {"strict", "", "Fail on warnings too"},
                  {"statistics", "", "Print a count for each rule instead of the findings"},
                  sinceOption(),
                  {"write-baseline", "", "Accept all the findings there are now, in the baseline"},
                  {"prune-baseline", "", "Remove from the baseline the findings that are gone"},
                  {"baseline", "FILE", "Use this baseline instead of the configuration's"},
                  {"no-baseline", "", "Report the findings in the baseline too"},
                  llvmOption(),
                  stdinFilenameOption(),
                  forceExcludeOption()},
      .examples = {{"oplens check", "Check every spec and IR file below this folder."},
                   {"oplens check --llvm 19 --fix test",
                    "Check for LLVM 19, and mend what is sure."},
                   {"oplens check --strict --since origin/main", "Judge only what you changed."},
                   {"oplens check --format sarif > oplens.sarif", "Write a code-scanning report."}},
      .run =
          [](const Invocation& invocation) {
            refuseClashes(invocation);
            return Checker(invocation).run();
          },
  };
}

}  // namespace oplens::cli
