#pragma once

#include <string>

#include "core/spec/definition.h"

namespace oplens::spec {

/// One document, in the spellings of `schema`. A role or function that the schema lacks keeps its
/// spelling. `text` is what the definition was read from.
std::string writeYaml(const Definition& definition, const Schema& schema, StringRef text);

}  // namespace oplens::spec
