// The completions that come from the op tables and definitions, and not from names in the file.
#pragma once

#include <vector>

#include "core/ir/file.h"
#include "lsp/features/answers.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {

/// The ops of the registered specs and of the release. With `withOperands`, as whole snippets.
std::vector<Completion> opCompletions(const ir::File& file, Release release, bool withOperands);
/// What may open an entry of the op's dictionary. `definition` may be null.
std::vector<Completion> attributeCompletions(StringRef opName, const op::StructuredOp* definition);
/// With `asAttribute`, each inside its `#linalg.type_fn<...>`.
std::vector<Completion> functionCompletions(FnKind kind, Release release, bool asAttribute);
/// The ops that may stand between the braces of `linalg.map { arith.addf }`.
std::vector<Completion> payloadCompletions(Release release);
/// What may follow `name =`, other than an alias.
std::vector<Completion> valueCompletions(StringRef opName, const op::StructuredOp* definition,
                                         StringRef name, Release release);
/// `ins`, `outs` and their like: those that may come next in an op that is written so far.
std::vector<Completion> clauseCompletions(const Statement& statement,
                                          const op::StructuredOp* definition, Release release);
std::vector<Completion> commonTypeCompletions();

}  // namespace oplens::lsp
