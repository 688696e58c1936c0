#include "core/ir/parse/releases.h"

#include <utility>
#include <vector>

#include "core/types/feature.h"

namespace oplens::ir {
namespace {

constexpr StringRef kSpellingWords[] = {
#define OPLENS_SPELLING(id, words) words,
#include "core/ir/spellings.def"
};

std::string advice(const Op& op, Release release, const Options& options) {
  if (op.definition == nullptr) return "";
  if (const OpDefinition* other = options.dialects->findInRelease(*op.definition, release)) {
    return other == op.definition ? "" : formatted("; use '{0}'", other->name);
  }
  const op::BuiltinOp* builtin = op.definition->builtin;
  const bool wasDropped = builtin != nullptr && builtin->releases.newest() < release;
  if (!wasDropped || !builtin->replacement || builtin->replacement->advice.empty()) return "";
  return "; use " + builtin->replacement->advice.str();
}

void reportName(Cursor& in, const Op& op, Release release, const Options& options) {
  const StringRef written = op.nameRange.in(in.text()).trim('"');
  in.report(&op, FaultKind::OpNotInRelease, op.nameRange,
            formatted("'{0}' is in {1}, not in {2}{3}", written, op.fitting.describe(),
                      describe(release), advice(op, release, options)))
      .acceptedBy = op.fitting;
}

void reportSpelling(Cursor& in, const Spelling& spelling, Release release) {
  const Range range = spelling.range.empty() ? spelling.op->nameRange : spelling.range;
  Fault& fault = in.report(spelling.op, FaultKind::SyntaxNotInRelease, range,
                           formatted("{0} is read by {1}, not by {2}",
                                     kSpellingWords[static_cast<size_t>(spelling.kind)],
                                     spelling.releases.describe(), describe(release)));
  fault.acceptedBy = spelling.releases;
  fault.spelling = spelling;
}

/// Takes away the unnamed values that an op was given and that its release does not have: the
/// result of `memref.assume_alignment`, and the argument for the output of a short `linalg.map`.
void dropNewerValues(Op& op) {
  if (op.kind == OpKind::MemRefAssumeAlignment &&
      !has(op.release, Feature::AssumeAlignmentHasResult) && !op.isGenericForm &&
      !op.results.empty() && op.results.front().nameRange.empty()) {
    op.results = {};
  }
  if (op.kind != OpKind::LinalgMap || has(op.release, Feature::MapHasOutputArgument) ||
      op.regions.empty())
    return;
  for (Block* block : op.regions.front().blocks) {
    if (!block->arguments.empty() && block->arguments.back().nameRange.empty()) {
      block->arguments = block->arguments.drop_back();
    }
  }
}

void settleOps(Cursor& in, ArrayRef<Op*> ops, ArrayRef<ReleaseSet> fittingByName,
               const Options& options) {
  const Unit& unit = in.unit();
  for (const auto [op, byName] : llvm::zip_equal(ops, fittingByName)) {
    const ReleaseSet fitting = std::exchange(op->fitting, byName);
    op->release = !unit.fitting.empty() ? unit.release
                                        : (fitting.empty() ? op->fitting : fitting).preferred();
    if (!op->fitting.contains(op->release)) {
      reportName(in, *op, op->release, options);
    } else if (!options.target && op->fitting.newest() < kNewestRelease &&
               op->name.starts_with("linalg.")) {
      reportName(in, *op, kNewestRelease, options);
    }
    op->fitting = fitting;
    dropNewerValues(*op);
    if (op->kind == OpKind::LinalgNamed) op->model = op->definition->modelIn(op->release);
  }
}

}  // namespace

void settleReleases(Cursor& in, const ReadOps& read, const Options& options) {
  Unit& unit = in.unit();
  unit.fitting = read.fitting;
  for (const Spelling& spelling : unit.spellings) unit.fitting &= spelling.releases;
  if (options.target) unit.fitting = ReleaseSet::only(*options.target);
  unit.release = unit.fitting.preferred();

  // The usual case, which spares a large file a pass over ops that have long left the cache.
  const bool isAsRead = (unit.fitting & read.fitting).contains(kNewestRelease);
  std::vector<ReleaseSet> fittingByName;
  if (!isAsRead) {
    for (const Op* op : read.ops) fittingByName.push_back(op->fitting);
  }
  for (const Spelling& spelling : unit.spellings) {
    // It is one of the unit's ops, and const only to those who read the finished file.
    if (spelling.op != nullptr) const_cast<Op*>(spelling.op)->fitting &= spelling.releases;
  }
  if (!isAsRead) settleOps(in, read.ops, fittingByName, options);

  for (const Spelling& spelling : unit.spellings) {
    if (spelling.op == nullptr && unit.fitting.empty()) continue;
    const Release release = spelling.op != nullptr ? spelling.op->release : unit.release;
    if (!spelling.releases.contains(release)) reportSpelling(in, spelling, release);
  }
}

}  // namespace oplens::ir
