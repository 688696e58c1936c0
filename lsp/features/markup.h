#pragma once

#include <string>

#include "core/op/explain.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

Prose proseOf(const op::Explanation& explanation, StringRef language = kFormulaLanguage);

/// Makes text stand for itself in a snippet.
std::string escapeSnippet(StringRef text);
/// What a snippet inserts if no placeholder is changed, for editors that have no snippets.
std::string snippetAsText(StringRef snippet);

}  // namespace oplens::lsp
