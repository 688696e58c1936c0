#include "core/source/line_hash.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

#include "core/source/text.h"

namespace oplens {

const std::string& LineHasher::hashAt(Offset offset) {
  if (!hash_.empty() && line_.touches(offset)) return hash_;
  line_ = lineAt(text_, offset);
  StringRef line = line_.in(text_);
  line.consume_front(kByteOrderMark);
  std::string ink = line.str();
  std::erase_if(ink, llvm::isSpace);
  hash_ = llvm::MD5::hash(llvm::arrayRefFromStringRef(ink)).digest().substr(0, 8).str();
  return hash_;
}

}  // namespace oplens
