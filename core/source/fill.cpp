#include "core/source/fill.h"

#include <vector>

#include <llvm/ADT/StringExtras.h>

namespace oplens {

std::string filled(StringRef text, size_t width, size_t start, size_t indent) {
  std::vector<std::string> lines;
  for (const StringRef paragraph : llvm::split(text, '\n')) {
    lines.emplace_back();
    for (const StringRef word : llvm::split(paragraph, ' ')) {
      const size_t column = (lines.size() == 1 ? start : indent) + lines.back().size();
      if (!lines.back().empty() && column + 1 + word.size() > width) lines.emplace_back();
      lines.back() += (lines.back().empty() ? "" : " ") + word.str();
    }
  }
  return llvm::join(lines, "\n" + std::string(indent, ' '));
}

}  // namespace oplens
