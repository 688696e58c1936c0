#include "lsp/protocol/json.h"

#include <string_view>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::lsp {
namespace {

[[noreturn]] void refuse(StringRef path, StringRef expected) {
  const std::string what = path.empty() ? "an item" : formatted("'{0}'", path);
  throw RequestError(ErrorCode::InvalidParams, formatted("{0} must be {1}", what, expected));
}

/// The UTF-16 unit of a `\u` escape that opens the text; 0 if none does.
unsigned escapedUnit(StringRef text) {
  unsigned unit = 0;
  return text.consume_front("\\u") && !text.take_front(4).getAsInteger(16, unit) ? unit : 0;
}

std::string withWholeCharacters(StringRef text) {
  constexpr size_t kEscapeBytes = 6;
  const auto isHigh = [](unsigned unit) { return 0xD800 <= unit && unit < 0xDC00; };
  const auto isLow = [](unsigned unit) { return 0xDC00 <= unit && unit < 0xE000; };
  std::string mended;
  for (size_t length = 0; !text.empty(); text = text.substr(length)) {
    const unsigned unit = escapedUnit(text);
    if (isHigh(unit) && isLow(escapedUnit(text.substr(kEscapeBytes)))) {
      length = 2 * kEscapeBytes;
      mended += text.take_front(length);
    } else if (isHigh(unit) || isLow(unit)) {
      length = kEscapeBytes;
      mended += "\\uFFFD";
    } else {
      length = text.starts_with("\\\\") ? 2 : characterBytes(text);
      const bool isStray = length == 1 && !llvm::isASCII(text.front());
      mended += isStray ? "\x7F" : text.take_front(length);
    }
  }
  return mended;
}

}  // namespace

std::optional<Json> parseJson(StringRef text) {
  const auto parse = [](StringRef json) {
    return Json::parse(json.begin(), json.end(), nullptr, /*allow_exceptions=*/false);
  };
  Json value = parse(text);
  if (value.is_discarded()) value = parse(withWholeCharacters(text));
  if (value.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(value));
}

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
