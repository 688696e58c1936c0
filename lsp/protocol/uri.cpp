#include "lsp/protocol/uri.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {

std::optional<std::string> pathOfUri(StringRef uri) {
  if (!uri.consume_front_insensitive("file:")) return std::nullopt;
  if (uri.consume_front("//")) uri.consume_front_insensitive("localhost");
  if (!uri.starts_with("/")) return std::nullopt;
  uri = uri.take_front(uri.find_first_of("?#"));

  std::string path;
  while (!uri.empty()) {
    uint8_t byte = 0;
    const bool isEscape =
        uri.size() >= 3 && uri[0] == '%' && llvm::tryGetHexFromNibbles(uri[1], uri[2], byte);
    path += isEscape ? static_cast<char>(byte) : uri[0];
    uri = uri.drop_front(isEscape ? 3 : 1);
  }
  return path;
}

std::string uriOfPath(StringRef path) {
  std::string uri = "file://";
  for (const char c : path) {
    if (llvm::isAlnum(c) || StringRef("/-._~").contains(c)) {
      uri += c;
    } else {
      uri += "%" + llvm::toHex(StringRef(&c, 1));
    }
  }
  return uri;
}

}  // namespace oplens::lsp
