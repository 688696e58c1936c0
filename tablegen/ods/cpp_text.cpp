#include "tablegen/ods/cpp_text.h"

#include <llvm/ADT/StringExtras.h>

#include "tablegen/tokens.h"

namespace oplens::tablegen::ods {

std::string compact(StringRef code) {
  std::string text;
  while (!code.empty()) {
    if (code.consume_front("/*")) {
      code = code.split("*/").second;
    } else if (code.consume_front("//")) {
      code = code.split('\n').second;
    } else {
      if (!llvm::isSpace(code.front())) text += code.front();
      code = code.drop_front();
    }
  }
  return text;
}

StringRef unqualified(StringRef name) { return name.substr(name.rfind(':') + 1); }

SmallVector<StringRef, 4> splitOutsideBrackets(StringRef code, StringRef separator) {
  SmallVector<StringRef, 4> parts;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    depth += StringRef("([{").contains(code[i]) - StringRef(")]}").contains(code[i]);
    if (depth != 0 || i < start || !code.substr(i).starts_with(separator)) continue;
    parts.push_back(code.slice(start, i));
    start = i + separator.size();
  }
  if (!code.empty()) parts.push_back(code.substr(start));
  return parts;
}

std::optional<StringRef> takeBracketed(StringRef& code, char opener) {
  constexpr StringRef kPairs = "()<>{}";
  const char closer = kPairs[kPairs.find(opener) + 1];
  if (code.empty() || code.front() != opener) return std::nullopt;
  int depth = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    depth += (code[i] == opener) - (code[i] == closer);
    if (depth != 0) continue;
    const StringRef inner = code.slice(1, i);
    code = code.drop_front(i + 1);
    return inner;
  }
  return std::nullopt;
}

std::optional<Call> takeCall(StringRef& code) {
  Call call{code.take_while([](char c) { return isWordCharacter(c) || c == ':'; })};
  StringRef rest = code.drop_front(call.name.size());
  call.type = takeBracketed(rest, '<').value_or("");
  const std::optional<StringRef> arguments = takeBracketed(rest, '(');
  if (!arguments) return std::nullopt;
  call.arguments = *arguments;
  code = rest;
  return call;
}

std::string asMethodCalls(StringRef code) {
  StringRef rest = code;
  const std::optional<Call> call = takeCall(rest);
  if (!call) return code.str();
  if (call->name.empty()) return asMethodCalls(call->arguments) + rest.str();
  const StringRef name = unqualified(call->name);
  if (!llvm::is_contained(
          {"isa", "isa_and_nonnull", "isa_and_present", "cast", "dyn_cast", "getElementTypeOrSelf"},
          name)) {
    return code.str();
  }
  return formatted("{0}.{1}<{2}>(){3}", asMethodCalls(call->arguments), name, call->type, rest);
}

}  // namespace oplens::tablegen::ods
