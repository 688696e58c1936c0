// Just enough of TableGen's lexer to find includes, and where a statement starts and ends.
#pragma once

#include <vector>

#include "core/source/basics.h"

namespace oplens::tablegen {

/// Takes a word, a string, a `[{ code }]` block or one other character off the text, with the
/// blanks and comments before it. Empty at the end.
StringRef takeToken(StringRef& text);
std::vector<StringRef> tokensOf(StringRef text);

bool isWordCharacter(char c);

}  // namespace oplens::tablegen
