#include <cmath>
#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/raw_ostream.h>

#include "cli/commands.h"
#include "cli/comparing/pipeline.h"
#include "cli/comparing/report.h"
#include "cli/progress_line.h"
#include "core/exec/values/npy.h"
#include "core/source/text.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using exec::Verdict;

constexpr uint64_t kMostTrialsAskedFor = 1'000'000'000;
constexpr size_t kMostFunctionsInModuleDumps = 32;

class CompareCall {
 public:
  explicit CompareCall(const Invocation& invocation)
      : invocation_(invocation), inputs_(invocation), names_(invocation.values("entry")) {
    applyOptions(invocation, options_.run);
    options_.run.entry.clear();
    if (invocation.has("tolerance")) options_.tolerance = std::exchange(options_.run.tolerance, 0);
    options_.trials = invocation.number("trials", 1, kMostTrialsAskedFor);
    options_.seed = invocation.number("seed", 0, UINT64_MAX).value_or(0);
    options_.variesVscale = !invocation.has("vscale");
    options_.isFinite = invocation.has("finite");
    if (const std::optional<std::string> text = invocation.value("budget")) {
      if (!llvm::to_float(*text, options_.seconds) || !std::isfinite(options_.seconds) ||
          options_.seconds <= 0) {
        throw UsageError(formatted("--budget takes a number of seconds, not '{0}'", *text));
      }
    }
  }

  Status run() {
    const ArrayRef<std::string> operands = invocation_.operands;
    const ArrayRef<std::string> files =
        operands.take_front(invocation_.dashes.value_or(operands.size()));
    if (!files.empty() && invocation_.dashes) {
      if (files.size() > 1) throw UsageError("a COMMAND runs on one FILE");
      if (operands.size() == 1) throw UsageError("a COMMAND must follow '--'");
      return comparePipeline(files.front(), operands.drop_front());
    }
    if (invocation_.has("log")) throw UsageError("--log is for the dumps of a COMMAND after '--'");
    if (operands.size() > 2) {
      throw UsageError(
          formatted("unexpected argument '{0}'; a COMMAND goes after '--'", operands[2]));
    }
    const Input first = inputs_.open(operands.front());
    if (operands.size() == 2) {
      if (operands[0] == "-" && operands[1] == "-") throw UsageError("only one file can be '-'");
      return compareFiles(first, inputs_.open(operands.back()));
    }
    if (names_.size() == 2) return compareFiles(first, first);
    if (!ir::hasDumps(first.text)) {
      throw UsageError(formatted(
          "{0} is no log of --mlir-print-ir-after-all; name a second file, or a COMMAND after '--'",
          first.path));
    }
    return compareLog(first);
  }

 private:
  /// Those that `--entry` names. The second one, if there are two, is for AFTER.
  std::vector<exec::Entry> chosenEntries(const Input& input, const RunnableFile& file,
                                         exec::Side side) const {
    if (names_.size() > 2) throw UsageError("--entry is given once, or once for each side");
    if (names_.empty() || file.entries().empty()) return file.entries();
    const StringRef name = side == exec::Side::Before ? names_.front() : names_.back();
    std::vector<exec::Entry> chosen;
    for (const exec::Entry* entry : exec::entriesNamed(file.entries(), name))
      chosen.push_back(*entry);
    if (!chosen.empty()) return chosen;
    if (side == exec::Side::After && names_.size() == 1 && file.entries().size() == 1) {
      return file.entries();
    }
    throw UsageError(input.path + ": " + exec::findEntry(file.entries(), name).error());
  }

  /// Shows why, if the file has nothing to run.
  static bool isEmpty(const Input& input, const RunnableFile& file, Output& output) {
    if (!file.entries().empty()) return false;
    const std::vector<Diagnostic> errors = file.errorsIn(Range::at(0, input.text.size()));
    errors.empty()
        ? output.complain(input, Problem{{}, "the file has no function or op to compare"})
        : output.complain(input, errors);
    return true;
  }

  void onTerminal(function_ref<void(const exec::Host&)> work) const {
    ProgressLine line;
    exec::Host host = hostIn("");
    host.cancelled = &ProgressLine::interrupted();
    host.progress = [&](StringRef what, double done) { line.show(what, done); };
    work(host);
  }

