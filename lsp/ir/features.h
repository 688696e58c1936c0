// The language features for IR, one to a file. See `Analysis` for what each answers.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/dump_log.h"
#include "core/ir/file.h"
#include "core/ir/lit/test.h"
#include "core/source/result.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

std::optional<Hover> hoverInIr(const ir::File& file, Offset offset);
Completions completeInIr(const ir::File& file, Offset offset);
std::optional<Signature> signatureInIr(const ir::File& file, Offset offset);
std::optional<Name> nameInIr(const ir::File& file, const ir::lit::Test& test, Offset offset);
std::vector<Range> usesInIr(const ir::File& file, const Name& name);
Result<std::vector<Edit>> renameInIr(const ir::File& file, const ir::lit::Test& test, Offset offset,
                                     StringRef newName);
std::vector<SemanticToken> tokensInIr(const ir::File& file, const ir::DumpLog& log, Range range);
std::vector<InlayHint> hintsInIr(const ir::File& file, Range range);
std::vector<Refactoring> refactoringsInIr(const ir::File& file, Range range);

// outline.cpp
std::vector<Symbol> symbolsInIr(const ir::File& file, const ir::DumpLog& log);
std::vector<Range> foldsInIr(const ir::File& file, const ir::DumpLog& log);
std::vector<Range> enclosingInIr(const ir::File& file, Offset offset);

}  // namespace oplens::lsp
