// How PyYAML quotes and folds a string.
#pragma once

#include <optional>
#include <string>

#include "core/source/basics.h"

namespace oplens::spec {

/// Whether the text, unquoted, is a number, a boolean, a null or a date to YAML 1.1.
bool readsAsLiteral(StringRef text);

/// Plain or quoted, for a line that already holds `column` characters. Folded lines open with
/// `indent` spaces.
std::string spellString(StringRef text, size_t column, size_t indent);
/// The same, never folded.
std::string spellKey(StringRef text);

/// `|-`, `|2-` and the like. Nothing for a text of one line, or one that no such block can hold.
std::optional<std::string> blockHeader(StringRef text, bool mayStateIndent);
std::string blockLines(StringRef text, size_t indent);

}  // namespace oplens::spec
