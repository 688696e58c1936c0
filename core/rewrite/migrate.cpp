#include "core/rewrite/migrate.h"

#include <utility>

#include "core/rewrite/ir/checked.h"
#include "core/rewrite/ir/stale_checks.h"
#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {
namespace {

/// Before LLVM 16 a strided layout was an affine map. The maps must follow where one of them may
/// meet a layout that was spelled with strides, or one that an op derives.
bool needsStridedLayouts(const ir::Unit& unit, Release to) {
  if (!Move{unit.release, to}.gains(Feature::StridedLayouts)) return false;
  bool needs = llvm::any_of(unit.spellings, [](const ir::Spelling& spelling) {
    return spelling.kind == ir::SpellingKind::OffsetAndStrides;
  });
  ir::walk(*unit.body, [&](const ir::Op& op) {
    needs |= op.kind == ir::OpKind::MemRefCollapseShape ||
             op.kind == ir::OpKind::MemRefExpandShape || op.kind == ir::OpKind::MemRefTranspose;
  });
  return needs;
}

void upgradeAll(Editor& editor, const CheckedFile& checked, Release to) {
  for (const ir::Unit& unit : editor.file().units()) {
    if (needsStridedLayouts(unit, to)) respellLayoutMaps(editor, unit);
    std::vector<ir::Spelling> spellings = unit.spellings;
    llvm::stable_sort(spellings, [](const ir::Spelling& a, const ir::Spelling& b) {
      return a.range.size() < b.range.size();
    });
    for (const ir::Spelling& spelling : spellings) respell(editor, spelling, to);
  }
  walkInnerFirst(editor.file(), [&](const ir::Op& op) {
    const ir::Fault* error = checked.errorOf(op);
    if (error != nullptr && error->kind == ir::FaultKind::SyntaxError) return;
    // An inferred release is the newest that fits, so the text may well be for `to` already.
    Release from = checked.releaseOf(op);
    if (from > to && op.fitting.contains(to)) from = to;
    upgradeOp(editor, op, {from, to});
  });
}

}  // namespace

Result<Rewritten> migrateIr(StringRef text, const ir::Options& options, Release to) {
  const auto file = ir::File::parse(text, options);
  const CheckedFile checked(*file);
  Editor editor(*file);
  upgradeAll(editor, checked, to);

  std::vector<Edit> edits = withLineBreaksOf(text, editor.take());
  const EditMap map(edits);
  Result<CheckedFile::Outcome> outcome = checked.apply(std::move(edits), {to, options.dialects});
  if (!outcome) return outcome.error();
  Rewritten result{.text = std::move(outcome->text)};
  result.leftovers = findStaleChecks(text, result.text, to);
  for (const ir::Fault& fault : outcome->newFaults) {
    result.leftovers.push_back({fault.range, "not migrated: " + fault.message});
  }
  for (const ir::Fault& fault : file->faults()) {
    if (fault.kind != ir::FaultKind::SyntaxError) continue;
    result.leftovers.push_back({Range::at(map.forward(fault.range.begin)),
                                "not migrated, since it cannot be read: " + fault.message});
  }
  llvm::stable_sort(result.leftovers,
                    [](const Note& a, const Note& b) { return a.range < b.range; });
  return result;
}

}  // namespace oplens::rewrite
