#include "lsp/evaluate/run.h"

#include <utility>

#include <llvm/Support/Path.h>

#include "core/exec/program.h"
#include "core/source/text.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

using exec::Stop;

constexpr size_t kMaxPrintedBytes = size_t{64} << 10;

/// The target, in the terms of a comment that would run it.
exec::RunComment commentFor(const exec::Program& program, const Target& target) {
  if (target.kind == Target::Kind::Op) {
    return {.subject = {.file = program.ir(), .op = program.ir()->opAt(target.anchor.begin)}};
  }
  for (exec::RunComment& comment : program.runComments()) {
    if (comment.range == target.range) return std::move(comment);
  }
  for (const exec::Entry& entry : program.entries()) {
    if (entry.nameRange != target.anchor) continue;
    if (entry.isRunnable()) return {.entry = &entry, .subject = entry.subject};
    return {.problem = Problem{entry.nameRange, "the op's definition has errors"}};
  }
  return {.problem = Problem{target.anchor, "this cannot be evaluated"}};
}

std::string titleOf(const exec::RunComment& comment, const Target& target) {
  if (target.kind != Target::Kind::Comment || comment.problem) return target.name;
  if (comment.entry != nullptr) return comment.entry->name;
  return comment.subject.op != nullptr ? comment.subject.op->name.str() : comment.request.builtin;
}

Result<std::string> readInput(StringRef folder, StringRef path) {
  llvm::SmallString<128> full(llvm::sys::path::is_absolute(path) ? "" : folder);
  llvm::sys::path::append(full, path);
  auto bytes = workspace::readFile(full);
  if (!bytes) return Problem{{}, bytes.error().message};
  return std::move(*bytes);
}

/// Evaluates one subject as often as is needed.
class Runner {
 public:
  Runner(const RunOrder& order, exec::Subject subject, exec::Host host)
      : subject_(std::move(subject)), host_(std::move(host)) {
    if (!subject_.release) subject_.release = order.settings.target;
    subject_.toleratesErrorsElsewhere = true;
    host_.readFile = [&order](StringRef path) { return readInput(order.folder, path); };
  }

  exec::Outcome dryRun(exec::Request request) const {
    request.isDryRun = true;
    request.trace.clear();
    return exec::evaluate(subject_, request, host_);
  }

  /// Those in force under these `--attr` flags.
  std::vector<exec::AttributeSetting> attributesWith(const exec::Request& request,
                                                     std::vector<std::string> flags) const {
    return dryRun({.builtin = request.builtin, .attributes = std::move(flags)}).attributes;
  }

  /// A trace that fails does not take the result with it.
  exec::Outcome run(exec::Request request, std::string& traceError) const {
    exec::Outcome outcome = evaluateForEditor(subject_, request, host_);
    if (request.trace.empty() || !outcome.stop || outcome.stop->kind == Stop::Kind::Cancelled) {
      return outcome;
    }
    const std::string reason = outcome.stop->message;
    request.trace.clear();
    outcome = evaluateForEditor(subject_, request, host_);
    if (!outcome.stop) traceError = reason;
    return outcome;
  }

 private:
  exec::Subject subject_;
  exec::Host host_;
};

}  // namespace

exec::Outcome evaluateForEditor(const exec::Subject& subject, const exec::Request& request,
                                exec::Host host) {
  std::string printed;
  host.print = [&](StringRef text) {
    printed += text.take_front(kMaxPrintedBytes - printed.size());
  };
  exec::Outcome outcome = exec::evaluate(subject, request, host);
  if (printed.size() == kMaxPrintedBytes) printed += "\n(the rest is not shown)\n";
  outcome.printed = std::move(printed);
  return outcome;
}

Run carryOut(const RunOrder& order, exec::Host host) {
  const exec::Program program(order.text, order.settings);
  const exec::RunComment comment = commentFor(program, order.target);
  Run run{.title = titleOf(comment, order.target)};
  if (comment.problem) {
    run.outcome.stop =
        Stop{Stop::Kind::BadRequest, comment.problem->range, comment.problem->message};
    return run;
  }

  const Runner runner(order, comment.subject, std::move(host));
  exec::Request request = comment.request;
  const std::optional<RefusedCell> refused = applyOverrides(
      order.overrides, [&](exec::Request asked) { return runner.dryRun(std::move(asked)); },
      request);
  if (!isSameRun(request, comment.request)) request.expected.clear();

  const bool runs = !order.isDryRun && !refused;
  run.outcome = runs ? runner.run(request, run.traceError) : runner.dryRun(request);
  run.originalAttributes = order.overrides.attributes.empty()
                               ? run.outcome.attributes
                               : runner.attributesWith(request, comment.request.attributes);
  if (refused) {
    run.outcome.stop = Stop{.message = refused->reason, .input = refused->cell.input};
    run.refusedCell = refused->cell.index;
  }
  if (runs) {
    const std::vector<exec::AttributeSetting> inSource = comment.request.attributes.empty()
                                                             ? run.originalAttributes
                                                             : runner.attributesWith(request, {});
    run.test = saveAsTest(program, {comment, request, run.outcome, inSource});
  }
  return run;
}

std::optional<Diagnostic> errorOf(const exec::Outcome& outcome) {
  if (!outcome.stop) return std::nullopt;
  if (outcome.errors.empty()) return outcome.stop->diagnostic();
  Diagnostic first = outcome.errors.front();
  if (const size_t others = outcome.errors.size() - 1; others > 0) {
    first.message += formatted(" (and {0})", counted(others, "more error"));
  }
  return first;
}

}  // namespace oplens::lsp
