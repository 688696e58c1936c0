#include <utility>

#include <llvm/ADT/StringMap.h>

#include "core/op/formula.h"
#include "lsp/features/ranking.h"
#include "lsp/ir/completion/op_snippet.h"
#include "lsp/ir/completion/suggestions.h"

namespace oplens::lsp {
namespace {

Completion opItem(const ir::OpDefinition& op, StringRef name, Release release) {
  Completion item{.label = name.str(), .kind = CompletionKind::Function};
  item.documentation.paragraph(op.docs.summary);
  if (const op::StructuredOp* model = op.modelIn(release)) {
    item.documentation.code(op::formulaOf(*model), kFormulaLanguage);
  }
  return item;
}

/// Each op of the release, under each name that it may have at the place.
std::vector<std::pair<StringRef, const ir::OpDefinition*>> opsAt(const CompletionPlace& place) {
  const ir::DialectSet& dialects = place.file.dialects();
  std::vector<const ir::OpDefinition*> ops = dialects.ops();
  const StringRef dialect = ir::dialectOf(place.written());
  if (place.written().contains('.') && llvm::is_contained(dialects.loadableDialects(), dialect)) {
    llvm::append_range(ops, dialects.ops(dialect));
  }
  const ir::Op* owner = place.scope.owner();
  const StringRef implied =
      owner != nullptr && owner->definition != nullptr ? owner->definition->defaultDialect : "";
  std::vector<std::pair<StringRef, const ir::OpDefinition*>> named;
  for (const ir::OpDefinition* op : ops) {
    if (!op->releases.contains(place.unit.release) || op->has(ir::Trait::GenericOnly)) continue;
    if (ir::dialectOf(op->name) == implied) named.emplace_back(op->name.split('.').second, op);
    named.emplace_back(op->name, op);
  }
  // A constant is sound anywhere, so it comes first while nothing is typed.
  if (place.word.empty()) {
    llvm::stable_sort(named, [](const auto& a, const auto& b) {
      const auto key = [](const auto& each) {
        return std::pair(!each.second->has(ir::Trait::ConstantLike), each.second->name);
      };
      return key(a) < key(b);
    });
  }
  return named;
}

/// Nothing can follow a terminator.
bool followsTerminator(const CompletionPlace& place) {
  return place.startsStatement && place.statement.has(ir::Trait::Terminator);
}

}  // namespace

Completions suggestOps(const CompletionPlace& place, StringRef typed) {
  const StringRef word = place.written();
  const ir::Op* written = word.empty() ? nullptr : place.file.opAt(place.word.begin + 1);
  if (written != nullptr && written->nameRange != place.word) written = nullptr;
  const bool isSound = written != nullptr && !written->isBroken;
  const bool hasOperands =
      !place.restOfLine().empty() ||
      (isSound && written->definition != nullptr && written->range.end > place.word.end);
  Completions found{place.word};
  if ((hasOperands && written == nullptr) || (word.empty() && followsTerminator(place)))
    return found;

  // An op of an unknown dialect is right as it is.
  const bool isForeign = isSound && written->definition == nullptr && word.contains('.');
  llvm::StringMap<const ir::OpDefinition*> definitions;
  for (const auto& [name, op] : opsAt(place)) {
    if (isForeign ? !name.starts_with(word) : !hasLettersOf(name, typed)) continue;
    if (definitions.try_emplace(name, op).second) found.items.push_back({.label = name.str()});
  }
  found = ranked(std::move(found), place.file.text(), place.word.begin + typed.size());

  const OpSite site{place.file, place.unit, place.scope,
                    place.startsStatement ? 0 : place.statement.namedResults()};
  OpSnippets snippets(site);
  for (Completion& item : found.items) {
    const ir::OpDefinition& op = *definitions.lookup(item.label);
    item = opItem(op, item.label, place.unit.release);
    if (!hasOperands) item.snippet = snippets.of(op, item.label);
  }
  for (const std::string& dialect : place.file.dialects().loadableDialects()) {
    if (!word.empty() && StringRef(dialect).starts_with(word) && !hasOperands) {
      found.items.push_back({dialect + ".", CompletionKind::Keyword, "dialect"});
    }
  }
  // More letters bring other ops, or the ops of a dialect that is not loaded yet.
  found.isCut = true;
  return found;
}

Suggestions suggestPayloads(const CompletionPlace& place) {
  Suggestions items;
  for (const ir::OpDefinition* op : place.file.dialects().ops()) {
    if (op->has(ir::Trait::Elementwise) && op->releases.contains(place.unit.release)) {
      items.push_back(opItem(*op, op->name, place.unit.release));
    }
  }
  return items;
}

}  // namespace oplens::lsp
