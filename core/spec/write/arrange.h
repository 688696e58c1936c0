#pragma once

#include <optional>
#include <vector>

#include "core/spec/schema.h"
#include "core/spec/write/draft.h"

namespace oplens::spec {

/// Puts a document's keys in the order in which OpDSL writes them, and spaces its maps as MLIR
/// prints them. An unknown key stays behind the key that it followed.
void arrange(Draft& document, const Schema& schema);

/// The tokens of an `affine_map<...>`; nothing if the text is not made of a map's tokens.
std::optional<std::vector<StringRef>> mapTokens(StringRef text);

}  // namespace oplens::spec
