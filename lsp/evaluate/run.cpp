#include "lsp/evaluate/run.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "core/exec/program.h"
#include "core/source/text.h"
#include "lsp/features/ignore.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxPrintedBytes = size_t{64} << 10;
constexpr size_t kMaxCommentBytes = size_t{64} << 10;
constexpr int64_t kMaxRecordedElements = 1 << 20;

/// The target, in the terms of a comment that would run it.
exec::RunComment commentFor(const exec::Program& program, const Target& target) {
  for (exec::RunComment& comment : program.runComments()) {
    if (comment.range == target.range) return std::move(comment);
  }
  for (const exec::Entry& entry : program.entries()) {
    if (entry.nameRange == target.anchor) return {.entry = &entry, .subject = entry.subject};
  }
  return {.problem = Problem{target.anchor, "this cannot be evaluated"}};
}

void applyOverrides(const Overrides& overrides, exec::Request& request) {
  const exec::Request written = request;
  request.inputs.resize(std::max(request.inputs.size(), overrides.inputs.size()));
  for (const auto& [position, input] : llvm::enumerate(overrides.inputs)) {
    if (!input.empty()) request.inputs[position] = input;
  }
  while (!request.inputs.empty() && request.inputs.back().empty()) request.inputs.pop_back();
  for (const auto& [name, value] : overrides.attributes) {
    const std::string prefix = name + "=";
    if (llvm::is_contained(request.attributes, prefix + value)) continue;
    std::erase_if(request.attributes, [&](StringRef old) { return old.starts_with(prefix); });
    request.attributes.push_back(prefix + value);
  }
  if (request.inputs != written.inputs || request.attributes != written.attributes) {
    request.expected.clear();
  }
  if (!overrides.trace.empty()) request.trace = overrides.trace;
}

Result<std::string> readInput(StringRef folder, StringRef path) {
  llvm::SmallString<128> full(llvm::sys::path::is_absolute(path) ? "" : folder);
  llvm::sys::path::append(full, path);
  auto bytes = workspace::readFile(full);
  if (!bytes) return Problem{{}, bytes.error().message};
  return std::move(*bytes);
}

/// The start of the line above which a comment belongs to the entry.
Offset placeAbove(StringRef text, const exec::Entry& entry) {
  const Range line = wholeLines(text, Range::at(entry.range.begin));
  const StringRef written = line.in(text);
  if (written.starts_with(kByteOrderMark)) return line.begin + kByteOrderMark.size();
  // Above a `---`, it would close the document before.
  return written.starts_with("---") && line.end < entry.range.end ? line.end : line.begin;
}

exec::Outcome refusal(Problem problem) {
  return {.stop =
              exec::Stop{exec::Stop::Kind::BadRequest, problem.range, std::move(problem.message)}};
}

}  // namespace

Run carryOut(const RunOrder& order, exec::Host host) {
  const exec::Program program(order.text, order.settings);
  Run run{.title = order.target.name};
  exec::RunComment found;  // It may own the definition that the subject points to.
  exec::Subject subject;
  if (order.target.kind == Target::Kind::Op) {
    subject = {.file = program.ir(), .op = program.ir()->opAt(order.target.anchor.begin)};
    run.call = exec::OpCall::of(*subject.op);
    if (run.call) run.commentPlace = lineAt(order.text, subject.op->range.begin).begin;
  } else {
    found = commentFor(program, order.target);
    if (found.problem) return {.title = run.title, .outcome = refusal(*found.problem)};
    run.title = found.entry != nullptr ? found.entry->name : found.request.builtin;
    if (found.entry != nullptr && !found.entry->isRunnable()) {
      return {.title = run.title,
              .outcome = refusal({found.entry->nameRange, "the op's definition has errors"})};
    }
    run.request = found.request;
    subject = found.subject;
    run.commentPlace = found.entry != nullptr ? placeAbove(order.text, *found.entry)
                                              : lineAt(order.text, found.range.begin).begin;
  }
  if (!subject.release) subject.release = order.settings.target;
  subject.toleratesErrorsElsewhere = true;
  applyOverrides(order.overrides, run.request);

  std::string printed;
  host.print = [&](StringRef text) {
    printed += text.take_front(kMaxPrintedBytes - printed.size());
  };
  host.readFile = [&](StringRef path) { return readInput(order.folder, path); };
  run.outcome = exec::evaluate(subject, run.request, host);
  if (printed.size() == kMaxPrintedBytes) printed += "\n(the rest is not shown)\n";
  run.outcome.printed = std::move(printed);
  return run;
}

std::optional<Problem> problemOf(const exec::Outcome& outcome) {
  if (!outcome.stop) return std::nullopt;
  if (outcome.errors.empty()) return Problem{outcome.stop->range, outcome.stop->message};
  const Diagnostic& first = outcome.errors.front();
  const size_t others = outcome.errors.size() - 1;
  return Problem{first.range, others == 0 ? first.message
                                          : formatted("{0} (and {1})", first.message,
                                                      counted(others, "more error"))};
}

Result<Edit> recordAsComment(StringRef text, Language language, const Run& run) {
  if (run.outcome.stop) return Problem{{}, "this run has no result to save"};
  if (!run.commentPlace)
    return Problem{{}, "a comment cannot describe this op; save a run of its function"};
  const Problem tooLarge{{}, "these values are too large for a comment"};
  for (const exec::NamedValue& value :
       llvm::concat<const exec::NamedValue>(run.outcome.inputs, run.outcome.results)) {
    if (value.data.count() > kMaxRecordedElements) return tooLarge;
  }
  const std::string comment =
      exec::runCommentText(run.call ? run.call->recorded(run.request, run.outcome)
                                    : exec::recordedRequest(run.request, run.outcome));
  if (comment.size() > kMaxCommentBytes) return tooLarge;
  std::string lines;
  for (const StringRef line : llvm::split(comment, '\n')) {
    lines +=
        formatted("{0}{1} {2}\n", indentAt(text, *run.commentPlace), commentMarker(language), line);
  }
  return Edit::insert(*run.commentPlace, lines);
}

}  // namespace oplens::lsp
