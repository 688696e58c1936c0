#include <unistd.h>

#include <atomic>
#include <map>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "cli/commands.h"
#include "cli/runnable_file.h"
#include "core/source/text.h"
#include "linter/reports/report.h"

namespace oplens::cli {
namespace {

using exec::Stop;

/// The tests of one file. Nothing here may take time that grows with the file for each test.
class FileTester {
 public:
  FileTester(const Invocation& invocation, const Input& input, const RunnableFile& file,
             Output& output)
      : invocation_(invocation),
        input_(input),
        file_(file),
        output_(output),
        reported_(input.path, input.text, input.settings.language) {}

  bool passes(const exec::RunComment& comment) {
    if (comment.problem) return fail(comment, comment.problem->message);
    const ir::Unit* unit = comment.subject.op != nullptr
                               ? &file_.ir()->unitAt(comment.subject.op->range.begin)
                               : nullptr;
    if (unitsWithErrors_.contains(unit)) return fail(comment, kHasErrors);

    const exec::Outcome outcome = evaluate(comment);
    if (!outcome.stop) {
      for (const std::string& mismatch : outcome.mismatches) fail(comment, mismatch);
      return outcome.mismatches.empty();
    }
    const Stop& stop = *outcome.stop;
    if (stop.kind == Stop::Kind::Invalid) {
      if (!outcome.errors.empty() && unit != nullptr && unit->range.contains(stop.range)) {
        unitsWithErrors_.insert(unit);
      }
      for (const Diagnostic& error : file_.explain(outcome)) errors_.emplace(error.range, error);
      return fail(comment, kHasErrors);
    }
    if (stop.range.empty()) return fail(comment, stop.message);
    show(stop.diagnostic().note(comment.range, "in this run"));
    return false;
  }

  /// Those that kept a test from running, each once.
  void showErrors() {
    output_.complain(input_, llvm::to_vector<0>(llvm::make_second_range(errors_)));
  }

 private:
  static constexpr llvm::StringLiteral kHasErrors = "this cannot run, because the file has errors";

  exec::Outcome evaluate(const exec::RunComment& comment) const {
    exec::Request request = comment.request;
    applyOptions(invocation_, request);
    // The flag is for comments that state no tolerance of their own.
    if (comment.request.tolerance > 0) request.tolerance = comment.request.tolerance;
    if (comment.request.isVscaleGiven) request.vscale = comment.request.vscale;
    exec::Host host = hostIn(llvm::sys::path::parent_path(input_.path));
    host.print = [](StringRef) {};
    return exec::evaluate(comment.subject, request, host);
  }

  /// Always false.
  bool fail(const exec::RunComment& comment, StringRef text) {
    const auto [message, details] = text.split('\n');
    show({.range = comment.range, .message = message.str()});
    if (!details.empty()) output_.err += details.str() + "\n";
    return false;
  }

  void show(const Diagnostic& failure) {
    output_.err +=
        renderFindings(linter::ReportFormat::Text, reported_, failure, wantsColor(STDERR_FILENO));
    output_.raise(Status::InputAtFault);
  }

  const Invocation& invocation_;
  const Input& input_;
  const RunnableFile& file_;
  Output& output_;
  const linter::ReportedFile reported_;
  llvm::DenseSet<const ir::Unit*> unitsWithErrors_;
  std::map<Range, Diagnostic> errors_;
};

class Tester {
 public:
  explicit Tester(const Invocation& invocation) : invocation_(invocation) {
    exec::Request checked;
    applyOptions(invocation, checked);
  }

  Status run() {
    Output summary;
    summary.status = Inputs(invocation_).forEach([this](const Input& input, Output& output) {
      testFile(input, output);
    });
    if (runs_ > 0) {
      summary.out =
          formatted("Ran {0} in {1}: {2}.\n", counted(runs_, "test"), counted(files_, "file"),
                    failures_ > 0 ? formatted("{0} failed", failures_.load()) : "all passed");
    } else if (summary.status == Status::Fine) {
      summary.out = "Found no 'oplens: run' comments.\n";
    }
    return summary.flush();
  }

 private:
  void testFile(const Input& input, Output& output) {
    const bool mayExpect = input.settings.dialects && input.settings.dialects->hasRoles();
    if (!mayExpect && !StringRef(input.text).contains("oplens:")) return;
    const RunnableFile file(input);
    std::vector<exec::RunComment> comments = file.runComments();
    llvm::append_range(comments, exec::expectationRuns(file.entries(), comments));
    files_ += comments.empty() ? 0 : 1;
    runs_ += comments.size();
    FileTester tester(invocation_, input, file, output);
    for (const exec::RunComment& comment : comments) failures_ += tester.passes(comment) ? 0 : 1;
    tester.showErrors();
  }

  const Invocation& invocation_;
  std::atomic<size_t> files_ = 0;
  std::atomic<size_t> runs_ = 0;
  std::atomic<size_t> failures_ = 0;
};

}  // namespace

Command testCommand() {
  return {
      .name = "test",
      .summary = "Run the 'oplens: run' comments and compare with what they expect",
      .operands = "[PATH...]",
      .description =
          "A comment such as '// oplens: run --input 2xi8=1,2 --expect i8=3' takes the options of "
          "'oplens run', and belongs to the function or op that holds or follows it. Exits with 1 "
          "if a run stops or a result differs.\n\n"
          "It also runs each function without arguments that holds an op which the configuration's "
          "'acts-as' names as expect-equal or expect-close.",
      .options = {toleranceOption(), engineOption(), vscaleOption(), maxMemoryOption(),
                  llvmOption(), stdinFilenameOption(), forceExcludeOption()},
      .examples = {{"oplens test", "Run every such comment below this folder."},
                   {"oplens test --tolerance 1e-5 kernels", "Allow floats a small error."}},
      .run = [](const Invocation& invocation) { return Tester(invocation).run(); },
  };
}

}  // namespace oplens::cli