  Status compareFiles(const Input& first, const Input& second) {
    for (const Input* input : {&first, &second}) {
      if (input->settings.language == Language::Ir && ir::DumpLog(input->text).dumps().size() > 1) {
        throw UsageError(formatted("{0} is a log of dumps; compare it by itself", input->path));
      }
    }
    const RunnableFile before(first);
    const RunnableFile after(second);
    if (isEmpty(first, before, output_) || isEmpty(second, after, output_)) return output_.flush();
    const std::vector<exec::Entry> old = chosenEntries(first, before, exec::Side::Before);
    std::vector<exec::Entry> fresh = chosenEntries(second, after, exec::Side::After);
    std::vector<exec::EntryPair> pairs = exec::pairEntries(old, fresh);
    requireOneForInputs(pairs.size());
    onTerminal([&](const exec::Host& host) { exec::comparePairs(pairs, options_, host); });
    for (exec::EntryPair& pair : pairs) account(pair.before->name, pair.comparison);
    output_.out = wantsJson() ? pairsJson(pairs, {first, before}, {second, after})
                              : pairsText(pairs, {first, before}, {second, after}, style());
    if (pairs.empty() && !wantsJson()) output_.out = "The files have no function in common.\n";
    return finish();
  }

  Status compareLog(const Input& input) {
    if (names_.size() > 1) throw UsageError("in a log, --entry is given once");
    const RunnableFile file(input);
    if (isEmpty(input, file, output_)) return output_.flush();
    const std::vector<exec::Entry> entries = chosenEntries(input, file, exec::Side::Before);
    std::set<StringRef> names;
    for (const exec::Entry& entry : entries) names.insert(entry.name);
    requireOneForInputs(names.size());
    const ir::DumpLog log(input.text);
    std::vector<exec::History> histories;
    onTerminal([&](const exec::Host& host) {
      histories = exec::compareDumps(log, entries, options_, host);
    });
    for (exec::History& history : histories) {
      account(history.name, history.summary);
      for (const exec::History::Stage& stage : history.stages) {
        isAllSame_ &= !stage.reference || stage.comparison.verdict == Verdict::Same;
      }
    }
    output_.out = wantsJson() ? historiesJson(histories, log, {input, file})
                              : historiesText(histories, log, {input, file}, style());
    return finish();
  }

  Status comparePipeline(StringRef path, ArrayRef<std::string> command) {
    if (path == "-") throw UsageError("a COMMAND needs a FILE that it can open, not '-'");
    // The dumps are read with the settings of the file that they come from.
    Input input = inputs_.open(path);
    const bool dumpsModule = needsWholeModule(input);
    const std::optional<std::string> chosenPath = invocation_.value("log");
    if (chosenPath && llvm::sys::fs::equivalent(*chosenPath, path)) {
      throw UsageError("--log would overwrite FILE");
    }
    PipelineLog log = runPipeline(command, path, dumpsModule);
    const ir::DumpLog dumps(log.text);
    if (dumps.dumps().empty()) {
      llvm::errs() << (log.hasFailed ? log.text : "");
      throw UsageError(formatted(log.hasFailed ? "'{0}' failed before its first pass"
                                               : "'{0}' printed no dumps; does it run any pass?",
                                 command.front()));
    }
    if (log.hasFailed) {
      for (const Range message : dumps.foreign()) output_.err += message.in(log.text);
      output_.err += formatted("oplens compare: error: '{0}' failed, so the dumps may end early\n",
                               printable(command.front()));
      output_.raise(Status::InputAtFault);
    }
    input.text = std::move(log.text);
    input.path = chosenPath ? *chosenPath : temporaryLogPath();
    llvm::FileRemover remover(input.path, /*deleteIt=*/!chosenPath);
    if (auto failure = workspace::writeFile(input.path, input.text)) throw *std::move(failure);
    const Status status = compareLog(input);
    // The report's commands need it.
    if (hasDifference_) remover.releaseFile();
    return status;
  }

  /// Otherwise a caller's first dump may come after a pass has got its callee wrong, globals may be
  /// in no dump at all, and functions of one name in nested modules cannot be told apart. But the
  /// log then grows with the square of the number of functions.
  bool needsWholeModule(const Input& input) const {
    const RunnableFile file(input);
    if (file.ir() == nullptr) throw UsageError(formatted("{0} is not IR", input.path));
    if (hasNamesakes(input, file)) return true;
    const auto usesSymbols = [](const ir::Unit& unit) {
      return llvm::any_of(unit.symbols,
                          [](const ir::SymbolMention& symbol) { return !symbol.isDefinition; });
    };
    return file.entries().size() <= kMostFunctionsInModuleDumps &&
           llvm::any_of(file.ir()->units(), usesSymbols);
  }

  /// Whether two functions share a name. Throws if they are in different parts of a split file: a
  /// tool runs on each part, and its log does not say where the next begins.
  bool hasNamesakes(const Input& input, const RunnableFile& file) const {
    const std::vector<exec::Entry> entries = chosenEntries(input, file, exec::Side::Before);
    llvm::StringMap<const ir::Unit*> units;
    for (const exec::Entry& entry : entries) {
      const ir::Unit* unit = &file.ir()->unitAt(entry.range.begin);
      if (units.try_emplace(entry.name, unit).first->second == unit) continue;
      throw UsageError(formatted(
          "several parts of {0} define @{1}, and a log would mix them up; save the tool's output "
          "and compare the two files",
          input.path, entry.name));
    }
    return units.size() < entries.size();
  }

