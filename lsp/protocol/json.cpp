#include "lsp/protocol/json.h"

#include <string_view>

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {
namespace {

[[noreturn]] void refuse(StringRef path, StringRef expected) {
  const std::string what = path.empty() ? "an item" : formatted("'{0}'", path);
  throw RequestError(ErrorCode::InvalidParams, formatted("{0} must be {1}", what, expected));
}

}  // namespace

const Json& lookUp(const Json& object, StringRef path) {
  static const Json absent;
  const Json* value = &object;
  for (const StringRef key : llvm::split(path, '.')) {
    if (key.empty()) continue;
    const auto found = value->find(std::string_view(key));
    if (found == value->end()) return absent;
    value = &*found;
  }
  return *value;
}

bool lists(const Json& object, StringRef path, StringRef word) {
  const Json& items = lookUp(object, path);
  return items.is_array() && llvm::find(items, Json(word.str())) != items.end();
}

const std::string& stringAt(const Json& object, StringRef path) {
  const Json& value = lookUp(object, path);
  if (!value.is_string()) refuse(path, "a string");
  return value.get_ref<const std::string&>();
}

int64_t integerAt(const Json& object, StringRef path) {
  const Json& value = lookUp(object, path);
  if (!value.is_number_integer()) refuse(path, "an integer");
  return value.get<int64_t>();
}

const Json::array_t& arrayAt(const Json& object, StringRef path) {
  const Json& value = lookUp(object, path);
  if (!value.is_array()) refuse(path, "an array");
  return value.get_ref<const Json::array_t&>();
}

const Json::array_t& optionalArrayAt(const Json& object, StringRef path) {
  static const Json::array_t none;
  return lookUp(object, path).is_null() ? none : arrayAt(object, path);
}

}  // namespace oplens::lsp
