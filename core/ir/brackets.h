#pragma once

#include <optional>

#include "core/ir/tokens.h"

namespace oplens::ir {

/// Sets each bracket's partner, and the roles that a keyword before a `<` settles. `tokens` has a
/// `Tok::End` at each end. Gives the first bracket or string that does not close; the rest still
/// pair.
std::optional<Problem> pairBrackets(MutableArrayRef<FileToken> tokens, StringRef text);

}  // namespace oplens::ir
