#include "lsp/evaluate/target.h"

#include <llvm/ADT/StringMap.h>

#include "core/exec/entries.h"
#include "core/source/text.h"

namespace oplens::lsp {
namespace {

/// The name of the entry that holds or follows a place; empty if none does.
std::string entryNameAt(ArrayRef<Evaluable> entries, Offset offset) {
  const auto* found = llvm::partition_point(
      entries, [&](const Evaluable& entry) { return entry.range.end <= offset; });
  return found == entries.end() ? "" : found->name;
}

}  // namespace

std::vector<Target> targetsOf(StringRef text, const Analysis& analysis, Target::Kind kind) {
  std::vector<Evaluable> entries = analysis.entries();
  llvm::sort(entries, [](const Evaluable& a, const Evaluable& b) { return a.range < b.range; });

  std::vector<Target> targets;
  llvm::StringMap<unsigned> counts;
  const auto add = [&](const std::string& name, Range range, Range anchor) {
    targets.push_back({kind, name, counts[name]++, range, anchor});
  };
  if (kind == Target::Kind::Entry) {
    for (const Evaluable& entry : entries) add(entry.name, entry.range, entry.nameRange);
  } else if (kind == Target::Kind::Op) {
    for (const Evaluable& op : analysis.structuredOps()) {
      const std::string owner = entryNameAt(entries, op.range.begin);
      add(owner.empty() ? op.name : op.name + " in " + owner, op.range, op.nameRange);
    }
  } else {
    for (const exec::RunComment& comment : exec::runComments(text, analysis.comments(), {})) {
      const Offset begin = comment.range.begin;
      add(entryNameAt(entries, begin), comment.range, {begin, lineAt(text, begin).end});
    }
  }
  return targets;
}

}  // namespace oplens::lsp
