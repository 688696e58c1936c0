#pragma once

#include <string>

#include "core/spec/definition.h"

namespace oplens::spec {

/// One document, in the spellings of `schema`, which is of the newest generation. Nothing that the
/// schema requires may be missing. `text` is what the definition was read from.
std::string writeYaml(const Definition& definition, const Schema& schema, StringRef text);

}  // namespace oplens::spec
