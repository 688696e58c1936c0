#include "formatter/off_regions.h"

#include <optional>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::formatter {

bool asks(StringRef comment, StringRef first, StringRef second) {
  const auto [word, rest] = llvm::getToken(comment.split("oplens:").second);
  return word == first && (second.empty() || llvm::getToken(rest).first.rtrim(",.;:") == second);
}

std::vector<Range> offRegions(StringRef text, ArrayRef<Range> comments) {
  std::vector<Range> regions;
  std::optional<Offset> offSince;
  for (const Range comment : comments) {
    if (!asks(comment.in(text), "fmt", offSince ? "on" : "off")) continue;
    const bool isAlone = startsItsLine(text, comment.begin);
    const Offset lineStart = lineAt(text, comment.begin).begin;
    if (!offSince) {
      offSince = isAlone ? comment.end + 1 : lineStart;
      continue;
    }
    const Offset end = isAlone ? lineStart - 1 : comment.end;
    if (*offSince <= end) regions.push_back({*offSince, end});
    offSince.reset();
  }
  if (offSince) regions.push_back({*offSince, static_cast<Offset>(text.size() + 1)});
  return regions;
}

}  // namespace oplens::formatter
