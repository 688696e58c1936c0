#include "linter/announcements.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/lexer.h"
#include "core/source/line_index.h"

namespace oplens::linter {
namespace {

bool expectsFailure(StringRef comment) {
  StringRef command = comment.split("RUN:").second.ltrim();
  return command.consume_front("not") && command.starts_with(" ");
}

/// A comment such as `// expected-error @+2 {{...}}`.
struct Expectation {
  Range comment;
  bool isError = false;
  StringRef place;  ///< What follows the `@`; empty for its own line.
};

std::optional<Expectation> readExpectation(StringRef text, Range comment) {
  StringRef rest = comment.in(text).split("expected-").second;
  const bool isError = rest.consume_front("error");
  if (!isError && !rest.consume_front("warning") && !rest.consume_front("note") &&
      !rest.consume_front("remark")) {
    return std::nullopt;
  }
  rest.consume_front("-re");
  rest = rest.ltrim();
  if (!rest.starts_with("@") && !rest.starts_with("{")) return std::nullopt;
  return Expectation{comment, isError, rest.consume_front("@") ? rest : ""};
}

/// `@above` and `@below` step over the lines that hold expectations themselves.
std::vector<int64_t> targetLines(ArrayRef<Expectation> expectations, const LineIndex& lines) {
  llvm::DenseMap<int64_t, int64_t> above;
  llvm::DenseMap<int64_t, int64_t> below;
  const auto link = [&](auto& nearest, const Expectation& expectation, int64_t step) {
    const int64_t line = lines.lineOf(expectation.comment.begin);
    const auto neighbour = nearest.find(line + step);
    const int64_t target = neighbour != nearest.end() ? neighbour->second : line + step;
    nearest[line] = target;
  };
  for (const Expectation& expectation : expectations) link(above, expectation, -1);
  for (const Expectation& expectation : llvm::reverse(expectations)) link(below, expectation, 1);

  std::vector<int64_t> targets;
  for (const Expectation& expectation : expectations) {
    const int64_t line = lines.lineOf(expectation.comment.begin);
    StringRef place = expectation.place;
    int32_t distance = 0;
    place.consume_front("+");
    targets.push_back(place.starts_with("above")           ? above[line]
                      : place.starts_with("below")         ? below[line]
                      : place.consumeInteger(10, distance) ? line
                                                           : line + distance);
  }
  return targets;
}

}  // namespace

Announcements::Announcements(const ir::File& file) : file_(file) {
  std::vector<Expectation> expectations;
  for (const Range comment : file.comments()) {
    wholeFile_ = wholeFile_ || expectsFailure(comment.in(file.text()));
    if (const auto found = readExpectation(file.text(), comment)) expectations.push_back(*found);
  }
  if (expectations.empty()) return;
  const LineIndex lines(file.text());
  const std::vector<int64_t> targets = targetLines(expectations, lines);
  std::vector<Range> expected;
  for (const auto [expectation, line] : llvm::zip_equal(expectations, targets)) {
    if (!expectation.isError) continue;
    if (expectation.place.starts_with("unknown")) {
      expected.push_back(file.unitAt(expectation.comment.begin).range);
    } else if (line >= 0 && line < lines.lineCount()) {
      expected.push_back(lines.lineRange(line));
    }
  }
  expected_ = RangeSet(std::move(expected));
}

bool Announcements::coversTokenAfter(Range range) const {
  ir::Lexer lexer(file_.text());
  lexer.seek(range.end);
  ir::Token next = lexer.next();
  while (next.kind == ir::Tok::Comment) next = lexer.next();
  return covers(Range{range.end, next.range.begin});
}

bool Announcements::covers(const ir::Fault& fault) const {
  if (wholeFile_ || covers(fault.range)) return true;
  if (expected_.empty()) return false;
  if (llvm::any_of(fault.notes, [&](const Note& note) { return covers(note.range); })) return true;
  const ir::Op* op = fault.op;
  if (op == nullptr) return coversTokenAfter(fault.range);
  const bool isParseError = op->isBroken || fault.kind == ir::FaultKind::OperandCount;
  const ir::Op* owner = op->parentOp();
  const bool endsBlock = op == op->parent->ops.back();
  return covers(op->range) || (isParseError && coversTokenAfter(op->range)) ||
         (endsBlock && owner != nullptr && covers(owner->nameRange));
}

}  // namespace oplens::linter
