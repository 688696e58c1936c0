#include "lsp/features/ranking.h"

#include <array>
#include <iterator>
#include <utility>

namespace oplens::lsp {

bool hasLettersOf(StringRef name, StringRef query) {
  size_t from = 0;
  for (const char letter : query) {
    const size_t at = name.find_insensitive(letter, from);
    if (at == StringRef::npos) return false;
    from = at + 1;
  }
  return true;
}

Completions ranked(Completions found, StringRef text, Offset cursor) {
  constexpr size_t kMaxItems = 1000;
  enum Match : uint8_t { Whole, Prefix, Letters, None };
  const StringRef word = found.replaced.in(text);
  const StringRef typed = text.slice(found.replaced.begin, cursor);
  const auto matchOf = [&](StringRef label) {
    if (label == word) return Whole;
    if (label.starts_with(typed)) return Prefix;
    return hasLettersOf(label, typed) ? Letters : None;
  };

  std::array<std::vector<Completion>, None + 1> byMatch;
  for (Completion& item : found.items) {
    byMatch[found.isWordWhole ? Prefix : matchOf(item.label)].push_back(std::move(item));
  }
  const bool showsAll = found.isWordWhole || (!byMatch[Whole].empty() && typed == word);
  if (!showsAll) byMatch[None].clear();
  found.isWordWhole = showsAll;
  found.items.clear();
  for (std::vector<Completion>& items : byMatch) llvm::move(items, std::back_inserter(found.items));
  found.isCut |= found.items.size() > kMaxItems;
  if (found.items.size() > kMaxItems) found.items.resize(kMaxItems);
  return found;
}

}  // namespace oplens::lsp
