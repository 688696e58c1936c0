// Files of op definitions in formula notation. docs/formulas.md has the grammar.
#pragma once

#include <string>

#include "core/file_settings.h"
#include "core/spec/definition.h"

namespace oplens::spec {

/// Whether the first line that is no comment opens like a signature.
bool looksLikeFormulas(StringRef text);

/// The definitions are not yet checked. An error ends its own op only.
Source readFormulas(StringRef text, const FileSettings& settings);

/// The op's formula, and then the metadata that `readFormulas` could not derive from it.
std::string writeFormula(const op::StructuredOp& op);

}  // namespace oplens::spec
