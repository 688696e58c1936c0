#include "lsp/features/ranking.h"

#include <array>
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
  for (Completion& item : found.items) byMatch[matchOf(item.label)].push_back(std::move(item));
  found.isWordWhole |= !byMatch[Whole].empty() && typed == word;
  found.isCut = found.items.size() > kMaxItems;
  found.items.clear();
  for (std::vector<Completion>& items : byMatch) {
    for (Completion& item : items) {
      if (found.items.size() < kMaxItems) found.items.push_back(std::move(item));
    }
  }
  return found;
}

}  // namespace oplens::lsp
