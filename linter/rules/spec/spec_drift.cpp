#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/op/formula.h"
#include "core/spec/compare.h"
#include "core/spec/lower.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

std::string onOneLine(StringRef formula) {
  SmallVector<StringRef> words;
  llvm::SplitString(formula, words);
  return words.empty() ? "nothing" : llvm::join(words, " ");
}

void reportDifferences(const spec::Definition& definition, const op::StructuredOp& original,
                       StringRef path, Reporter& out) {
  const auto op = spec::lower(definition);
  if (!op) return;  // Its own fault is reported, and may be all that differs.
  for (const spec::Difference& difference : spec::compare(original, **op)) {
    // A body spans many lines of YAML; its first is enough to point at.
    Range where = difference.range.empty() ? definition.name.range : difference.range;
    for (const spec::Assignment& assignment : *definition.assignments) {
      if (assignment.value.range == where) where = assignment.target.range;
    }
    out.report(where, "'{0}' differs from {1} in {2}: here {3}, there {4}", original.name, path,
               difference.part, onOneLine(difference.after), onOneLine(difference.before));
  }
}

void checkSpecDrift(const SpecContext& context, Reporter& out) {
  const SpecSource* source = context.settings.source.get();
  if (!source) return;
  llvm::StringMap<const op::StructuredOp*> unmatched;
  for (const std::string& name : source->unreadableOps) unmatched[name] = nullptr;
  for (const auto& op : source->ops) unmatched[op->name] = op.get();
  const llvm::StringMap<const op::StructuredOp*> originals = unmatched;

  bool knowsAllNames = true;
  for (const spec::Definition& definition : context.file.definitions()) {
    if (definition.isLocal) continue;
    knowsAllNames &= static_cast<bool>(definition.name);
    if (!definition.name) continue;
    unmatched.erase(*definition.name);
    if (!originals.contains(*definition.name)) {
      out.report(definition.name.range, "'{0}' is not in {1}", *definition.name, source->path);
    } else if (const op::StructuredOp* original = originals.lookup(*definition.name)) {
      reportDifferences(definition, *original, source->path, out);
    }
  }
  for (const auto& op : source->ops) {
    if (!knowsAllNames || !unmatched.contains(op->name)) continue;
    out.report(Range(), "this file lacks an op of {0}: {1}", source->path, op::signatureOf(*op));
  }
}

constexpr Changed kWithSpecDrift(kRowSumExample, "fn_name: add", "fn_name: mul");

}  // namespace

extern const Rule kSpecDrift{
    .name = "spec-drift",
    .summary = "A spec no longer means what the `source:` of its configuration does.",
    .why =
        "The C++ ops are generated from the YAML, while Python builds IR from the source, so the "
        "two then disagree about one op. `oplens diff SOURCE SPEC` shows the same differences, and "
        "`oplens convert SOURCE` writes the spec afresh.",
    .bad = kWithSpecDrift.text(),
    .good = kRowSumExample,
    .exampleSource = kRowSumPython,
    .checkSpec = checkSpecDrift,
};

}  // namespace oplens::linter
