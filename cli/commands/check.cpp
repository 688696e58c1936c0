#include <unistd.h>

#include <atomic>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/source/text.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "linter/reports/report.h"
#include "linter/rule.h"

namespace oplens::cli {
namespace {

using linter::ReportFormat;

/// In the order of `ReportFormat`.
std::vector<StringRef> formatNames() { return {"text", "json", "sarif", "github"}; }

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

class Checker {
 public:
  explicit Checker(const Invocation& invocation)
      : invocation_(invocation),
        inputs_(invocation),
        format_(formatOf(invocation)),
        allowed_(invocation.has("unsafe-fixes") ? Safety::Unsafe : Safety::Safe),
        selected_(rulesNamedBy(invocation, "select")),
        ignored_(rulesNamedBy(invocation, "ignore")),
        // Standard output then carries the mended text, so the report makes way.
        reportsToStderr_(invocation.has("fix") && llvm::is_contained(invocation.operands, "-")) {
    if (invocation.has("diff") && format_ != ReportFormat::Text) {
      throw UsageError("--diff prints a patch, so it does not go with --format");
    }
    if (reportsToStderr_ && invocation.operands.size() > 1) {
      throw UsageError("--fix takes standard input only by itself");
    }
    for (const StringRef rule : linter::ruleNames()) {
      if (!selected_.empty() && !llvm::is_contained(selected_, rule)) ignored_.push_back(rule);
    }
  }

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
    (reportsToStderr_ ? whole.err : whole.out) += assembleReport(format_, parts);
    if (!linter::isJson(format_) && (files_ > 0 || whole.status == Status::Fine)) {
      whole.err += invocation_.has("diff") ? diffSummary() : summary();
    }
    return whole.flush();
  }

 private:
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
    if ((invocation_.has("fix") || invocation_.has("diff")) && inputs_.mayEdit(input)) {
      return fix(input, settings, output);
    }
    std::vector<Diagnostic> findings = linter::lint(input.text, settings, memory);
    const auto hasFix = [](const Diagnostic& found) { return !found.fixes.empty(); };
    if (llvm::any_of(findings, hasFix) && !inputs_.mayEdit(input)) {
      for (Diagnostic& found : findings) found.fixes.clear();
    }
    reportUnchanged(input, input.text, std::move(findings), output);
  }

  /// As a finding, so that every format has it, but one that no configuration can turn off.
  void refuse(const Input& input, Output& output) {
    ++files_;
    const auto& [range, message] = *input.unreadable;
    // Where the whole file is the problem, there is no line to show.
    reportUnchanged(
        input, range.empty() ? StringRef() : input.text,
        {{linter::syntaxRuleOf(input.settings.language), Severity::Error, range, message}}, output);
  }

  void reportUnchanged(const Input& input, StringRef text, std::vector<Diagnostic> findings,
                       Output& output) {
    if (reportsToStderr_ && !invocation_.has("diff")) mendedInput_ = input.text;
    report(input, text, std::move(findings), output);
    // Standard output is for the patch alone.
    if (invocation_.has("diff")) output.err += std::exchange(output.out, {});
  }

  void fix(const Input& input, const FileSettings& settings, Output& output) {
    linter::Fixed fixed = linter::fixAll(input.text, settings, allowed_);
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
      report(input, input.text, linter::lint(input.text, settings), output);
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
    linter::limitFindings(findings);
    const linter::ReportedFile file(input.path, text, input.settings.language);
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
    std::string text = "Checked " + counted(files_, "file") + ": ";
    if (fixed_ > 0) text += formatted("fixed {0}, ", fixed_.load());
    text += findingsText() + (fixed_ > 0 ? " left." : ".");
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
  std::vector<StringRef> ignored_;
  const bool reportsToStderr_;

  std::string mendedInput_;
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
                  llvmOption(),
                  stdinFilenameOption(),
                  forceExcludeOption()},
      .examples = {{"oplens check", "Check every spec and IR file below this folder."},
                   {"oplens check --llvm 19 --fix test",
                    "Check for LLVM 19, and mend what is sure."},
                   {"oplens check --format sarif > oplens.sarif", "Write a code-scanning report."}},
      .run = [](const Invocation& invocation) { return Checker(invocation).run(); },
  };
}

}  // namespace oplens::cli
