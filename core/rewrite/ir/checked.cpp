#include "core/rewrite/ir/checked.h"

#include <map>
#include <utility>

#include "core/ir/verify/verify.h"
#include "core/source/text.h"

namespace oplens::rewrite {
namespace {

using ir::FaultKind;

/// No change of release brings one of these about; a wrong edit does.
bool showsDamage(const ir::Fault& fault) {
  return llvm::is_contained(
      {FaultKind::SyntaxError, FaultKind::UndefinedAlias, FaultKind::UndefinedValue,
       FaultKind::Redefinition, FaultKind::UseTypeMismatch},
      fault.kind);
}

void walkBlockInnerFirst(const ir::Block& block, function_ref<void(const ir::Op&)> visit) {
  for (const ir::Op* op : block.ops) {
    for (const ir::Region& region : op->regions) {
      for (const ir::Block* inner : region.blocks) walkBlockInnerFirst(*inner, visit);
    }
    visit(*op);
  }
}

bool isEdited(ArrayRef<Edit> edits, Range range) {
  const Edit* next =
      llvm::partition_point(edits, [&](const Edit& edit) { return edit.range.end < range.begin; });
  return next != edits.end() && next->range.touches(range);
}

}  // namespace

bool isReleaseFault(const ir::Fault& fault) {
  return fault.kind == FaultKind::OpNotInRelease || fault.kind == FaultKind::SyntaxNotInRelease;
}

Release nearest(ReleaseSet releases, Release release) {
  const ReleaseSet older = releases & ReleaseSet::until(release);
  return !older.empty() ? older.newest() : releases.empty() ? release : releases.oldest();
}

void walkInnerFirst(const ir::File& file, function_ref<void(const ir::Op&)> visit) {
  for (const ir::Unit& unit : file.units()) walkBlockInnerFirst(*unit.body, visit);
}

CheckedFile::CheckedFile(const ir::File& file) : file_(file), faults_(ir::verify(file)) {
  for (const ir::Fault& fault : faults_) faultByOp_.try_emplace(fault.op, &fault);
}

bool CheckedFile::isError(const ir::Fault& fault) const {
  return !isReleaseFault(fault) && !ir::isTolerated(file_, fault);
}

Release CheckedFile::releaseOf(const ir::Op& op) const {
  const ir::Fault* fault = faultByOp_.lookup(&op);
  if (fault != nullptr && !isReleaseFault(*fault) && ir::isTolerated(file_, *fault)) {
    return fault->acceptedBy.newest();
  }
  return nearest(op.fitting, op.release);
}

const ir::Fault* CheckedFile::errorOf(const ir::Op& op) const {
  const ir::Fault* fault = faultByOp_.lookup(&op);
  return fault != nullptr && isError(*fault) ? fault : nullptr;
}

Result<CheckedFile::Outcome> CheckedFile::apply(std::vector<Edit> edits,
                                                const ir::Options& options) const {
  const EditMap map(edits);
  Outcome outcome{applyEdits(file_.text(), edits), {}};
  const auto result = ir::File::parse(outcome.text, options);
  if (result->comments().size() != file_.comments().size()) {
    return Problem{Range::at(edits.empty() ? 0 : edits[0].range.begin),
                   "the rewrite would lose a comment"};
  }
  const auto keyOf = [&](FaultKind kind, Offset offset) {
    return std::pair(&file_.unitAt(offset), kind);
  };
  std::map<std::pair<const ir::Unit*, FaultKind>, unsigned> oldCounts;
  for (const ir::Fault& fault : faults_) {
    if (isError(fault)) ++oldCounts[keyOf(fault.kind, fault.range.begin)];
  }
  for (ir::Fault& fault : ir::verify(*result)) {
    const Offset origin = map.backward(fault.range.begin);
    if (ir::isTolerated(*result, fault)) continue;
    if (unsigned& count = oldCounts[keyOf(fault.kind, origin)]; count > 0) {
      --count;
      continue;
    }
    const ir::Unit& unit = file_.unitAt(origin);
    if (showsDamage(fault) && !unit.hasSyntaxErrors && isEdited(edits, unit.range)) {
      return Problem{Range::at(origin), "the rewrite would cause an error: " + fault.message};
    }
    fault.op = nullptr;
    outcome.newFaults.push_back(std::move(fault));
  }
  return outcome;
}

EditMap::EditMap(ArrayRef<Edit> edits) {
  for (const Edit& edit : edits) {
    const Offset begin = before_.empty()
                             ? edit.range.begin
                             : after_.back().end + (edit.range.begin - before_.back().end);
    before_.push_back(edit.range);
    after_.push_back(Range::at(begin, edit.text.size()));
  }
}

Offset EditMap::translate(ArrayRef<Range> from, ArrayRef<Range> to, Offset offset) {
  const size_t count =
      llvm::partition_point(from, [&](Range range) { return range.begin <= offset; }) -
      from.begin();
  if (count == 0) return offset;
  const Range last = from[count - 1];
  return offset < last.end ? to[count - 1].begin : to[count - 1].end + (offset - last.end);
}

Offset EditMap::forward(Offset offset) const { return translate(before_, after_, offset); }
Offset EditMap::backward(Offset offset) const { return translate(after_, before_, offset); }

std::vector<Edit> withLineBreaksOf(StringRef text, std::vector<Edit> edits) {
  const StringRef lineBreak = lineBreakOf(text);
  for (Edit& edit : edits) edit.text = withLineBreaks(edit.text, lineBreak);
  return edits;
}

}  // namespace oplens::rewrite
