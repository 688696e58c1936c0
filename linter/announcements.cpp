#include "linter/announcements.h"

#include <utility>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include "core/ir/lexer.h"
#include "core/ir/lit/expectations.h"
#include "core/source/line_index.h"

namespace oplens::linter {
namespace {

/// `not grep` and its like say something about a tool's output, and nothing about the file.
bool expectsFailure(const ir::lit::Command& command) {
  return command.mustFail() && !command.call().empty() &&
         !llvm::is_contained({"grep", "FileCheck", "diff", "cmp", "test", "ls"}, command.call()[0]);
}

std::vector<Range> failingRanges(const ir::File& file, const ir::lit::Script& script) {
  std::vector<Range> failing;
  llvm::StringMap<SmallVector<Range, 1>> parts;
  for (const ir::Unit& unit : file.units()) {
    if (!unit.part.empty()) parts[llvm::sys::path::filename(unit.part)].push_back(unit.range);
  }
  for (const ir::lit::Command& command : script.commands()) {
    if (!expectsFailure(command)) continue;
    const size_t before = failing.size();
    for (const StringRef word : command.words) {
      llvm::append_range(failing, parts.lookup(llvm::sys::path::filename(word)));
    }
    if (failing.size() == before) return {Range::at(0, file.text().size())};
  }
  return failing;
}

std::vector<Range> linesOfExpectedErrors(const ir::File& file) {
  const std::vector<ir::lit::Expectation> expectations =
      ir::lit::readExpectations(file.text(), file.comments());
  if (expectations.empty()) return {};
  const LineIndex lines(file.text());
  std::vector<Range> expected;
  for (const ir::lit::Expectation& expectation : expectations) {
    if (!expectation.isError) continue;
    if (!expectation.line) {
      expected.push_back(file.unitAt(expectation.comment.begin).range);
    } else if (*expectation.line >= 0 && *expectation.line < lines.lineCount()) {
      expected.push_back(lines.lineRange(*expectation.line));
    }
  }
  llvm::sort(expected);
  return expected;
}

/// From the end of the range to the next token.
Range gapAfter(StringRef text, Range range) {
  ir::Lexer lexer(text);
  lexer.seek(range.end);
  ir::Token next = lexer.next();
  while (next.kind == ir::Tok::Comment) next = lexer.next();
  return {range.end, next.range.begin};
}

/// MLIR often points at another line than we do: the op's first, its parent's, or the next op's.
bool mayBeShownAt(const RangeSet& lines, const ir::Fault& fault, StringRef text) {
  const auto isThere = [&](const Note& note) { return lines.touches(note.range); };
  if (lines.touches(fault.range) || llvm::any_of(fault.notes, isThere)) return true;
  const ir::Op* op = fault.op;
  if (op == nullptr) return lines.touches(gapAfter(text, fault.range));
  const bool isParseError = op->isBroken || fault.kind == ir::FaultKind::OperandCount;
  const ir::Op* owner = op->parentOp();
  const bool endsBlock = op == op->parent->ops.back();
  return lines.touches(op->range) || (isParseError && lines.touches(gapAfter(text, op->range))) ||
         (endsBlock && owner != nullptr && lines.touches(owner->nameRange));
}

/// MLIR parses a whole unit before it verifies any of it.
bool isFoundByParser(const ir::Fault& fault) { return fault.op == nullptr || fault.op->isBroken; }

/// The parser lets a use wait for its definition until the end of the unit.
bool stopsParser(const ir::Fault& fault) {
  return isFoundByParser(fault) && fault.kind != ir::FaultKind::UndefinedValue;
}

/// Each function is verified on its own, up to its first error.
Range verifiedWith(const ir::Op& op, Range unit) {
  const ir::Op* outer = &op;
  while (outer != nullptr && outer->kind != ir::OpKind::Func) outer = outer->parentOp();
  return outer != nullptr ? outer->range : unit;
}

/// Whether MLIR never sees the fault, since it stops at the error that is expected on a line.
/// `cause` is the fault that we found there; without one, the parser may be what stops.
bool isUnreached(const ir::Fault& fault, Range line, const ir::Fault* cause, Range unit) {
  const bool isLater = fault.range.begin > line.end;
  if (cause == nullptr) return isLater;
  if (isFoundByParser(*cause)) return isLater || !stopsParser(fault);
  return isLater && !isFoundByParser(fault) && verifiedWith(*cause->op, unit).contains(fault.range);
}

}  // namespace

Announcements::Announcements(const ir::File& file, const ir::lit::Script& script)
    : file_(file), failing_(failingRanges(file, script)) {
  std::vector<Range> lines = linesOfExpectedErrors(file);
  std::vector<Range> afterLast;
  for (const Range line : llvm::reverse(lines)) {
    if (!afterLast.empty() && file.unitAt(line.begin).range.end == afterLast.back().end) continue;
    lastLines_.push_back(line);
    afterLast.push_back({line.begin, file.unitAt(line.begin).range.end});
  }
  expected_ = RangeSet(std::move(lines));
  afterLast_ = RangeSet(std::move(afterLast));
}

void Announcements::dropFrom(std::vector<ir::Fault>& faults) const {
  std::vector<ir::Fault> kept;
  auto lastLine = lastLines_.rbegin();
  for (ArrayRef<ir::Fault> rest = faults; !rest.empty();) {
    const ir::Unit& unit = file_.unitAt(rest.front().range.begin);
    const ArrayRef<ir::Fault> own = rest.take_while(
        [&](const ir::Fault& fault) { return &file_.unitAt(fault.range.begin) == &unit; });
    rest = rest.drop_front(own.size());
    while (lastLine != lastLines_.rend() && lastLine->begin < unit.range.begin) ++lastLine;
    const bool stops = lastLine != lastLines_.rend() && unit.range.contains(lastLine->begin);

    const RangeSet stop(stops ? std::vector{*lastLine} : std::vector<Range>());
    const ir::Fault* cause = llvm::find_if(own, [&](const ir::Fault& fault) {
      return stops && mayBeShownAt(stop, fault, file_.text());
    });
    if (cause == own.end()) cause = nullptr;
    for (const ir::Fault& fault : own) {
      if (failing_.touches(fault.range)) continue;
      if (!expected_.empty() && mayBeShownAt(expected_, fault, file_.text())) continue;
      if (!stops || !isUnreached(fault, *lastLine, cause, unit.range)) kept.push_back(fault);
    }
  }
  faults = std::move(kept);
}

}  // namespace oplens::linter
