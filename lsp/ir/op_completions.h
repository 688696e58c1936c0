// The completions that come from the op tables, and depend on no place in the text.
#pragma once

#include <vector>

#include "core/ir/file.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

/// The ops of the registered specs and of the release. With `withOperands`, as whole snippets.
std::vector<Completion> opCompletions(const ir::File& file, Release release, bool withOperands);
/// What may open an entry of the op's dictionary. `definition` may be null.
std::vector<Completion> attributeCompletions(StringRef opName, const op::StructuredOp* definition);
/// With `asAttribute`, each inside its `#linalg.type_fn<...>`.
std::vector<Completion> functionCompletions(FnKind kind, Release release, bool asAttribute);
std::vector<Completion> commonTypeCompletions();

}  // namespace oplens::lsp
