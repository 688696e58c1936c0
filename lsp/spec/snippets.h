// Completions that write several lines of block YAML, in the spelling of the op's generation.
#pragma once

#include <string>
#include <vector>

#include "core/spec/definition.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

/// A key and the start of its value. `indent` is how far the key stands right of its line's indent.
std::string keySnippet(const spec::Definition& op, const spec::Key& key, unsigned indent);
/// Whole mappings for a place, to follow a `- `: an arg of each role, a function of each kind.
std::vector<Completion> itemSnippets(const spec::Definition& op, spec::Place place);
/// Whole ops in today's format, from their `---` on.
std::vector<Completion> opSnippets(const spec::Schema& schema);
/// An empty map with the op's dims and symbols, and a tab stop for its results.
std::string mapSnippet(const spec::Definition& op, bool hasDims, unsigned tabStop);

}  // namespace oplens::lsp
