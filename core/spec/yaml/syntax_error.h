// LLVM's YAML errors speak of tokens. These say what the author should change.
#pragma once

#include <optional>

#include "core/spec/yaml/tree.h"

namespace oplens::yaml {

/// For an error of LLVM's parser. `next` is where the first token that was not read starts.
SyntaxError explainError(StringRef text, Offset at, Offset next, StringRef llvmMessage);
/// A tab or a no-break space, on the line of an error or the one above, that is its likely cause.
std::optional<SyntaxError> findInvisibleCause(StringRef text, Offset at);
/// For a plain value that runs into the `:` at `colon`.
SyntaxError explainColon(StringRef text, Range value, Offset colon, bool inFlow);

}  // namespace oplens::yaml
