#include <utility>

#include <llvm/ADT/StringMap.h>

#include "lsp/features/ranking.h"
#include "lsp/ir/completion/suggestions.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

/// A dump can have types and constants of megabytes.
std::string asDetail(StringRef text) {
  constexpr size_t kMaxDetailBytes = 120;
  return text.size() <= kMaxDetailBytes ? text.str() : "";
}

}  // namespace

Completions suggestValues(const CompletionPlace& place) {
  Completions found{place.word};
  const Statement& statement = place.statement;
  const bool isDefinition = place.startsStatement || place.isInLabel() || statement.op == nullptr ||
                            statement.has(ir::Trait::FunctionLike) ||
                            place.restOfLine().starts_with("=");
  if (isDefinition) return found;

  // Values of one type fare alike, so one of each is tried. Failing that, a structured op wants a
  // tensor or a memref.
  llvm::StringMap<std::pair<Fit, bool>> fits;
  for (const Type type : place.scope.types) {
    const StringRef name = place.scope.nearestOfType(type.str(), 1).front();
    fits[type.str()] = {place.fitWith(name).value_or(Fit::Unreadable),
                        type.isShaped() && statement.has(ir::Trait::Structured)};
  }
  for (const Scope::VisibleValue& value : place.scope.values) {
    found.items.push_back(
        {value.name, CompletionKind::Variable, value.type ? asDetail(value.type.str()) : ""});
  }
  llvm::stable_sort(found.items, [&](const Completion& a, const Completion& b) {
    return fits.lookup(a.detail) > fits.lookup(b.detail);
  });
  // A name that fits no value is a snippet's placeholder, unless the op may be defining it.
  found.isWordWhole = place.written().starts_with("%") && statement.op->isBroken &&
                      statement.definition() != nullptr &&
                      (statement.definition()->regions.empty() || !statement.op->regions.empty()) &&
                      llvm::none_of(found.items, [&](const Completion& item) {
                        return hasLettersOf(item.label, place.written());
                      });
  return found;
}

Suggestions suggestBlocks(const CompletionPlace& place) {
  Suggestions items;
  for (const StringRef label : place.scope.labels) {
    items.push_back({label.str(), CompletionKind::Reference});
  }
  return items;
}

Suggestions suggestSymbols(const CompletionPlace& place) {
  Suggestions items;
  if (place.statement.has(ir::Trait::Symbol) && place.statement.open.empty()) return items;
  for (const ir::Op* op : place.scope.symbols) {
    const Type type = op->attr("function_type").asType();
    items.push_back({symbolReference(place.file, *op), CompletionKind::Function,
                     asDetail(type ? type.str() : op->name)});
  }
  return items;
}

Suggestions suggestAliases(const CompletionPlace& place, char sigil) {
  Suggestions items;
  const StringRef text = place.file.text();
  for (const ir::AliasDef& alias : place.unit.aliases) {
    if (text[alias.nameRange.begin] != sigil || alias.range.end >= place.word.begin) continue;
    items.push_back({alias.nameRange.in(text).str(), CompletionKind::Constant,
                     asDetail(alias.valueRange.in(text))});
  }
  return items;
}

}  // namespace oplens::lsp
