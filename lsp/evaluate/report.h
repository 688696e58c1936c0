// A run as text, for an editor that has no panel.
#pragma once

#include <string>

#include "lsp/evaluate/run.h"

namespace oplens::lsp {

/// The first line stands by itself, since many editors show no more: it says what went wrong, or
/// else how each result starts. `source` is the text that was run.
std::string reportOf(const Run& run, StringRef source);

}  // namespace oplens::lsp
