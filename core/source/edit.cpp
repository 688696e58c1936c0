#include "core/source/edit.h"

#include <cassert>

namespace oplens {

std::string applyEdits(StringRef text, std::vector<Edit> edits) {
  llvm::stable_sort(edits, [](const Edit& a, const Edit& b) { return a.range < b.range; });
  std::string result;
  result.reserve(text.size());
  Offset copied = 0;
  for (const Edit& edit : edits) {
    assert(edit.range.begin >= copied && "edits overlap");
    result += text.slice(copied, edit.range.begin);
    result += edit.text;
    copied = edit.range.end;
  }
  result += text.substr(copied);
  return result;
}

}  // namespace oplens
