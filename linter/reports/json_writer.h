// Shorthands for LLVM's JSON stream, which keeps keys in the order that they are written.
#pragma once

#include <string>

#include <llvm/Support/JSON.h>

#include "core/source/basics.h"

namespace oplens::linter {

/// Users' text can hold bytes that are not UTF-8, which become U+FFFD.
inline llvm::json::Value jsonString(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// One object, whose members `write` adds.
inline std::string jsonObject(function_ref<void(llvm::json::OStream&)> write) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out);
  json.object([&] { write(json); });
  return text;
}

/// `"key": [{...}, ...]`, where `write` adds the members for an item.
template <typename Items, typename Write>
void writeObjects(llvm::json::OStream& json, StringRef key, const Items& items,
                  const Write& write) {
  json.attributeArray(key, [&] {
    for (const auto& item : items) json.object([&] { write(item); });
  });
}

}  // namespace oplens::linter
