#pragma once

#include <optional>

#include "core/ir/tokens.h"

namespace oplens::ir {

/// Sets each bracket's partner, and the role of each `<...>` that follows a keyword such as
/// `affine_map`. `tokens` has a `Tok::End` at each end. Gives the first bracket or string that does
/// not close; the rest still pair.
std::optional<Problem> pairBrackets(MutableArrayRef<FileToken> tokens, StringRef text);

}  // namespace oplens::ir
