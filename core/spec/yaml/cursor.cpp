#include "core/spec/yaml/cursor.h"

namespace oplens::yaml {

char Cursor::skipToToken() {
  // A fifth of a real spec is indentation.
  constexpr llvm::StringLiteral kIndent = "    ";
  StringRef rest = text_.substr(at_);
  while (!rest.empty()) {
    if (rest.consume_front(kIndent)) continue;
    if (rest.front() == '#') {
      at_ = Range::of(rest, text_).begin;
      takeComment();
      rest = text_.substr(at_);
    } else if (rest.front() == ' ' || llvm::isSpace(rest.front())) {
      rest = rest.drop_front();
    } else {
      break;
    }
  }
  at_ = Range::of(rest, text_).begin;
  return rest.empty() ? '\0' : rest.front();
}

}  // namespace oplens::yaml
