#include "core/source/text.h"

#include <array>
#include <numeric>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace oplens {
namespace {

Offset lineStart(StringRef text, Offset offset) {
  return static_cast<Offset>(text.take_front(offset).find_last_of("\r\n") + 1);
}

}  // namespace

unsigned characterBytes(StringRef text) {
  return llvm::isLegalUTF8Sequence(text.bytes_begin(), text.bytes_end()) != 0
             ? llvm::getNumBytesForUTF8(text.front())
             : 1;
}

Range lineAt(StringRef text, Offset offset) {
  if (offset > 0 && text.substr(offset - 1).starts_with("\r\n")) --offset;
  const size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  return {lineStart(text, offset), static_cast<Offset>(end)};
}

Range wholeLines(StringRef text, Range range) {
  Offset end = lineAt(text, range.empty() ? range.end : range.end - 1).end;
  if (text.substr(end).starts_with("\r")) ++end;
  if (text.substr(end).starts_with("\n")) ++end;
  return {lineAt(text, range.begin).begin, end};
}

StringRef indentAt(StringRef text, Offset offset) {
  return text.substr(lineStart(text, offset)).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

bool startsItsLine(StringRef text, Offset offset) {
  const StringRef before = text.take_front(offset).rtrim(" \t");
  return before.empty() || before == kByteOrderMark || before.back() == '\n' ||
         before.back() == '\r';
}

StringRef lineBreakOf(StringRef text) {
  const size_t feed = text.find('\n');
  return feed != StringRef::npos && text.take_front(feed).ends_with("\r") ? "\r\n" : "\n";
}

std::string withLineBreaks(StringRef text, StringRef lineBreak) {
  std::string result;
  result.reserve(text.size());
  for (size_t feed = text.find('\n'); feed != StringRef::npos; feed = text.find('\n')) {
    StringRef line = text.take_front(feed);
    line.consume_back("\r");
    result += line;
    result += lineBreak;
    text = text.drop_front(feed + 1);
  }
  result += text;
  return result;
}

// LLVM's edit_distance counts a swap as two edits, and swaps are the commonest typo.
unsigned typoDistance(StringRef a, StringRef b) {
  std::array<SmallVector<unsigned, 48>, 3> rows;
  for (auto& row : rows) row.resize(b.size() + 1);
  std::iota(rows[0].begin(), rows[0].end(), 0U);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const unsigned replace = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3].back();
}

std::optional<StringRef> nearMatch(StringRef word, ArrayRef<StringRef> candidates,
                                   std::optional<unsigned> maxEdits) {
  // The distance is quadratic in the length, and nobody typed a word this long.
  constexpr size_t kLongestWord = 128;
  if (word.size() > kLongestWord) return std::nullopt;

  const std::string folded = word.lower();
  unsigned nearest = maxEdits.value_or(word.size() <= 4 ? 1 : 2);
  std::optional<StringRef> match;
  bool tied = false;
  for (const StringRef candidate : candidates) {
    const size_t gap =
        std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size());
    if (gap > nearest || candidate == word || candidate == match) continue;
    const unsigned distance = typoDistance(folded, candidate.lower());
    if (distance > nearest) continue;
    tied = match && distance == nearest;
    match = candidate;
    nearest = distance;
  }
  return tied ? std::nullopt : match;
}

std::string unknownName(StringRef noun, StringRef word, ArrayRef<StringRef> candidates) {
  std::string message = formatted("unknown {0} '{1}'", noun, word);
  if (const auto match = nearMatch(word, candidates)) {
    message += formatted("; did you mean '{0}'?", *match);
  }
  return message;
}

std::string printable(StringRef text) {
  std::string shown;
  while (!text.empty()) {
    const StringRef character = text.take_front(characterBytes(text));
    // U+0080 to U+009F are controls too, and some terminals obey them.
    const bool isControl =
        character.size() == 1 ? !llvm::isPrint(character.front()) : character < "\xC2\xA0";
    if (isControl) {
      for (const char byte : character) shown += "\\x" + llvm::toHex(StringRef(&byte, 1));
    } else {
      shown += character;
    }
    text = text.drop_front(character.size());
  }
  return shown;
}

std::string counted(size_t count, StringRef noun, StringRef plural) {
  if (count == 1) return "1 " + noun.str();
  return std::to_string(count) + " " + (plural.empty() ? noun.str() + "s" : plural.str());
}

std::string quotedList(ArrayRef<StringRef> items, StringRef conjunction) {
  std::string list;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : " " + conjunction.str() + " ";
    list += "'" + items[i].str() + "'";
  }
  return list;
}

}  // namespace oplens
