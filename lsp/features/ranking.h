// Matching names against what a user has typed.
#pragma once

#include "lsp/features/answers.h"

namespace oplens::lsp {

/// Whether the name has the query's letters in order, in either case.
bool hasLettersOf(StringRef name, StringRef query);

/// Puts first the item that is written at the cursor already, then those that best match what
/// precedes the cursor. It drops those that do not match, and the last of a list that is too long
/// to send. With `isWordWhole`, the order stays as it is.
Completions ranked(Completions found, StringRef text, Offset cursor);

}  // namespace oplens::lsp