  void requireOneForInputs(size_t functions) const {
    if (functions > 1 && (!options_.run.inputs.empty() || !options_.run.attributes.empty())) {
      throw UsageError("--input and --attr are for one function; name it with --entry");
    }
  }

  void account(StringRef name, exec::Comparison& result) {
    if (result.isBadRequest) throw UsageError(result.reason);
    hasVerdict_ |= result.verdict != Verdict::Unknown;
    isAllSame_ &= result.verdict == Verdict::Same;
    if (result.verdict != Verdict::Differs) return;
    hasDifference_ = true;
    if (invocation_.has("save-inputs")) saveInputs(name, *result.counterexample);
  }

  /// The requests then name the files.
  void saveInputs(StringRef name, exec::Counterexample& example) {
    const std::string folder = invocation_.value("save-inputs").value_or("");
    if (const std::error_code error = llvm::sys::fs::create_directories(folder)) {
      throw workspace::Failure{folder, error.message()};
    }
    std::string stem;
    for (const char c : name) stem += llvm::isAlnum(c) ? c : '_';
    while (!savedStems_.insert(stem).second) stem += '_';
    for (const auto [position, input] : llvm::enumerate(example.inputs)) {
      const Result<std::string> bytes = exec::writeNpy(input.data);
      if (!bytes) continue;  // NumPy has no such type, so it stays text.
      const std::string path =
          formatted("{0}/{1}.{2}.npy", StringRef(folder).rtrim('/'), stem, position);
      if (auto failure = workspace::writeFile(path, *bytes)) throw *std::move(failure);
      example.before.inputs[position] = "@" + path;
      if (position < example.after.inputs.size()) example.after.inputs[position] = "@" + path;
    }
  }

  bool wantsJson() const { return invocation_.value("format") == "json"; }
  ReportStyle style() const { return {wantsColor(1), invocation_.value("llvm")}; }

  Status finish() {
    if (hasDifference_ || !hasVerdict_ || (invocation_.has("strict") && !isAllSame_)) {
      output_.raise(Status::InputAtFault);
    }
    return output_.flush();
  }

  const Invocation& invocation_;
  Inputs inputs_;
  const std::vector<std::string> names_;
  exec::CompareOptions options_;
  Output output_;
  bool hasVerdict_ = false;
  bool hasDifference_ = false;
  bool isAllSame_ = true;
  std::set<std::string> savedStems_;
};

}  // namespace

Command compareCommand() {
  return {
      .name = "compare",
      .summary = "Test whether a rewrite changed what a program computes, and find the pass",
      .operands = "FILE [AFTER] [-- COMMAND...]",
      .description =
          "With two files, runs each pair of functions or ops of one name on the same inputs, "
          "which "
          "are chosen to find faults. With a log of --mlir-print-ir-after-all, compares each dump "
          "with the first. With a COMMAND, runs that mlir-opt-like tool on FILE to get such a "
          "log.\n\n"
          "The verdict is 'same', 'close' if only rounding differs, 'differs' with the smallest "
          "input found, or 'unknown' with the reason. The exit status is 1 if a function differs "
          "or "
          "none could be judged. It is a test, not a proof, unless it says so.",
      .options = {{"entry", "NAME", "Only this function or op; a second --entry names AFTER's"},
                  {"input", "VALUE",
                   "Fix the next argument, or with a type alone its shape; '' skips it"},
                  {"attr", "NAME=VALUE", "An op's attribute, as for run"},
                  {"trials", "N",
                   "How many inputs to try; by default from 26 to 2000, by their cost"},
                  {"seed", "N", "Try other inputs; the default is 0"},
                  {"finite", "", "Try no input that is infinite or NaN"},
                  {"tolerance", "X", "Let floats differ by X, relatively above 1, and by no more"},
                  {"budget", "SECONDS", "The most time to spend on comparing; the default is 60"},
                  {"strict", "", "Exit with 1 on 'close' and 'unknown' too"},
                  {"log", "FILE", "Where to keep the dumps of COMMAND"},
                  {"save-inputs", "FOLDER", "Save the inputs that differ as .npy files"},
                  {"vscale", "N", "What scalable dims are multiplied by; by default 1, 2 and 4"},
                  engineOption(),
                  maxMemoryOption(),
                  {"format", "FORMAT", "How to print the verdicts", {"text", "json"}},
                  llvmOption(),
                  stdinFilenameOption()},
      .examples = {{"oplens compare before.mlir after.mlir", "Test one rewrite."},
                   {"oplens compare model.mlir -- mlir-opt --canonicalize --one-shot-bufferize",
                    "Find the first pass that changes the results."},
                   {"oplens compare dumps.log", "The same for a log that you already have."}},
      .run = [](const Invocation& invocation) { return CompareCall(invocation).run(); },
  };
}

}  // namespace oplens::cli
