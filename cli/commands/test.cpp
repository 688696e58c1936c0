#include <atomic>
#include <utility>

#include <llvm/Support/Path.h>

#include "cli/commands.h"
#include "cli/runnable_file.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

using exec::Stop;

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
    if (!StringRef(input.text).contains("oplens:")) return;
    const RunnableFile file(input);
    const std::vector<exec::RunComment> comments = file.runComments();
    files_ += comments.empty() ? 0 : 1;
    runs_ += comments.size();
    bool hasShownErrors = false;
    for (const exec::RunComment& comment : comments) {
      const size_t before = output.err.size();
      const auto failHere = [&](StringRef text) {
        const auto [message, details] = text.split('\n');
        output.complain(input, Problem{comment.range, message.str()});
        if (!details.empty()) output.err += details.str() + "\n";
      };
      if (comment.problem) {
        failHere(comment.problem->message);
      } else if (const exec::Outcome outcome = evaluate(input, comment); !outcome.stop) {
        llvm::for_each(outcome.mismatches, failHere);
      } else if (outcome.stop->kind == Stop::Kind::Invalid) {
        failHere("this cannot run, because the file has errors");
        if (!std::exchange(hasShownErrors, true)) output.complain(input, file.explain(outcome));
      } else if (outcome.stop->range.empty()) {
        failHere(outcome.stop->message);
      } else {
        output.complain(input, outcome.stop->diagnostic().note(comment.range, "in this run"));
      }
      failures_ += output.err.size() > before ? 1 : 0;
    }
  }

  exec::Outcome evaluate(const Input& input, const exec::RunComment& comment) const {
    exec::Request request = comment.request;
    applyOptions(invocation_, request);
    // The flag is for comments that state no tolerance of their own.
    if (comment.request.tolerance > 0) request.tolerance = comment.request.tolerance;
    exec::Host host = hostIn(llvm::sys::path::parent_path(input.path));
    host.print = [](StringRef) {};
    return exec::evaluate(comment.subject, request, host);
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
          "if a run stops or a result differs.",
      .options = {toleranceOption(), engineOption(), maxMemoryOption(), llvmOption(),
                  stdinFilenameOption(), forceExcludeOption()},
      .examples = {{"oplens test", "Run every such comment below this folder."},
                   {"oplens test --tolerance 1e-5 kernels", "Allow floats a small error."}},
      .run = [](const Invocation& invocation) { return Tester(invocation).run(); },
  };
}

}  // namespace oplens::cli
