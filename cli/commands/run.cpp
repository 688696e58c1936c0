#include <set>

#include <llvm/Support/FileSystem.h>

#include "cli/commands.h"
#include "cli/entry_choice.h"
#include "cli/progress_line.h"
#include "cli/run_json.h"
#include "cli/runnable_file.h"
#include "core/exec/values/npy.h"
#include "core/source/text.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using exec::Stop;

exec::Outcome evaluateOnTerminal(const exec::Subject& subject, const exec::Request& request,
                                 bool printsAtOnce) {
  ProgressLine line;
  bool isMidLine = false;
  exec::Host host = hostIn("");
  host.cancelled = &ProgressLine::interrupted();
  host.progress = [&](StringRef opName, double done) {
    llvm::outs().flush();
    if (!isMidLine) line.show(opName, done);
  };
  if (printsAtOnce) {
    host.print = [&](StringRef text) {
      line.clear();
      llvm::outs() << text;
      if (!text.empty()) isMidLine = text.back() != '\n';
    };
  }
  return exec::evaluate(subject, request, host);
}

/// `--output` also takes `@path`, as `--input` does.
StringRef outputPathOf(StringRef written) {
  written.consume_front("@");
  return written;
}

void saveResults(ArrayRef<std::string> paths, const exec::Outcome& outcome, Output& output) {
  if (paths.size() > outcome.results.size()) {
    throw UsageError(formatted("{0} for {1}", counted(paths.size(), "--output file"),
                               counted(outcome.results.size(), "result")));
  }
  for (const auto [written, result] : llvm::zip(paths, outcome.results)) {
    const StringRef path = outputPathOf(written);
    const Result<std::string> bytes = exec::writeNpy(result.data);
    if (!bytes) {
      output.fail({path.str(), bytes.error().message});
    } else if (const auto failure = workspace::writeFile(path, *bytes)) {
      output.fail(*failure);
    }
  }
}

void complainPlainly(Output& output, StringRef message) {
  output.err += formatted("oplens run: error: {0}\n", message);
  output.raise(Status::InputAtFault);
}

/// `input` and `file` are null for a built-in op.
Status runSubject(const Invocation& invocation, const exec::Subject& subject,
                  const exec::Request& request, const Input* input, const RunnableFile* file) {
  for (const std::string& path : invocation.values("output")) {
    if (input != nullptr && llvm::sys::fs::equivalent(outputPathOf(path), input->path)) {
      throw UsageError("--output would overwrite FILE");
    }
  }
  const bool wantsJson = invocation.value("format") == "json";
  const exec::Outcome outcome = evaluateOnTerminal(subject, request, !wantsJson);
  const std::optional<Stop>& stop = outcome.stop;
  if (stop && stop->kind == Stop::Kind::BadRequest) throw UsageError(stop->message);

  Output output;
  if (!stop) {
    saveResults(invocation.values("output"), outcome, output);
  } else if (file != nullptr && (!stop->range.empty() || !outcome.errors.empty())) {
    output.complain(*input, file->explain(outcome));
  } else {
    complainPlainly(output, stop->message);
    for (const Note& note : stop->notes) output.err += "  note: " + note.message + "\n";
  }
  for (const std::string& mismatch : outcome.mismatches) complainPlainly(output, mismatch);
  if (!wantsJson) {
    output.out = outcome.str();
  } else if (!stop) {
    writeOutcomeJson(llvm::outs(), outcome);
  }
  return output.flush();
}

/// Goes on after a function that stops.
Status runAllFunctions(const Invocation& invocation, const exec::Request& request,
                       const Input& input) {
  const RunnableFile file(input);
  Selection selection = selectEntries(invocation, input, file);
  std::erase_if(selection.entries,
                [](const exec::Entry& entry) { return !entry.isFunctionWithoutArguments(); });
  Output summary;
  if (selection.entries.empty()) {
    // An error may be why there is none.
    summary.complain(input, file.errorsIn(selection.range));
    if (summary.status == Status::Fine) {
      summary.complain(input, Problem{{}, "there is no function without arguments to run"});
    }
    return summary.flush();
  }
  const bool wantsJson = invocation.value("format") == "json";
  std::set<std::pair<Range, std::string>> shown;
  size_t stopped = 0;
  if (wantsJson) llvm::outs() << "{\"functions\": [\n";
  for (const exec::Entry& entry : selection.entries) {
    const bool isFirst = &entry == &selection.entries.front();
    if (!wantsJson) llvm::outs() << (isFirst ? "@" : "\n@") << printable(entry.name) << "\n";
    const exec::Outcome outcome = evaluateOnTerminal(entry.subject, request, !wantsJson);
    Output output;
    if (outcome.stop && outcome.stop->kind == Stop::Kind::BadRequest) {
      output.complain(input, Problem{entry.nameRange, outcome.stop->message});
    } else if (outcome.stop) {
      // An error in the file stops each function of its unit.
      std::vector<Diagnostic> reasons = file.explain(outcome);
      std::erase_if(reasons, [&](const Diagnostic& reason) {
        return !outcome.errors.empty() && !shown.emplace(reason.range, reason.message).second;
      });
      output.complain(input, reasons);
    }
    if (wantsJson) {
      llvm::outs() << (isFirst ? "" : ",\n");
      writeNamedOutcomeJson(llvm::outs(), entry.name, outcome);
    } else {
      output.out = outcome.str();
    }
    output.flush();
    stopped += outcome.stop ? 1 : 0;
    if (ProgressLine::interrupted()) break;
  }
  if (stopped > 0) summary.raise(Status::InputAtFault);
  summary.out = wantsJson ? "\n]}\n"
                : ProgressLine::interrupted()
                    ? ""
                    : formatted("\nRan {0}{1}.\n", counted(selection.entries.size(), "function"),
                                stopped > 0 ? formatted(": {0} stopped", stopped) : "");
  return summary.flush();
}

