// What may stand at a place, by kind. Each list has the best first.
#pragma once

#include <vector>

#include "lsp/features/answers.h"
#include "lsp/ir/completion/place.h"

namespace oplens::lsp {

using Suggestions = std::vector<Completion>;

// op_suggestions.cpp
/// The ops whose names have the letters of `typed`, as whole snippets if nothing follows the word.
Completions suggestOps(const CompletionPlace& place, StringRef typed);
/// The ops that may stand between the braces of `linalg.map { arith.addf }`.
Suggestions suggestPayloads(const CompletionPlace& place);

// attribute_suggestions.cpp
/// What may open an entry of the op's dictionary.
Suggestions suggestAttributeNames(const CompletionPlace& place);
/// What may follow `name =`, other than an alias.
Suggestions suggestAttributeValues(const CompletionPlace& place);
/// The words of `#linalg.type_fn<...>` and of other attributes and types whose body is open.
Suggestions suggestInBody(const CompletionPlace& place);
/// The keywords, enum words and clauses such as `outs` that the op's syntax allows next.
Suggestions suggestKeywords(const CompletionPlace& place);
/// The types or the attributes of dialects, by the word's sigil.
Suggestions suggestTerms(const CompletionPlace& place);

// type_suggestions.cpp
Completions suggestTypes(const CompletionPlace& place);
/// The label of a structured op's body takes an element of each operand.
Suggestions suggestBodyArguments(const CompletionPlace& place);

// name_suggestions.cpp
Completions suggestValues(const CompletionPlace& place);
Suggestions suggestBlocks(const CompletionPlace& place);
Suggestions suggestSymbols(const CompletionPlace& place);
Suggestions suggestAliases(const CompletionPlace& place, char sigil);

}  // namespace oplens::lsp
