#include "lsp/evaluate/saved_test.h"

#include <optional>
#include <utility>

#include "core/exec/learned/learned_ops.h"
#include "core/exec/next_op.h"
#include "core/exec/values/value_text.h"
#include "core/source/line_index.h"
#include "core/source/text.h"
#include "lsp/features/ignore.h"

namespace oplens::lsp {
namespace {

constexpr int64_t kMaxCommentBytes = 64 << 10;
constexpr const char* kTooLarge = "these values are too large for a comment";

bool isSingleOp(const exec::Subject& subject) {
  return subject.op != nullptr && !exec::isFunction(*subject.op);
}

/// Spares spelling out a value that cannot fit: each element takes at least a digit and a comma.
bool surelyOverflows(const exec::NamedValue& value) {
  return value.data.count() > kMaxCommentBytes / 2 && !exec::isSplat(value.data);
}

std::optional<std::string> findObstacle(const FinishedRun& run) {
  const exec::Subject& subject = run.comment.subject;
  if (run.outcome.stop) return "this run has no result";
  if (subject.op == nullptr && subject.definition == nullptr) {
    return formatted("this runs the built-in {0}, which no change to the source affects",
                     run.request.builtin);
  }
  if (run.outcome.results.empty())
    return "nothing is returned or written that a test could compare";
  const auto isLargeAndMadeUp = [](const exec::NamedValue& input) {
    return input.isMadeUp && surelyOverflows(input);
  };
  if (llvm::any_of(run.outcome.results, surelyOverflows) ||
      llvm::any_of(run.outcome.inputs, isLargeAndMadeUp)) {
    return kTooLarge;
  }
  return std::nullopt;
}

/// An `--attr` hides every later change to that attribute in the source. So one that agrees with
/// the source is dropped, and one that contradicts IR is refused. A spec only gives a default, and
/// another value is a fair thing to test.
std::optional<std::string> settleAttributes(const FinishedRun& run, exec::Request& request) {
  if (request.attributes.empty()) return std::nullopt;
  const bool isIr = run.comment.subject.op != nullptr;
  for (const exec::AttributeSetting& inForce : run.outcome.attributes) {
    const exec::AttributeSetting* written = findSetting(run.sourceAttributes, inForce.name);
    if (written != nullptr && written->value == inForce.value) {
      std::erase_if(request.attributes,
                    [&](StringRef setting) { return setting.split('=').first == inForce.name; });
    } else if (isIr) {
      return formatted("the source does not say {0} = {1}, so the test would not guard it",
                       StringRef(inForce.name).split('#').first, inForce.value);
    }
  }
  if (isIr) request.attributes.clear();
  return std::nullopt;
}

/// The comment that is a passing test of this run already.
std::optional<Range> findTwin(const exec::Program& program, const FinishedRun& run,
                              const exec::Request& recorded) {
  const exec::RunComment& own = run.comment;
  const bool comparedAll = run.request.expected.size() == run.outcome.results.size();
  if (comparedAll && run.outcome.mismatches.empty()) return own.range;
  for (const exec::RunComment& other : program.runComments()) {
    const bool hasSubject =
        own.subject.op != nullptr
            ? other.subject.op == own.subject.op
            : other.entry == own.entry && other.request.builtin == recorded.builtin;
    if (hasSubject && isSameRun(other.request, recorded) &&
        other.request.expected == recorded.expected) {
      return other.range;
    }
  }
  return std::nullopt;
}

/// The start of the line above which a comment belongs to the entry.
Offset placeAbove(StringRef text, const exec::Entry& entry) {
  const Range line = wholeLines(text, Range::at(entry.range.begin));
  const StringRef written = line.in(text);
  if (written.starts_with(kByteOrderMark)) return line.begin + kByteOrderMark.size();
  // Above a `---`, it would close the document before.
  return written.starts_with("---") && line.end < entry.range.end ? line.end : line.begin;
}

SavedTest placeComment(StringRef text, const FinishedRun& run, const std::string& line) {
  const exec::RunComment& origin = run.comment;
  const auto insertAbove = [&](Offset place) {
    return Edit::insert(place, formatted("{0}{1}\n", indentAt(text, place), line));
  };
  if (!origin.range.empty()) {
    if (isSameRun(origin.request, run.request)) return Edit::replace(origin.range, line);
    // Right below it, the new comment has the same subject and leaves its occurrence as it is.
    if (origin.entry == nullptr || startsItsLine(text, origin.range.begin)) {
      return Edit::insert(origin.range.end,
                          formatted("\n{0}{1}", indentAt(text, origin.range.begin), line));
    }
  }
  if (origin.entry != nullptr) return insertAbove(placeAbove(text, *origin.entry));
  const Offset op = origin.subject.op->range.begin;
  if (startsItsLine(text, op)) return insertAbove(lineAt(text, op).begin);
  return std::string("the comment goes above the op, so the op must start its line");
}

}  // namespace

SavedTest saveAsTest(const exec::Program& program, const FinishedRun& run) {
  const StringRef text = program.text();
  if (std::optional<std::string> obstacle = findObstacle(run)) return std::move(*obstacle);
  exec::Request request = exec::recordedRequest(run.request, run.outcome);
  if (std::optional<std::string> reason = settleAttributes(run, request)) return std::move(*reason);
  if (const std::optional<Range> twin = findTwin(program, run, request)) {
    return formatted("this run is already a test, on line {0}",
                     LineIndex(text).lineOf(twin->begin) + 1);
  }

  if (isSingleOp(run.comment.subject)) {
    request = exec::asNextOp(run.comment.subject, std::move(request));
  } else if (run.comment.entry != nullptr && program.entries().size() > 1) {
    // Otherwise the test would pass to a neighbour when its own subject is deleted.
    request.entry = run.comment.entry->name;
  }
  const std::string comment = exec::runCommentText(request);
  if (std::ssize(comment) > kMaxCommentBytes) return std::string(kTooLarge);
  if (StringRef(comment).find_first_of("\r\n") != StringRef::npos) {
    return std::string("a name or a value has a line break, which a comment cannot hold");
  }
  return placeComment(text, run, formatted("{0} {1}", commentMarker(program.language()), comment));
}

bool isSameRun(const exec::Request& a, const exec::Request& b) {
  return a.inputs == b.inputs && a.attributes == b.attributes;
}

const exec::AttributeSetting* findSetting(ArrayRef<exec::AttributeSetting> settings,
                                          StringRef name) {
  const auto* found = llvm::find_if(
      settings, [&](const exec::AttributeSetting& setting) { return setting.name == name; });
  return found == settings.end() ? nullptr : found;
}

}  // namespace oplens::lsp