Status runFile(const Invocation& invocation, const exec::Request& request, const Input& input) {
  const RunnableFile file(input);
  StringRef name = request.entry;
  if (const std::string& dialect = input.settings.dialect; !dialect.empty()) {
    name.consume_front(dialect + ".");
  }
  const Selection selection = selectEntries(invocation, input, file);
  Output output;
  if (const auto named = exec::entriesNamed(selection.entries, name); named.size() > 1) {
    output.complain(input, askToChoose(input, file, named));
    output.raise(Status::CallAtFault);
    return output.flush();
  }
  const Result<const exec::Entry*, std::string> entry = exec::findEntry(selection.entries, name);
  if (entry && (*entry)->isRunnable()) {
    return runSubject(invocation, (*entry)->subject, request, &input, &file);
  }
  // An error may be why the entry was not found.
  output.complain(input, file.errorsIn(entry ? (*entry)->range : selection.range));
  if (output.status != Status::Fine) return output.flush();
  if (!entry && !selection.title.empty()) {
    throw UsageError(selection.entries.empty() ? selection.title + " has nothing to run"
                                               : "in " + selection.title + ": " + entry.error());
  }
  if (!entry && !file.entries().empty()) throw UsageError(entry.error());
  output.complain(input, entry ? Problem{(*entry)->nameRange, "this op's definition has errors"}
                               : Problem{{}, entry.error()});
  return output.flush();
}

Status runEvaluation(const Invocation& invocation) {
  exec::Request request;
  applyOptions(invocation, request);
  if (invocation.operands.empty() == request.builtin.empty()) {
    throw UsageError(request.builtin.empty() ? "name a FILE, or a built-in op with --op"
                                             : "--op takes no FILE; --entry names an op of a spec");
  }
  for (const StringRef option : {"entry", "op", "input", "attr", "expect", "output", "trace"}) {
    if (invocation.has("all") && invocation.has(option)) {
      throw UsageError(formatted("--{0} is for one function, and --all runs several", option));
    }
  }
  Inputs inputs(invocation);
  if (invocation.has("all")) {
    return runAllFunctions(invocation, request, inputs.open(invocation.operands.front()));
  }
  if (!invocation.operands.empty()) {
    return runFile(invocation, request, inputs.open(invocation.operands.front()));
  }
  const FileSettings settings = inputs.settingsHere();
  exec::Subject subject{.release = settings.target};
  if (const ir::OpDefinition* op =
          ir::DialectSet::orBuiltin(settings.dialects).findRegistered(request.builtin)) {
    request.entry = StringRef(request.builtin).split('.').second;
    return runFile(invocation, request, inputs.open(op->docs.path));
  }
  if (invocation.has("unit") || invocation.has("line")) {
    throw UsageError("--unit and --line choose within a FILE, and a built-in op has none");
  }
  if (invocation.has("dump")) throw UsageError("--dump chooses within a log, so it needs a FILE");
  return runSubject(invocation, subject, request, nullptr, nullptr);
}

}  // namespace

Command runCommand() {
  return {
      .name = "run",
      .summary = "Evaluate a function, an op of a spec or a built-in op",
      .operands = "[FILE]",
      .description =
          "Gives the bits that MLIR would, and stops at undefined behaviour. Inputs that are left "
          "out are made up, and printed too.\n\n"
          "A VALUE is 2x2xi8=1,2,3,4, a splat such as 4x16xi8=-1, 2x3xf32=iota, 2x3xf32=random, a "
          "scalar such as f32=0.5, or @a.npy. An op's output may be an element type alone: its "
          "shape is inferred, and it starts at 0.",
      .options = {{"entry", "NAME", "The function or op of FILE; by default main, or the only one"},
                  {"all", "", "Run every function of FILE that takes no arguments"},
                  {"unit", "N", "Look only in the Nth of the parts that '// -----' lines split"},
                  {"dump", "N",
                   "Look only in the Nth dump of a log; also 'last', or a pass's name"},
                  {"line", "N", "The function or op on that line, where a name is not enough"},
                  {"op", "NAME", "A built-in or registered op, such as linalg.matmul"},
                  {"input", "VALUE", "The next argument or operand"},
                  {"attr", "NAME=VALUE", "An op's attribute: cast=cast_unsigned, strides=2,2"},
                  {"expect", "VALUE", "Exit with 1 unless the next result is this"},
                  toleranceOption(),
                  {"output", "FILE", "Save the next result as a .npy file"},
                  {"trace", "ELEMENT", "Show how one element, such as 'C[1,2]', was computed"},
                  engineOption(),
                  vscaleOption(),
                  maxMemoryOption(),
                  {"format", "FORMAT", "How to print the results", {"text", "json"}},
                  llvmOption(),
                  stdinFilenameOption()},
      .examples =
          {{"oplens run model.mlir --input @image.npy", "Run a file's main function."},
           {"oplens run ops.yaml --entry fir_bank", "Try an op of a spec on made-up inputs."},
           {"oplens run --op linalg.matmul --input 2x3xi8=-1 --input 3x2xi8=iota --input i32",
            "Run a built-in op."}},
      .run = runEvaluation,
  };
}

}  // namespace oplens::cli
