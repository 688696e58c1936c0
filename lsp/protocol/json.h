#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include <nlohmann/json.hpp>

#include "core/source/basics.h"

namespace oplens::lsp {

using Json = nlohmann::json;

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

/// Thrown by a handler, and sent as the response.
class RequestError : public std::runtime_error {
 public:
  RequestError(ErrorCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// Nothing unless it is JSON. An editor's buffer can hold half a surrogate pair or bytes that are
/// not UTF-8; each becomes a character of the same width, so that later positions still agree.
std::optional<Json> parseJson(StringRef text);

/// The value at a path such as `textDocument.uri`; null if any part is absent.
const Json& lookUp(const Json& object, StringRef path);
inline bool isTrue(const Json& object, StringRef path) { return lookUp(object, path) == true; }
/// Whether the path leads to an array that holds the word.
bool lists(const Json& object, StringRef path, StringRef word);

// These throw `InvalidParams` if the value is absent or has another type.
const std::string& stringAt(const Json& object, StringRef path);
int64_t integerAt(const Json& object, StringRef path);
const Json::array_t& arrayAt(const Json& object, StringRef path);
/// Empty if it is absent.
const Json::array_t& optionalArrayAt(const Json& object, StringRef path);

}  // namespace oplens::lsp
