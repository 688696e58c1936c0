#include "tablegen/tokens.h"

#include <algorithm>
#include <string_view>

#include <llvm/ADT/StringExtras.h>

namespace oplens::tablegen {
namespace {

/// Block comments nest.
size_t blockCommentSize(StringRef text) {
  size_t size = 2;
  for (unsigned depth = 1; depth > 0 && size < text.size(); ++size) {
    const StringRef pair = text.substr(size, 2);
    if (pair != "/*" && pair != "*/") continue;
    depth += pair == "/*" ? 1 : -1;
    ++size;
  }
  return size;
}

size_t tokenSize(StringRef text) {
  if (text.starts_with("[{")) return std::min(std::string_view(text).find("}]"), text.size()) + 2;
  if (!text.starts_with("\"")) return std::max<size_t>(text.take_while(isWordCharacter).size(), 1);
  size_t close = 1;
  while (close < text.size() && text[close] != '"' && text[close] != '\n') {
    close += text[close] == '\\' ? 2 : 1;
  }
  return close + 1;
}

}  // namespace

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

StringRef takeToken(StringRef& text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*"); text = text.ltrim()) {
    text = text.substr(text[1] == '/' ? text.find('\n') : blockCommentSize(text));
  }
  const StringRef token = text.take_front(tokenSize(text));
  text = text.drop_front(token.size());
  return token;
}

std::vector<StringRef> tokensOf(StringRef text) {
  std::vector<StringRef> tokens;
  for (StringRef token = takeToken(text); !token.empty(); token = takeToken(text)) {
    tokens.push_back(token);
  }
  return tokens;
}

}  // namespace oplens::tablegen
