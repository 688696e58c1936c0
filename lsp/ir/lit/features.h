// The language features for the comments that lit, FileCheck and `--verify-diagnostics` read.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lit/test.h"
#include "core/source/result.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

std::vector<SemanticToken> tokensInTest(const ir::File& file, const ir::lit::Test& test);
std::optional<Hover> hoverInTest(StringRef text, const ir::lit::Test& test, Offset offset);
/// Nothing unless the cursor is where a variable's name or a directive's head may stand.
std::optional<Completions> completeInTest(StringRef text, const ir::lit::Test& test, Offset offset);

// variables.cpp
Name nameOfVariable(const ir::lit::Test& test, const ir::lit::Variable& variable);
Result<std::vector<Edit>> renameVariable(StringRef text, const ir::lit::Test& test,
                                         const ir::lit::Variable& variable, StringRef newName);

}  // namespace oplens::lsp
