#include "core/rewrite/migrate.h"

#include <utility>

#include "core/rewrite/ir/checked.h"
#include "core/rewrite/ir/upgrades.h"
#include "core/rewrite/lit/named_ops.h"
#include "core/rewrite/lit/other_dialects.h"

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

/// Brings along what names the ops: checks, expectations and schedules. `result` holds the migrated
/// IR, to which `map` leads from `original`.
void followOps(const ir::File& original, const EditMap& map, Release to, Rewritten& result) {
  const StringRef text = result.text;
  const bool hasScript = text.contains("transform.") || text.contains("pdl");
  const ir::lit::Test test(text, ir::lit::WithoutRunLine::AssumeFileCheck);
  const bool isTest =
      !test.directives().empty() || !test.script().runLines().empty() || text.contains("expected-");
  if (!isTest && !hasScript && !text.contains("#dlti.")) return;
  const auto file = ir::File::parse(text, {to, original.options().dialects});
  const bool needsChanges = text != original.text() && (hasScript || !test.directives().empty());
  const OpChanges changes = needsChanges ? OpChanges(original, *file, map) : OpChanges();

  FollowUps followUps;
  migrateChecks(*file, test, changes, original.options().target, followUps);
  result.rewrittenChecks = followUps.edits.size();
  migrateTestComments(*file, test, followUps);
  if (hasScript) migrateSchedules(*file, changes, followUps);
  listChangesInOtherDialects(*file, followUps);

  llvm::sort(followUps.edits, [](const Edit& a, const Edit& b) { return a.range < b.range; });
  const EditMap moved(followUps.edits);
  for (Note& note : result.leftovers) {
    note.range = {moved.forward(note.range.begin), moved.forward(note.range.end)};
  }
  for (FollowUps::Leftover& leftover : followUps.leftovers) {
    result.leftovers.push_back(
        {leftover.range.shifted(moved.forward(leftover.anchor)), std::move(leftover.message)});
  }
  result.text = applyEdits(text, std::move(followUps.edits));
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
  for (const ir::Fault& fault : outcome->newFaults) {
    result.leftovers.push_back({fault.range, "not migrated: " + fault.message});
  }
  for (const ir::Fault& fault : file->faults()) {
    if (fault.kind != ir::FaultKind::SyntaxError) continue;
    result.leftovers.push_back({Range::at(map.forward(fault.range.begin)),
                                "not migrated, since it cannot be read: " + fault.message});
  }
  followOps(*file, map, to, result);
  llvm::stable_sort(result.leftovers,
                    [](const Note& a, const Note& b) { return a.range < b.range; });
  return result;
}

}  // namespace oplens::rewrite
